"""LaTeX as MathML, which browsers draw by themselves."""

import html
import re
from contextlib import suppress

from latex2mathml.commands import MATRICES
from latex2mathml.converter import convert

TAGS = (
    "math mi mn mo mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom menclose "
    "msub msup msubsup munder mover munderover mtable mtr mtd"
)
ATTRIBUTES = (
    "display displaystyle mathvariant mathcolor stretchy fence form accent linethickness "
    "columnalign columnlines rowlines notation width"
)
FORMULA = re.compile(r"(?<!\\)\$[^\s$][^$]*(?<![\s\\])\$(?!\d)")  # and not two prices
# A command, its name, any number of arguments, and its meaning with braces three deep.
DEFINITION = re.compile(
    r"\\(?:newcommand|def|DeclareMathOperator)\s*\{?\\\w+\}?[][#\d\s]*"
    r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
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
    r"\\tag\{": r"\\qquad\\tag{",  # or it would look like an argument
}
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
        if all(f"\\{name}" in MATRICES for name in re.findall(r"\\begin\{(.*?)\}", plain)):
            for form in (plain, rf"\displaylines{{{plain}}}"):
                with suppress(Exception):  # its errors have no common class
                    if not NOT_DRAWN.search(drawn := convert(f"{known} {form}", display=display)):
                        return drawn
        return f"<code>{html.escape(latex)}</code>"


def _with_maths_outside(text: re.Match[str]) -> str:
    r"""\text{if $x$} becomes \text{if }x."""
    parts = re.split(r"(?<!\\)\$", text[1])
    return "".join(f"{{{x}}}" if n % 2 else rf"\text{{{x}}}" for n, x in enumerate(parts) if x)
