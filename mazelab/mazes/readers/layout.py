"""Find the rows in a text. A line that could be a row is kept or reported, and never dropped."""

import re
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from ...maze import MAX_SIDE, MazeError, check_size, counted
from .cells import PADDING, Alphabet, separator_of, spell, tidy
from .literals import Line, several, unbracket

# Three different letters, or two of another script. Rows such as XOOS and xxxso are not words.
WORD = re.compile(
    r"(?!(?i:true|false))(?<![A-Za-z])(?![XOSGEABPFT]+\b)(?!\w*([A-Za-z])\1\1)[A-Za-z]*"
    r"([A-Za-z])(?!\2)([A-Za-z])(?!\2|\3)[A-Za-z]|[^\W\x00-\x7f]{2}|^```"
)
NOTE = re.compile(r"\s*(<-|←|//|(?<=\d)\s+#|(?<=\d)\s--).*")
FEW_NUMBERS = re.compile(r"[\s#]*\d{1,18}([\s,;x×*]+\d{1,18}){0,5}[\s,;]*")
LABELS = re.compile(r"""[\s,;"\[\]VX]*(\d{1,4}[\s,;"\[\]VX]+)+\d{1,4}[\s,;"\]]*""")


@dataclass
class Layout:
    rows: list[Line]  # one character for each cell
    alphabet: Alphabet
    prose: list[Line]  # titles, and notes beside rows
    sized: bool  # does a size line or a bracket show that this is one maze?
    ends: list[int] = field(default_factory=list)  # the numbers round the rows, after the size
    row_first: bool = False  # does the size show that the row comes first?


def split_rows(text: str, wall: Any) -> Layout:
    if re.fullmatch(r"\s*[01]+(/[01]+)+\s*", text):
        text = text.replace("/", "\n")
    literal = unbracket(text)
    if not literal and text.count("\n") > 2 * MAX_SIDE + 100:  # refuse before splitting
        check_size(len(re.findall(r"(?m)^[^\S\n]*\S", text := text.rstrip())) or 1, 1)
    lines, prose = literal or _without_prose(text)
    lines = _without_numbering(lines, wall)
    filled = [(number, line) for number, line in lines if line.strip(PADDING)]
    for number, line in filled:
        if "\ufffd" in line:
            raise MazeError(f"Line {number} is not UTF-8 or UTF-16. Save the file as UTF-8.")
        if re.match(r"\W*\(\d+, ?\d+\)", line):
            raise MazeError(f"Line {number} names a cell: this is a table about cells, not a grid.")
        if len(line) > 32 * MAX_SIDE and len(filled) not in (2, 3):  # a size, and then one line
            raise MazeError(f"Line {number} is too long for a row of at most {MAX_SIDE} cells.")
        if len(filled) == 1 and re.search(r"\d,\d.*;.*\d", line):
            raise MazeError(f"Line {number} has commas and semicolons. Give each row its own line.")

    numbers = _numbers(filled, wall) if filled and not literal else []
    lines = [line for line in lines if line not in numbers]
    separator, alphabet, outside = separator_of(lines), Alphabet(), dict(prose)
    rows = [(n, spell(line, separator, alphabet)) for n, line in lines if line or not separator]
    if not any(row.strip() for _, row in rows):
        raise MazeError("There is no maze here: no line looks like a row of cells.")
    rows = tidy(rows, exact=bool(literal or separator), sized=bool(numbers))
    for number in () if literal else sorted(outside.keys() - dict(rows)):
        _refuse_if_a_row(number, spell(outside[number], separator, alphabet).strip(), rows)
    layout = Layout(rows, alphabet, prose, bool(literal))
    return _held_to_size(layout, numbers) if numbers else layout


def _without_prose(text: str) -> tuple[list[Line], list[Line]]:
    """The lines that may be rows, and the titles and notes."""
    lines, prose = list[Line](), list[Line]()
    dashes_are_cells = len(re.findall("(?m)^.*-", text[:100_000])) > 2
    underline = re.compile(r"\s*=+\s*" if dashes_are_cells else r"\s*(=+|-+)\s*")
    for number, line in enumerate(text.split("\n"), 1):
        if WORD.search(line[:100]) or WORD.search(line[-100:]):
            prose.append((number, line))
            if (row := NOTE.sub("", line)).strip() and not WORD.search(row):
                lines.append((number, row))
        elif not (prose and prose[-1][0] == number - 1 and underline.fullmatch(line)):
            lines.append((number, line))
    return lines, prose


def _refuse_if_a_row(number: int, cells: str, rows: list[Line]) -> None:
    if rows[0][0] < number < rows[-1][0]:
        raise several(number, "there are words between rows")
    symbols, width = set("".join(row for _, row in rows[:50])) - {" "}, len(rows[0][1])
    symbols |= set("01") if symbols & set("01") else set("sxog" * cells.islower())
    known = "".join("x" if cell in symbols else " " for cell in cells)
    if width > 2 and ("x" * width in known or len(cells) == width <= 3 * known.count("x")):
        raise MazeError(f"Line {number} has words in what may be a row. Delete them, or the line.")


def _without_numbering(lines: list[Line], wall: Any) -> list[Line]:
    """Drop the column numbers, and any row numbers, that pandas and R write."""
    (top, head), (_, first), *_ = [line for line in lines if line[1].strip()] + [(0, "")] * 2
    counts = list(map(int, re.findall(r"\d+", head))) if LABELS.fullmatch(head) else []
    is_bare = len(counts) < 3 and not re.match(r'\s*[,;"\[V]', head)  # 0,1 is a row
    if is_bare or counts not in ([*range(len(counts))], [*range(1, len(counts) + 1)]) or not counts:
        return lines
    label = re.compile(r'^\s*["\[]?\d+(?:,\]|")?\s*[,;\s]')
    numbered = len(re.split(r"\s*[,;]\s*|\s+", first.strip(PADDING))) > len(counts)
    rest = [(n, label.sub("", line) if numbered else line) for n, line in lines if n > top]
    if wall is not None and not numbered and "V" not in head:  # then any number can be a cell
        used = {0, 1, *map(int, re.findall(r"\d{1,4}", " ".join(line for _, line in rest[:50])))}
        if len(set(counts) - used) <= 2:  # which may mark the start and the goal
            raise MazeError(
                f"Line {top} may be a row, or the numbers of the columns. If it is a row, put a "
                "line with the size above it. If not, delete it."
            )
    return rest


def _numbers(filled: list[Line], wall: Any) -> list[Line]:
    """The short lines of numbers above and below the rows, which cannot be rows themselves."""

    def likeness_to_a_row(line: str) -> tuple[bool, int]:
        is_odd = len(filled) > 3 and [len(text) for _, text in filled].count(len(line)) == 1
        signs = "[2-9]" + r"|^\d( \d){3}$" * is_odd  # such as the ends 0 0 1 1
        return not (FEW_NUMBERS.fullmatch(line) and re.search(signs, line)), len(line)

    sample = max(filled[1:][-3:] or filled, key=lambda line: likeness_to_a_row(line[1]))
    separator, alphabet = separator_of([sample]), Alphabet()
    row = spell(sample[1], separator, alphabet).strip()

    def is_no_row(line: Line) -> bool:
        if not FEW_NUMBERS.fullmatch(line[1]) or re.search(r"(?<!\d)0\d|[01]{5}|,0 ", line[1]):
            return False
        cells = spell(line[1], separator, alphabet).strip()
        known = {*row, *"01", *str(wall), alphabet[str(wall)]}
        foreign = set(cells) - known and (len(row) < 3 or not cells.isdigit())
        return len(cells) != len(row) or bool(foreign) or not re.search(r"\d", row)

    above = list(takewhile(is_no_row, filled[:-1][:6]))
    return above + list(takewhile(is_no_row, filled[: len(above) : -1][:2]))[::-1]


def _held_to_size(layout: Layout, lines: list[Line]) -> Layout:
    """The numbers are a count of 1, then a size, then the ends. Each part may be left out."""
    each = [list(map(int, re.findall(r"\d+", line))) for _, line in lines]
    values, (number, cells) = [value for line in each for value in line], layout.rows[0]
    height, width = len(layout.rows), len(cells)
    for rest in [values[1:]] * (each[0] == [1]) + [values]:
        if height == 1 and len(rest) == 2 and rest[0] * rest[1] == width:  # all on one line
            height, width = rest
            layout.rows = [(number, cells[at : at + width]) for at in range(0, len(cells), width)]
        for size in [height, width], [width, height], [height - 2, width - 2], [height]:
            ends = rest[len(size) :]
            if rest[: len(size)] == size and len(ends) in (0, 2, 4) and len(each[0]) != 3:
                row_first = size == [height, width] != size[::-1]
                return replace(layout, sized=True, ends=ends, row_first=row_first)
    if values == [1] or (list(map(len, each)) == [2, 2] and 0 in each[0] and max(values) > 1):
        return replace(layout, ends=values * (len(values) > 1))
    if len(each[0]) == 2 and min(each[0]):
        check_size(*each[0])
    raise MazeError(
        f"Line {lines[0][0]} reads {lines[0][1].strip()!r}, but that is not a row, nor the size of "
        f"the {counted(height, 'row')} of {width} here. Correct it. A file holds one maze."
    )
