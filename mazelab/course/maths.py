"""LaTeX as MathML, which browsers draw by themselves."""

import html
import re
from contextlib import suppress
from itertools import zip_longest
from xml.etree.ElementTree import tostring
from xml.sax.saxutils import unescape

from latex2mathml.commands import MATRICES
from latex2mathml.converter import convert_to_element

TAGS = (
    "math mi mn mo mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom menclose "
    "msub msup msubsup munder mover munderover mtable mtr mtd"
)
ATTRIBUTES = (
    "display displaystyle mathvariant mathcolor stretchy fence form accent linethickness "
    "columnalign notation width"
)
FORMULA = re.compile(r"(?<!\\)\$[^\s$][^$]*(?<![\s\\])\$(?!\d)")  # and not two prices
INSIDE = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"  # of braces, up to three deep
# A command, its name, any number of arguments, and its meaning.
DEFINITION = re.compile(
    r"\\(?:newcommand|def|DeclareMathOperator)\s*\{?\\\w+\}?[][#\d\s]*"
    rf"\{{{INSIDE}\}}"
)
# What latex2mathml does not know, in terms that it does. No formula gets a number.
REWRITES = {
    r"\\label\{[^{}]*\}|\\nonumber|\\notag|\\(?:begin|end)\{equation\*?\}": "",
    r"\\renewcommand": r"\\newcommand",
    r"\\(begin|end)\{align(?:ed)?\}": r"\\\1{align*}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{array}{rcl}",
    r"\\begin\{(?:gather|gathered|multline)\*?\}": r"\\begin{array}{c}",
    r"\\end\{(?:eqnarray|gather|gathered|multline)\*?\}": r"\\end{array}",
    r"\\\\(?:\[[-\d.]+ ?[a-z]{2}\]|\\(?=\s))": r"\\\\",  # a line break, with some more space
    r"\\begin\{[vV]matrix\}": r"{\g<0>",  # a bar is tall only at the edge of a group
    r"\\end\{[vV]matrix\}": r"\g<0>}",
    r"&(?=\s*\\end)": "&{}",  # or the whole row would be dropped
    r"\\arg(?![A-Za-z])": r"\\operatorname{arg}",
    rf"\\x(left|right)arrow\{{({INSIDE})\}}": r"\\overset{\2}{\\long\1arrow}",  # to make room
    r"\\tag\{": r"\\qquad\\tag{",  # or it would look like an argument
}
NEW_ROW = re.compile(r"\\\\(?!\s*(?:\\hline\s*)?(?:\\end|\}|$))")
# It leaves what it does not know as text, and browsers draw no line break and no enclosure.
NOT_DRAWN = re.compile(r'>[^<]*[\\$]|<mi>&<|linebreak=|notation="(?!box")')


def without_bars_in_tables(markdown: str) -> str:
    """Spell out each | in a table's formulas, where Markdown would take it for a cell's edge."""

    def spelt(formula: re.Match[str]) -> str:
        return formula[0].replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")

    return re.sub(r"(?m)^\|.*", lambda row: FORMULA.sub(spelt, row[0]), markdown)


class Maths:
    """The formulas of one notebook, which share the commands that any of them defines."""

    def __init__(self) -> None:
        self.definitions = ""

    def html(self, latex: str, display: str) -> str:
        """A formula that cannot be drawn rightly is shown as it was typed."""
        plain = re.sub(r"\\text\{([^{}]*)\}", _with_maths_outside, latex)
        for pattern, replacement in REWRITES.items():
            plain = re.sub(pattern, replacement, plain)
        known = self.definitions
        self.definitions += "".join(DEFINITION.findall(plain))
        breaks = len(NEW_ROW.findall(DEFINITION.sub("", plain)))
        if all(f"\\{name}" in MATRICES for name in re.findall(r"\\begin\{(.*?)\}", plain)):
            for form in (plain, rf"\displaylines{{{plain}}}"):
                with suppress(Exception):  # its errors have no common class
                    drawn = _mathml(f"{known} {form}", display)
                    has_every_row = drawn.count("<mtr") > breaks or not breaks
                    if has_every_row and not NOT_DRAWN.search(drawn):
                        return drawn
        return f"<code>{html.escape(latex)}</code>"


def _mathml(latex: str, display: str) -> str:
    """With a class on each cell that comes after a line, as Chromium draws no lines itself."""
    formula = convert_to_element(latex, display=display)
    for table in formula.iter("mtable"):
        across, down = (
            f"none {table.get(name, '')}".split() for name in ("columnlines", "rowlines")
        )
        for row, above in zip_longest(table, down[: len(table)]):
            for cell, before in zip_longest(row, across[: len(row)]):
                sides = {"line-above": above, "line-before": before}
                cell.set("class", " ".join(name for name in sides if sides[name] == "solid"))
    return unescape(tostring(formula, encoding="unicode"))


def _with_maths_outside(text: re.Match[str]) -> str:
    r"""\text{if $x$} becomes \text{if }x."""
    parts = re.split(r"(?<!\\)\$", text[1])
    return "".join(f"{{{x}}}" if n % 2 else rf"\text{{{x}}}" for n, x in enumerate(parts) if x)
