"""Find the rows in a text, among its titles, size lines and separators."""

import csv
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ..maze import MAX_SIDE, MazeError, check_size, counted
from .literals import Line, is_literal, several, trimmed, unbracket, without_row_brackets

SYMBOL_LETTERS = set("ABEFGOPSXegosx")
_NUMBERS = re.compile(r"[ #]*(\d{1,18})(?:[\s,;x×*]+(\d{1,18}))?[\s,;]*")
_ENDPOINT = r"(?i)\b({})\w*\W{{1,6}}\d+\W+\d"
_ENDPOINT_WORDS = {"start": "start|entr|source|begin", "goal": "goal|end|exit|target|finish|dest"}


class Alphabet(dict[str, str]):
    """One character for each cell as written, so that "1", "1.0" and "True" become the same."""

    def __init__(self) -> None:
        self.long_names: dict[str, str] = {}

    def __missing__(self, written: str) -> str:
        name = written.strip().strip("\"'") or " "
        name = {"true": "1", "false": "0"}.get(name.lower(), name)
        with suppress(ValueError):
            name = f"{float(name) + 0:g}"
        if len(name) > 1:
            if len(self) > 5000:
                raise MazeError("The cells have thousands of different values: this is no maze.")
            name = self.long_names.setdefault(name, chr(0xE000 + len(self.long_names)))
        return self.setdefault(written, name)

    def name(self, symbol: str) -> str:
        return next((name for name, short in self.long_names.items() if short == symbol), symbol)


@dataclass
class Layout:
    rows: list[Line]  # one character for each cell
    alphabet: Alphabet
    numeric: bool
    doubts: dict[str, str] = field(default_factory=dict)
    second_block: int | None = None  # the line at which, after a blank, another maze may begin


def split_rows(text: str, wall: Any) -> Layout:
    if text.count("\n") > 2 * MAX_SIDE + 100 and not is_literal(text):
        text = text.rstrip()
        check_size(len(re.findall(r"(?m)^[^\S\n]*\S", text)) or 1, 1)
    if re.fullmatch(r"\s*[01]+(/[01]+)+\s*", text):
        text = text.replace("/", "\n")
    text = without_row_brackets(text)
    literal = is_literal(text)
    lines, prose = unbracket(text) if literal else _between_titles(text)
    if not lines:
        raise MazeError("There is no maze here: no line looks like a row of cells.")

    for number, line in lines:
        if "\ufffd" in line:
            raise MazeError(f"Line {number} is not UTF-8 or UTF-16. Save the file as UTF-8.")
    lines = _without_numbering(lines)

    alphabet = Alphabet()
    sizes: list[Line] = []
    while not literal and len(lines) > 1 and len(sizes) < 2 and _is_size(lines, alphabet, wall):
        sizes.append(lines.pop(0))
        lines = trimmed(lines)
    check_size(sum(bool(line.strip()) for _, line in lines), 1)
    number, longest = max(lines, key=lambda line: len(line[1]))
    if len(longest) > 32 * MAX_SIDE and not (sizes and len(lines) == 1):
        raise MazeError(f"Line {number} is too long for a row of at most {MAX_SIDE} cells.")
    numeric = 2 * sum(bool(re.search(r"\d|[Tt]rue|[Ff]alse", line)) for _, line in lines) > sum(
        bool(line.strip(" \t,;")) for _, line in lines
    )
    rows = _number_rows(lines, alphabet) if numeric else _drawn_rows(lines, alphabet)
    layout = Layout(rows, alphabet, numeric)
    if sizes:
        _check_sizes(layout, sizes)
    elif not literal:
        starts = [i + 1 for i, (a, b) in enumerate(pairwise(rows)) if b[0] > a[0] + 1]
        if starts and all(b - a > 1 for a, b in pairwise([0, *starts, len(rows)])):
            layout.second_block = rows[starts[0]][0]
    for number, line in prose:
        for name, words in _ENDPOINT_WORDS.items():
            if re.search(_ENDPOINT.format(words), line):
                layout.doubts[name] = f"Line {number} gives a {name}, but perhaps not 0-based."
    return layout


def _is_title(line: str) -> bool:
    if re.search(_ENDPOINT.format("|".join(_ENDPOINT_WORDS.values())), line[:200]):
        return True
    words = re.split(r"[\s,;]+", line[:200].strip(" \t,;"))
    bits = sum(word in ("0", "1") for word in words)
    if (bits > 1 and 2 * bits >= len(words)) or re.fullmatch(r"\s*([#%@█])\S*\1\s*", line):
        return False  # a row with a stray word in it, which is to be reported, not dropped
    letters = [letter for letter in line[:200] if letter.isalpha()]
    foreign = [letter for letter in letters if letter not in SYMBOL_LETTERS]
    if not foreign or re.match(r"(?i)\W*(true|false)\W", line + " "):
        return line.startswith("```")
    wordy = 3 * len(foreign) >= len(re.sub(r"[\s,;]", "", line[:200])) and len(set(letters)) > 1
    return wordy or bool(re.search(r"[^\W\d_][a-z]{2}[a-z=]", line) and len(set(letters)) > 2)


def _between_titles(text: str) -> tuple[list[Line], list[Line]]:
    lines = list(enumerate(text.split("\n"), 1))
    titles = {number: line for number, line in lines if _is_title(line)}
    rule = r"\s*(=+|-+)\s*" if len(re.findall("(?m)^.*-", text[:100_000])) < 3 else r"\s*=+\s*"
    ruled = {n + 1 for n in titles if n < len(lines) and re.fullmatch(rule, lines[n][1])}
    rest = trimmed([line for line in lines if line[0] not in titles and line[0] not in ruled])
    cells = [
        n
        for n, line in rest
        if line.strip()
        and not (_NUMBERS.fullmatch(line) and re.search(r"\d\W+\d|^\W*\d\W*$", line))
    ]
    cells = cells or [number for number, _ in rest[2:]]
    for number, title in titles.items():
        if cells and cells[0] < number < cells[-1]:
            raise several(number, f"the text {title.strip()[:30]!r} stands between rows")
    return rest, list(titles.items())


def _without_numbering(lines: list[Line]) -> list[Line]:
    """Drop the column numbers, and any row numbers, that pandas writes."""
    heads = lines[0][1].strip().split(",")
    if (
        len(lines) < 2
        or len(heads) < 3
        or [h for h in heads if h] != [*map(str, range(len(heads) - (not heads[0])))]
    ):
        return lines
    return [(n, line if heads[0] else line.partition(",")[2]) for n, line in lines[1:]]


def _is_size(lines: list[Line], alphabet: Alphabet, wall: Any) -> bool:
    """Is the first line a count of mazes or a size, rather than a short row?"""
    numbers = _NUMBERS.fullmatch(lines[0][1])
    if not numbers or any(word and word.startswith("0") for word in numbers.groups()):
        return False
    (_, first), (_, last) = (_number_rows([line], alphabet)[0] for line in (lines[0], lines[-1]))
    seen = "".join(line for _, line in lines[1:50]) + str(wall)
    words = re.split(r"[\s,;]+", lines[0][1].strip()) if numbers[2] else list(numbers[1])
    return len(first) != len(last) or any(w not in ("", "0", "1") and w not in seen for w in words)


def _check_sizes(layout: Layout, sizes: list[Line]) -> None:
    stated = [(number, list(map(int, re.findall(r"\d+", line)))) for number, line in sizes]
    if [len(values) for _, values in stated] == [1, 1] and stated[0][1] != [1]:
        stated = [(stated[0][0], stated[0][1] + stated[1][1])]  # rows, then columns below
    for index, (number, values) in enumerate(stated):
        rows = layout.rows
        shape = [len(rows), max(len(row) for _, row in rows)]
        if len(values) == 1:
            if values != [1] and (index + 1 < len(stated) or values[0] != shape[0]):
                raise several(number, f"this says {values[0]} mazes, or the wrong number of rows")
            continue
        check_size(*values)
        if shape == [1, values[0] * values[1]]:
            line, cells = rows[0]
            layout.rows = [
                (line, cells[at : at + values[1]]) for at in range(0, shape[1], values[1])
            ]
        elif values != shape:
            if (
                shape[0] > values[0] + 1
                and len(rows[values[0]][1]) <= 4
                and values[1] == len(rows[0][1])
            ):
                raise several(rows[values[0]][0], "another maze begins")
            raise MazeError(
                f"Line {number} gives the size as {values[0]}x{values[1]}, but below it are "
                f"{counted(shape[0], 'row')} of {shape[1]}. Correct that line or remove it."
            )


def _number_rows(lines: list[Line], alphabet: Alphabet) -> list[Line]:
    rows = []
    filled = [(number, line) for number, line in lines if line.strip(" \t,;")]
    _refuse_empty_cells(filled)
    separated = any(re.search(r"\S[\s,;]+[^\s,;]|\d\.\d", line) for _, line in filled[:50])
    for number, line in filled:
        if re.match(r"\W*\(\d+, ?\d+\)", line):
            raise MazeError(f"Line {number} names a cell: this is a table about cells, not a grid.")
        line = line.strip(" \t,;")
        if ";" in line and re.search(r"\d[ ,]+\d", line):
            raise MazeError(f"Line {number} mixes separators. Put each row on a line of its own.")
        words = line.replace(",", " ").replace(";", " ").split(None, MAX_SIDE**2)
        rows.append(
            (number, "".join(map(alphabet.__getitem__, words)) if separated else line.strip("\"'"))
        )
        if len(filled) > 1:
            check_size(len(filled), max(len(rows[-1][1]), 1))
    return rows


def _refuse_empty_cells(lines: list[Line]) -> None:
    """Empty columns on either side of a table are harmless. Empty cells in it are ambiguous."""
    margins = set()
    only_walls = not any("0" in line for _, line in lines)
    for number, line in lines:
        cells = line.strip(" \t,;")
        before, after = (sum(map(side.count, ",;\t")) for side in line.split(cells, 1))
        margins.add((before, after * only_walls))
        gap = "\t\t" in cells and only_walls or re.search(r"[,;]\s*[,;]", cells)
        if gap or (len(margins) > 1 and (only_walls or line.lstrip()[0] in ",;")):
            raise MazeError(f"Line {number} has an empty cell. Fill it in with 0 or 1.")


def _drawn_rows(lines: list[Line], alphabet: Alphabet) -> list[Line]:
    width = max(len(line.rstrip()) for _, line in lines)
    lines = [(number, line) for number, line in lines if line.strip() or len(line) >= width]
    numbers, texts = zip(*lines, strict=True)
    cells = [re.fullmatch(r"""\s*"?([^\s,;"]{2,})"?[\s,;]*""", line) for line in texts]
    if len({cell and len(cell[1]) for cell in cells}) == 1 and any(
        c and set(c[1]) & set(".Oo-") for c in cells
    ):
        texts = tuple(cell[1] for cell in cells if cell)  # no space is a cell, so none matters
    drawing = textwrap.dedent("\n".join(texts)).split("\n")
    rest = textwrap.dedent("\n".join(texts[1:])).split("\n")
    if drawing[0][:1].strip() and len(drawing[0].rstrip()) == max(
        len(line.rstrip()) for line in rest
    ):
        drawing[1:] = rest  # the first line lost its indentation when it was pasted
    for separator in ",;\t":
        if all(separator in line.rstrip() for line in drawing if line.strip()):
            table = csv.reader(texts if separator != "\t" else drawing, delimiter=separator)
            drawing = ["".join(map(alphabet.__getitem__, cells)) for cells in table]
            break
    drawing = [line.rstrip() for line in drawing]
    if not any(line[1::2].strip() for line in drawing):  # as " ".join(row) gives
        drawing = [line[::2] for line in drawing]
    check_size(len(drawing), max(1, *map(len, drawing)))
    return list(zip(numbers, drawing, strict=False))
