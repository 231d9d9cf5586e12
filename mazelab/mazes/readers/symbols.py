"""Decide which symbols are walls, which are open and which mark the endpoints."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...maze import MazeError, as_cell, check_size, counted
from .cells import FLOORS, MARKERS, WALLS
from .layout import Layout
from .literals import Line, several
from .sketch import Sketch, gaps, rings_one_web

PACMAN_MARKERS = {"start": "P", "goal": "."}
END_WORDS = {
    "start": r"(?i)\b(start|entr|source|begin)",
    "goal": r"(?i)\b(goal|end|exit|target|finish|dest)",
}


def interpret(layout: Layout, wall: Any) -> Sketch:
    rows = layout.rows
    present = set().union(*(row for _, row in rows))
    pacman = {"%", "P"} <= present
    markers = {
        name: next((letter for letter in letters if letter in present), "")
        for name, letters in (PACMAN_MARKERS if pacman else MARKERS).items()
    }
    others = present - set(markers.values())
    numeric = bool(others & set("01")) and not others & set(WALLS) - {"1"}
    if numeric and " " in present:
        raise MazeError(f"Line {rows[_find(rows, ' ')[0][0]][0]} has an empty cell. Write 0 or 1.")
    if wall is None:
        walls = set("+-|") if {"+", "|"} <= present else _commonest(rows, WALLS)
        floors = set("Go") if pacman else _commonest(rows, set(FLOORS) - walls)  # ghosts, capsules
        trees = {letter for letter in "Tt" if len(_find(rows, letter)) > 1}  # not a target
        _refuse_strays(layout, (others | trees) - walls - floors - {" "}, walls)
    else:
        walls = named_walls(wall, others | present & set("Tt"), layout.alphabet.__getitem__)
    sketch = Sketch(wall_array(rows, walls), not numeric)
    if numeric and wall is None and rings_one_web(~sketch.walls) and len(gaps(~sketch.walls)) > 1:
        raise MazeError(
            "The 0s go around this maze as walls do, and the 1s run through it as corridors do. "
            "Pass wall=0 if that is so, or else wall=1."
        )
    _read_given_ends(sketch, layout)
    for name, letter in markers.items():
        if len(found := _find(rows, set(letter) - walls)) > 1:
            first, second = (rows[row][0] for row, _ in found[:2])
            doubt = f"Line {second} marks a second {name}; line {first} has the first."
            sketch.doubts[name] = doubt
        elif found:
            sketch.marked[name] = found[0]
            sketch.doubts.pop(name, None)
    after_blanks = [at for at in range(1, len(rows)) if rows[at][0] > rows[at - 1][0] + 1]
    tall = all(end - begin > 1 for begin, end in pairwise([0, *after_blanks, len(rows)]))
    if after_blanks and tall and not layout.sized and len(sketch.marked) < 2:
        why = "after a blank line, a second maze seems to begin (if not, remove the blank line)"
        raise several(rows[after_blanks[0]][0], why)
    return sketch


def _read_given_ends(sketch: Sketch, layout: Layout) -> None:
    """Ends given as numbers count only if just one way of reading them fits the maze."""
    numbers = [number for number, _ in layout.rows]
    for (number, line), (name, word) in product(layout.prose, END_WORDS.items()):
        beside_a_row = number in (numbers[1:] if name == "start" else numbers[:-1])
        if re.search(word if beside_a_row else word + r"\w*\W{1,6}\d+\W+\d", line):
            sketch.doubts[name] = f"Line {number} gives a {name}, but not plainly which cell."
    if layout.ends:
        pairs = np.reshape(layout.ends, (-1, 2))
        orders = [pairs] if layout.row_first else [pairs, pairs[:, ::-1]]
        readings = {tuple(map(as_cell, cells - base)) for cells in orders for base in (0, 1)}
        inside = [x for x in readings if np.min(x) >= 0 and np.less(x, sketch.walls.shape).all()]
        fitting = [cells for cells in inside if not any(map(sketch.walls.item, cells))] or inside
        if len(fitting) == 1 and len(pairs) == 2:
            sketch.marked = dict(zip(END_WORDS, fitting[0], strict=True))
        else:
            doubt = "do not settle the ends: they may count from 0 or 1, or put the column first."
            sketch.doubts = dict.fromkeys(END_WORDS, f"The numbers {layout.ends} {doubt}")


def _refuse_strays(layout: Layout, strays: set[str], walls: set[str]) -> None:
    for row, col in _find(layout.rows, strays)[:1]:
        number, cells = layout.rows[row]
        raise MazeError(
            f"Line {number}, cell {col + 1}: {layout.alphabet.name(cells[col])[:20]!r} does not "
            f"belong in a maze whose walls are {' '.join(sorted(walls)) or 'not known'}. Correct "
            'it, or name the walls with wall="...": every other symbol is then open.'
        )


def named_walls(wall: Any, present: set[str], shorten: Any = str) -> set[str]:
    """The symbols that `wall=` names: one symbol, a string of several, or a list."""
    is_one = isinstance(wall, str) and shorten(wall) in present
    many = isinstance(wall, Iterable) and not is_one
    walls = {shorten(str(name)) for name in (wall if many else [wall])}
    if len(present) > 1 and not walls & present:
        raise MazeError(f"wall={wall!r} names no symbol that is in this maze.")
    return walls


def wall_array(rows: list[Line], walls: Collection[str]) -> NDArray[np.bool_]:
    width = Counter(len(row) for _, row in rows).most_common(1)[0][0]
    usual = next(number for number, row in rows if len(row) == width)
    for number, row in rows:
        if len(row) != width:
            raise MazeError(
                f"Line {number} has {counted(len(row), 'cell')}, but line {usual} has {width}. "
                "Every row needs the same number, and a file holds one maze."
            )
    check_size(len(rows), width)
    cells = np.array([row for _, row in rows]).view(np.uint32).reshape(len(rows), width)
    return np.isin(cells, list(map(ord, walls)), kind="sort")


def _commonest(rows: list[Line], symbols: Iterable[str]) -> set[str]:
    counts = {symbol: sum(row.count(symbol) for _, row in rows) for symbol in symbols}
    in_order = sorted(counts, key=lambda s: (-counts[s], _find(rows, s)[:1] if counts[s] else []))
    return {symbol for symbol in in_order[:1] if counts[symbol]}


def _find(rows: list[Line], symbols: Iterable[str]) -> list[tuple[int, int]]:
    """Where these symbols are: at most two places for each in each row."""
    ends = ((r, (row.find(s), row.rfind(s))) for r, (_, row) in enumerate(rows) for s in symbols)
    return sorted({(r, c) for r, places in ends for c in places if c >= 0})
