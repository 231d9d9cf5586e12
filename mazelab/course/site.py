"""`mazelab export`: pages that need no Python and no network, and perhaps the live notebooks."""

import html
import os
import re
import shutil
import tempfile
import zlib
from functools import partial
from pathlib import Path
from urllib.parse import quote

from ..maze import MazeError, counted
from ..mazes.gallery import gallery
from ..player.page import document
from ..player.player import play
from ..system.progress import progress
from .cells import Cells, code_colours
from .lab import FIRST_LESSON, student_notebooks
from .live import build_live, packages_in
from .notebooks import files_named_in, read_notebook, run_notebook, title_of
from .seals import publish, write_sealed
from .solutions import why_it_looks_private, why_private
from .wheels import mazelab_wheel

INDEX = Path("index.html")
OUR_TITLE = "mazelab: learn maze search"


def export(
    source: Path,
    target: Path,
    live: bool = False,
    pyodide: Path | None = None,
    title: str | None = None,
) -> str:
    """Run each lesson and write it as a page, and say what was done. Problem sets are not run."""
    if pyodide and not live:
        raise MazeError("--pyodide is for the live notebooks, so it needs --live.")
    if live:
        packages_in(pyodide)
    with tempfile.TemporaryDirectory() as draft:
        site = Site(source, Path(draft), live, title)
        for name in progress(site.notebooks, "Exporting"):
            site.write_page(name)
        site.write_front_page()
        for name, file in site.files.items():
            (site.draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, site.draft / name)
        if live:
            build_live(site.files, site.draft / "live", site.title, pyodide)
        publish(site.draft, target)
    lines = site.remarks()
    lines.append(f"Wrote {counted(len(site.notebooks), 'page')}. Open {target / INDEX}.")
    if live:
        lines.append("The live notebooks need a web server. Any host of static files works.")
    return "\n".join(lines)


class Site:
    def __init__(self, source: Path, draft: Path, live: bool, title: str | None) -> None:
        self.folder = source.parent if source.is_file() else source
        self.source, self.draft, self.live = source, draft, live
        paths = [source] if source.is_file() else student_notebooks(source)
        self.left_out: dict[Path, str] = {}
        public = filter(self._may_publish, paths)
        self.notebooks = {path.relative_to(self.folder): read_notebook(path) for path in public}
        if not self.notebooks:
            why = self.left_out.values()
            raise MazeError(" ".join([f"There are no notebooks to export in {source}.", *why]))
        if INDEX.with_suffix(".ipynb") in self.notebooks:
            raise MazeError(
                "index.ipynb would be overwritten by the index of the pages: rename it."
            )
        self.titles = {name: title_of(book) or name.stem for name, book in self.notebooks.items()}
        usual = OUR_TITLE if Path(FIRST_LESSON) in self.notebooks else self.folder.resolve().name
        self.title = title or (_plain(*self.titles.values()) if source.is_file() else usual)
        self.files = {name: self.folder / name for name in self.notebooks}  # all that is published
        # Found before any cell has run, and so perhaps written one.
        self.needed = {
            file: name
            for name, notebook in self.notebooks.items()
            for file in files_named_in(notebook, (self.folder / name).parent)
        }
        self.wheel = mazelab_wheel(draft, with_course=True).name

    def write_page(self, name: Path) -> None:
        notebook, order = self.notebooks[name], list(self.notebooks)
        if not any("nbgrader" in cell.metadata for cell in notebook.cells):
            run_notebook(notebook, self.folder / name)
        at, up = order.index(name), "../" * (len(name.parts) - 1)
        links = [self._page_link(up, other, "← {}") for other in order[max(at - 1, 0) : at]]
        links.append(_link(f"{up}{INDEX}", "Contents"))
        links += [self._page_link(up, other, "{} →") for other in order[at + 1 : at + 2]]
        cells = Cells(self.folder / name, partial(self._address, up))
        body = "\n".join(cells.html(cell, self.titles[name]) for cell in notebook.cells)
        notice = self._how_to_run(up, name, has_players="data-runs=" in body)
        page = f"<nav>{''.join(links)}</nav><main>{notice}{body}</main>"
        self._write(name.with_suffix(".html"), _plain(self.titles[name]), page)

    def write_front_page(self) -> None:
        first = next(iter(self.notebooks))
        start = _link(self._live_address("", first), "Start in your browser") if self.live else ""
        items = "".join(f"<li>{self._page_link('', name, '{}')}</li>" for name in self.notebooks)
        parts = [
            f"<h1>{html.escape(self.title)}</h1>",
            f'<p class="start">{start} There is nothing to install.</p>' * self.live,
            play(gallery["lecture"], autoplay=True)._repr_html_(),
            f"<h2>Pages to read</h2><ul>{items}</ul>",
            f"<h2>On your own computer</h2><p>{self._how_to_install('')}</p>",
        ]
        self._write(INDEX, self.title, f"<main>{''.join(parts)}</main>")

    def remarks(self) -> list[str]:
        """What students will not get. A file that code reads may be private, so it needs a link."""
        known = {*self.left_out, *map(Path.resolve, self.files.values())}
        lines = [
            f"Left out {file}, which code in {name} names. To publish it, link to it in the text."
            for file, name in self.needed.items()
            if file.resolve() not in known
        ]
        lines += [
            f"A live notebook cannot open {file}. Give it a new place or name inside {self.folder}."
            for name, file in self.files.items()
            if self.live and Path(os.path.relpath(file, self.folder)) != name
        ]
        return [*self.left_out.values(), *lines]

    def _may_publish(self, file: Path) -> bool:
        why = why_private(file)
        if not why and not file.samefile(self.source):  # which the user asked for by name
            why = why_it_looks_private(file, Path(os.path.relpath(file, self.folder)))
        if why:
            self.left_out[file.resolve()] = f"Left out {file}, because {why}."
        return not why

    def _how_to_run(self, up: str, name: Path, has_players: bool) -> str:
        if self.live:
            how = f"{_link(self._live_address(up, name), 'open it as a live notebook')}."
        else:
            download = f'<a download href="{up}{quote(name.as_posix())}">download the notebook</a>'
            how = f"{download} and open it in JupyterLab. {self._how_to_install(up)}"
        what = "This page is for reading" + ", and its players work" * has_players
        return f'<p class="notice">{what}. To run or change the code, {how}</p>'

    def _how_to_install(self, up: str) -> str:
        return (
            f"With Python 3.11 or later, {_link(up + self.wheel, 'download mazelab')}, and run "
            f"<code>pip install {self.wheel}</code> and then <code>mazelab lab</code>."
        )

    def _live_address(self, up: str, name: Path) -> str:
        return f"{up}live/notebooks/index.html?path={quote(name.as_posix())}"

    def _page_link(self, up: str, name: Path, form: str) -> str:
        address = up + quote(name.with_suffix(".html").as_posix())
        return _link(address, form.format(_plain(self.titles[name])))

    def _address(self, up: str, file: Path) -> str | None:
        """Publish a file that a page links to, unless it holds solutions."""
        name = Path(os.path.relpath(file, self.folder))
        if name in self.notebooks:
            return up + quote(name.with_suffix(".html").as_posix())
        if not self._may_publish(file):
            return None
        is_taken = name in (INDEX, *(each.with_suffix(".html") for each in self.notebooks))
        if is_taken or name.parts[0] in ("..", "live"):
            name = Path("linked", f"{zlib.crc32(os.fsencode(name)):08x}", name.name)
        self.files[name] = file
        return up + quote(name.as_posix())

    def _write(self, name: Path, title: str, body: str) -> None:
        write_sealed(self.draft / name, document(title, body, code_colours()))


def _plain(title: str) -> str:
    """Without the backslash that Markdown needs in A\\*, or the dollars round maths."""
    return re.sub(r"\\([*_$])|\$(\S[^$]*)\$", r"\1\2", title)


def _link(address: str, text: str) -> str:
    return f'<a href="{address}">{html.escape(text)}</a>'
