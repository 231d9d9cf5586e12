"""Split lines into cells, and write each cell as one character."""

import re
from contextlib import suppress
from itertools import pairwise
from math import gcd

from ...maze import MazeError, check_size
from .literals import Line

PRIVATE_CHARACTERS = 0xE000  # Unicode leaves these unassigned
PADDING = " \t,;"  # what editors and spreadsheets leave round a row
WALLS = "#%@Xx*█▓▒■⬛+1"
FLOORS = ".-Oo_·░□⬜0"
MARKERS = {"start": "SsAPp", "goal": "GgEeBFTt"}  # the first that is there counts


class Alphabet(dict[str, str]):
    """One character for each cell as written, so that "1", "1,0" and "True" become the same."""

    def __init__(self) -> None:
        self.long_names: dict[str, str] = {}

    def __missing__(self, written: str) -> str:
        name = written.strip(PADDING).strip("\"'").strip() or " "
        name = {"true": "1", "false": "0"}.get(name.lower(), name)
        with suppress(ValueError):
            name = f"{float(name.replace(',', '.')) + 0:g}"  # adding 0 turns -0 into 0
        if len(name) > 1:
            if len(self) > 5000:
                raise MazeError("The cells have thousands of different values: this is no maze.")
            name = self.long_names.setdefault(name, chr(PRIVATE_CHARACTERS + len(self.long_names)))
        return self.setdefault(written, name)

    def name(self, symbol: str) -> str:
        return next((name for name, short in self.long_names.items() if short == symbol), symbol)


def separator_of(lines: list[Line]) -> str | None:
    """What stands between the cells: a character, None for any white space, or "" for nothing."""
    sample = [line for _, line in lines[-50:] if line]
    bare = [line.strip(PADDING) for line in sample]
    with_numbers = [line for line in bare if re.search("(?i)[01]|true|false", line)]
    numeric = 2 * len(with_numbers) > sum(map(bool, bare))
    if all(re.fullmatch(r"(\d,0+ +)+\d,0+", line) for line in bare):
        return None  # decimal commas
    for mark in "\t;,":
        between = any(mark in line for line in bare) or max(map(len, bare), default=0) == 1
        if between and 2 * sum(mark in line for line in sample) >= len(sample):
            return None if mark == "\t" and numeric and "0" in "".join(bare) else mark
    spaced = any(re.search(r"(?i)\s|\d\.\d|true|false", line) for line in bare)
    return None if numeric and spaced else ""


def spell(line: str, separator: str | None, alphabet: Alphabet) -> str:
    if separator == "":  # quotes round a row, and a comma after it, are no cells
        row = line if line.rstrip(" ") == line.rstrip(PADDING) else line.rstrip(PADDING)
        quoted = re.fullmatch(r"""\s*(["'])(.*)\1 *""", row)
        return quoted[2] if quoted else row
    return "".join(map(alphabet.__getitem__, line.split(separator)))


def tidy(rows: list[Line], exact: bool, sized: bool) -> list[Line]:
    """Tell open cells from padding. `exact` rows were in quotes or a table, so spaces count."""
    filled = [(number, row) for number, row in rows if row.strip()]
    check_size(len(filled), 1)
    symbols = set().union(*(row for _, row in filled))
    indents = [len(row) - len(row.lstrip()) for _, row in filled]
    if symbols & {*FLOORS, "1"} and "|" not in symbols:  # then a space is no cell
        indent = min(indents)
        rows = [(n, row[indent:].rstrip() if exact else row.strip()) for n, row in filled]
    elif exact:
        rows = _with_open_spaces(rows, max(len(row) for _, row in rows), sized)
    else:
        (first, top), width = filled[0], max(len(row.rstrip()) for _, row in filled)
        # A drawing's first line often loses its indentation when it is pasted.
        lost = not indents[0] and len(top.rstrip()) == width - min(indents[1:] or [0])
        indent = min(indents[lost:] or [0])
        rows = [(n, row if lost and n == first else row[indent:]) for n, row in rows]
        if len(filled) > 2 and all(b - a == 2 for (a, _), (b, _) in pairwise(filled)):
            rows = [(number, row) for number, row in rows if row]  # it is double spaced
        rows = _with_open_spaces(rows, width - indent, sized)
    if not exact and not any(row[1::2].strip() for _, row in rows):
        rows = _without_gaps(rows, symbols)
    return _one_cell_a_room(rows)


def _without_gaps(rows: list[Line], symbols: set[str]) -> list[Line]:
    """Every second column is blank, as after " ".join(row). In a narrow maze it may be chance."""
    rows = [(number, row[::2]) for number, row in rows]
    kinds = symbols.difference(" ", *MARKERS.values())
    spaces_are_cells = len(kinds) < 2 and not kinds & {*FLOORS, "1"}
    if spaces_are_cells and 1 < len(rows[0][1]) < 4 + (" " in rows[0][1] + rows[-1][1]):
        raise MazeError(
            "Every second column is blank: these may be open cells, or only gaps between the "
            "cells. Write each open cell as a dot, with no gaps."
        )
    return rows


def _with_open_spaces(rows: list[Line], width: int, sized: bool) -> list[Line]:
    """A blank row or column is open cells, unless it lies outside a ring of walls."""
    filled = [at for at, (_, row) in enumerate(rows) if row.strip()]
    inside = rows[filled[0] : filled[-1] + 1]
    left = min(len(rows[at][1]) - len(rows[at][1].lstrip()) for at in filled)
    right = max(len(row.rstrip()) for _, row in inside)
    box = [row.ljust(right)[left:right] for _, row in inside]
    edge = box[0] + box[-1] + "".join(row[0] + row[-1] for row in box)
    for at, (number, row) in enumerate(inside if len(inside) > 3 and not sized else ()):
        if not row.strip() and len(row) < width:  # only as the one way in and out is it plain
            marked = re.search("[A-WYZ]", "".join(box))
            if marked or edge.count(" ") > 2 or " " not in box[at - 1] + box[at + 1]:
                raise MazeError(
                    f"Line {number} is empty. Fill it with spaces if it is an open row, or else "
                    "delete it. A file holds one maze."
                )
    if min(len(box), right - left) > 2 and edge.count(" ") <= len(edge) / 4:
        return [(number, row) for (number, _), row in zip(inside, box, strict=True)]
    if min(len(row) for _, row in rows if row) > width:
        raise MazeError("Every row ends in a space. Delete it, or write each open cell as a dot.")
    return [
        (number, row.ljust(width)[:width])
        for at, (number, row) in enumerate(rows)
        if filled[0] <= at <= filled[-1] or len(row) >= width
    ]


def _one_cell_a_room(rows: list[Line]) -> list[Line]:
    """In a drawing such as +--+--+ or o---o, each room, wall and corner becomes one cell."""
    if not any("|" in row for _, row in rows):
        return rows
    posts = "[+]" if any("+" in row for _, row in rows) else "[o.]"
    rows = [(number, re.sub(posts, "+", row)) for number, row in rows]
    texts = [row for _, row in rows]
    columns = _bands(len(texts[0]), [x.start() for row in texts for x in re.finditer("[+|]", row)])
    shrunk = []
    for band in _bands(len(texts), [at for at, row in enumerate(texts) if re.search("[+-]", row)]):
        cells = [set("".join(row[across] for row in texts[band])) for across in columns]
        if any(len(cell - {" "}) > 1 or cell in ({"-", " "}, set()) for cell in cells):
            return rows  # there are no rooms of one size, so each character is a cell
        shrunk.append((rows[band][0][0], "".join(map(max, cells))))
    return shrunk


def _bands(length: int, walls: list[int]) -> list[slice]:
    """A wall, a room, a wall and so on, for walls at these places."""
    pitch = gcd(length - 1, *walls) or 1
    cuts = sorted({*range(0, length, pitch), *range(1, length + 1, pitch)})
    return [slice(*band) for band in pairwise(cuts)]
