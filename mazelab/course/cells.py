"""A notebook's cells as HTML that needs no network.

nbconvert's own pages fetch scripts from the web and show no GIF, so the cells are laid out here.
"""

import base64
import html
import mimetypes
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import nh3
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..maze import MazeError
from ..player.page import WIDGET
from . import maths

# For a cell, or a span of text, that would not be true on a page.
ONLY_IN_JUPYTER = "only-in-jupyter"
ATTRIBUTES = {"class", "id", "name", "style", "color", *maths.ATTRIBUTES.split()}
MEDIA = {tag: {"src", "type", "controls", "loop"} for tag in ("video", "audio", "source")}
STYLES = {"width", "max-width", "text-align", "font-weight", "font-style", "color"}
LINKING = "|".join(["a", "img", "iframe", *MEDIA])
ADDRESS = re.compile(rf"""(<(?:{LINKING})\b[^<>]*?\s)(href|src)=(["'])(.*?)\3""")
PICTURES = "image/gif", "image/png", "image/jpeg", "image/svg+xml"


def code_colours() -> str:
    light, dark = (
        "".join(HtmlFormatter(style=name).get_token_style_defs(".highlight"))
        for name in ("xcode", "github-dark")
    )
    is_dark = "(prefers-color-scheme: dark)"
    return f"@media not {is_dark}{{{light}}}@media {is_dark}{{{dark}}}"


class Renderer(IPythonRenderer):
    def __init__(self, formulas: maths.Maths, attachments: Any) -> None:
        named = {key: data for name, data in attachments.items() for key in (name, quote(name))}
        super().__init__(escape=False, attachments=named)
        self.formulas = formulas

    def inline_math(self, body: str) -> str:
        return self.formulas.html(body, "inline")

    def block_math(self, body: str) -> str:
        return self.formulas.html(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        """With Jupyter's anchor. nbconvert's way of adding it would flatten any maths."""
        anchor = html.unescape(re.sub("<[^>]*>", "", text)).replace(" ", "-")
        return f'<h{level} id="{html.escape(anchor)}">{text}</h{level}>\n'

    def task_list_item(self, text: str, checked: bool = False) -> str:
        return f"<li>{'☑' if checked else '☐'} {text}</li>\n"


class Cells:
    """`link` is given each local file that the text links to, and returns its address."""

    def __init__(self, notebook: Path, link: Callable[[Path], str | None]) -> None:
        self.notebook, self.link, self.formulas = notebook, link, maths.Maths()

    def html(self, cell: Any, title: str) -> str:
        is_folded = cell.metadata.get("jupyter", {}).get("source_hidden")
        if ONLY_IN_JUPYTER in cell.metadata.get("tags", []):
            return ""
        if cell.cell_type == "markdown":
            as_text = re.sub(r"(`[^`]*`|\$[^$]*\$)|<", lambda found: found[1] or "&lt;", title)
            text = cell.source.replace(f"# {title}", f"# {as_text}")
            text = re.sub(f'(?s)<span class="{ONLY_IN_JUPYTER}">.*?</span>', "", text)
            return self._prose(text, cell.get("attachments", {}))
        if not cell.source.strip() or (is_folded and not cell.get("outputs")):
            return ""
        if cell.cell_type == "raw":
            return f"<pre>{html.escape(cell.source)}</pre>"
        code = highlight(cell.source, PythonLexer(), HtmlFormatter())
        return code + "".join(map(self._output, cell.outputs))

    def _prose(self, markdown: str, attachments: Any) -> str:
        """Like Jupyter, keep harmless HTML such as <details>, and drop scripts."""
        markdown = maths.without_bars_in_tables(markdown)
        try:
            text = MarkdownWithMath(Renderer(self.formulas, attachments)).render(markdown)
        except InvalidNotebook as error:
            raise MazeError(f"{self.notebook}: a text cell cannot be shown: {error}") from None
        text = nh3.clean(
            text,
            tags=nh3.ALLOWED_TAGS | {"font", *MEDIA, *maths.TAGS.split()},
            attributes=nh3.ALLOWED_ATTRIBUTES | MEDIA | {"*": ATTRIBUTES},
            filter_style_properties=STYLES,
            url_schemes={"data", "http", "https", "mailto"},
        )
        return ADDRESS.sub(self._address, text)

    def _address(self, found: re.Match[str]) -> str:
        before, kind, _, address = found.groups()
        parts = urlsplit(html.unescape(address))
        if parts.scheme or parts.netloc or not parts.path:
            return found[0]
        file = self.notebook.parent / unquote(parts.path)
        if not file.is_file():
            why = "is a folder. Link to the files in it" if file.is_dir() else "is not there"
            raise MazeError(f"{self.notebook} refers to {unquote(parts.path)}, which {why}.")
        if not (link := self.link(file)):
            return before
        if kind == "src" and (form := mimetypes.guess_type(file)[0] or "").startswith("image/"):
            link = f"data:{form};base64,{base64.b64encode(file.read_bytes()).decode()}"
        elif parts.fragment:
            link += f"#{parts.fragment}"
        return f'{before}{kind}="{html.escape(link)}"'

    def _address_in_output(self, found: re.Match[str]) -> str:
        """An output can hold any markup or script, so what names no file is left as it is."""
        with suppress(ValueError, OSError):
            return self._address(found)
        return found[0]

    def _output(self, output: Any) -> str:
        data = output.get("data", {})
        if "text/html" in data:
            return f"<div>{ADDRESS.sub(self._address_in_output, data['text/html'])}</div>"
        if prose := data.get("text/markdown") or data.get("text/latex"):
            return self._prose(prose, {})
        error = "\n".join(output.get("traceback", []))
        text = html.escape(strip_ansi(data.get("text/plain") or output.get("text") or error))
        note = "<p><em>This panel works only in the notebook.</em></p>" if WIDGET in data else ""
        if kind := next((kind for kind in PICTURES if kind in data), None):
            image = base64.b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
            return f'{note}<p><img alt="{text}" src="data:{kind};base64,{image}"></p>'
        return note or f"<pre>{text}</pre>"
