"""The forms in which code gives its answer, and how to read each as paths."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..maze import OPEN, WALL, Cell, Maze, Path
from ..padding import shift
from ..solvers import bfs
from .conventions import Convention, Remains
from .paths import Claim, is_cell

Answer = list[Path] | Claim | None  # every path that it gives, in its own order
FORMS = "cells", "directions", "marked", "length", "bool"
_WORDS = {
    (-1, 0): "u up n north 上 ↑", (1, 0): "d down s south 下 ↓",
    (0, -1): "l left w west 左 ←", (0, 1): "r right e east 右 →",
}  # fmt: skip
STEPS = {word: step for step, words in _WORDS.items() for word in words.split()}
_PAIR = re.compile(r"(-?\d+)\s*[,，]\s*(-?\d+)|^\s*(\d+)[ \t]+(\d+)\s*$", re.M)


class Unreadable(Exception):
    """The answer is not in this form."""


@dataclass(frozen=True)
class Decoder:
    form: str
    source: str | int  # "returned", "printed", the name of what it changed, or a place in a tuple
    offset: int = 0  # to take from each coordinate, or from a length
    swapped: bool = False
    backwards: bool = False
    omits: str = ""  # "start", "goal" or "both"
    mark: Any = None  # on the path's cells, or in what is printed on success
    none: Any = None  # a length that stands for no path

    @property
    def is_aside(self) -> bool:
        """Is the answer somewhere other than in what is returned?"""
        return isinstance(self.source, str) and self.source != "returned"

    def read(self, remains: Remains, maze: Maze) -> Answer:
        answer = self._read(remains, maze)
        # It may say yes and show nothing, as when it stops early because the start is the goal.
        return Claim() if answer is None and self.is_aside and remains.returned is True else answer

    def _read(self, remains: Remains, maze: Maze) -> Answer:
        value = self._value(remains)
        if self.form == "bool":
            return Claim() if self._says_yes(value) else None
        failed = self.is_aside and remains.returned is False
        if failed or value is None or value is False:
            return None
        if self.form == "length":
            return self._length(value)
        if self.form == "marked":
            return self._marked(value, maze)
        routes = _routes(value, self, maze) if self.form == "cells" else self._walks(value, maze)
        return routes or None

    def _value(self, remains: Remains) -> Any:
        if self.source in ("returned", "printed"):
            return getattr(remains, str(self.source))
        if isinstance(self.source, str):
            return remains.changed.get(self.source)
        whole = remains.returned
        has_it = type(whole) in (tuple, list) and len(whole) > self.source
        return whole[self.source] if has_it else None

    def _says_yes(self, value: Any) -> bool:
        if self.source == "printed":
            return bool(self.mark in value.splitlines())
        if isinstance(self.mark, str):
            return bool(value == self.mark)
        if value is not None and not isinstance(value, Integral | np.bool_):
            raise Unreadable
        return value is not None and int(value) > 0

    def _length(self, value: Any) -> Claim | None:
        if isinstance(value, str):
            value = next(map(int, reversed(re.findall(r"-?\d+", value))), None)
        if value is True:
            raise Unreadable
        if not isinstance(value, Real) or value == self.none or not 0 <= float(value) < 10**8:
            return None
        if float(value) % 1:
            raise Unreadable
        return Claim(int(float(value)) - self.offset)

    def _walks(self, value: Any, maze: Maze) -> list[Path]:
        if self.source == "printed":
            value = re.findall(r"\b(?:[UDLR]+|[NSEW]+)\b", value)
            value = ["".join(value)] if all(len(word) == 1 for word in value) else value
        if not isinstance(value, str | list | tuple):
            return []
        is_one = isinstance(value, str) or (len(value) > 1 and all(_is_a_word(w) for w in value))
        walks = []
        for words in [value] if is_one else value:
            if not isinstance(words, str | list) or not all(isinstance(w, str) for w in words):
                raise Unreadable
            if words and all(map(_is_a_word, words)):
                walk = [maze.start]
                for word in words:
                    d_row, d_col = STEPS[word.lower()][:: -1 if self.swapped else 1]
                    walk.append((walk[-1][0] + d_row, walk[-1][1] + d_col))
                walks.append(walk)
        return walks

    def _marked(self, value: Any, maze: Maze) -> Answer:
        rows, ring = _rows(value, len(maze.grid) + 2 * self.offset), self.offset
        marked = ((r, c) for r, row in enumerate(rows) for c, v in enumerate(row) if v == self.mark)
        cells = set(shift(marked, -ring))
        if not cells:
            return None
        if walls := sorted(cell for cell in cells if not maze.is_open(cell)):
            return Claim(flaw=f"it marks {walls[0]}, which is not an open cell")
        cells |= {maze.start, maze.goal}
        grid = np.full(maze.grid.shape, WALL)
        grid[tuple(np.transpose([*cells]))] = OPEN
        path = bfs(grid.tolist(), maze.start, maze.goal, maze.moves)
        if not path:
            return Claim(flaw="the cells that it marks do not join the start to the goal")
        return [path] if len(path) == len(cells) else Claim(len(cells) - 1)


def decoders(remains: Remains, convention: Convention) -> Iterator[Decoder]:
    """Those worth trying, given what a successful run left. The ones that say most come first."""
    whole, ring = remains.returned, convention.ring
    has_parts = type(whole) is tuple or type(whole) is list and len(whole) > 1
    places = range(len(whole) if has_parts and len(whole) < 5 else 0)
    printed = ["printed"] if remains.printed else []
    sources: list[str | int] = ["returned", *places, *printed, *remains.changed]
    values = {source: Decoder("", source)._value(remains) for source in sources}
    swaps = convention.swapped, not convention.swapped
    listings = product(("", "start", "goal", "both"), swaps, (ring, 1 - ring), (False, True))
    for source, (omits, swapped, offset, backwards) in product(sources, listings):
        if hasattr(values[source], "__len__") or hasattr(values[source], "__dict__"):
            yield Decoder("cells", source, offset, swapped, backwards, omits)
    for source, swapped in product(sources, (False, True)):
        yield Decoder("directions", source, swapped=swapped)
    for source in sources:
        rows = _rows(values[source], 0)[:40]
        marks = {value for row in rows for value in row if isinstance(value, str | Integral)}
        yield from (Decoder("marked", source, ring, mark=mark) for mark in sorted(marks, key=str))
    yield from (Decoder("length", source, offset) for source in sources for offset in (0, 1))
    for source in sources:
        if source == "printed":
            for line in remains.printed.splitlines()[-3:]:
                yield Decoder("bool", source, mark=line)
        elif source == "returned" and isinstance(whole, str):
            yield Decoder("bool", source, mark=whole)
        elif isinstance(values[source], Integral | np.bool_) and values[source] == 1:
            yield Decoder("bool", source)


def _is_a_word(word: Any) -> bool:
    return isinstance(word, str) and word.lower() in STEPS


def _rows(value: Any, height: int) -> list[Any]:
    """A table, or one that was printed: its last lines that hold equally many symbols."""
    if isinstance(value, str):
        texts = value.replace("], [", "\n").splitlines()
        lines = [re.findall(r"[^\s,\[\]']+", text) for text in texts]
        lines = [line if len(line) > 1 else [*line[0]] for line in lines if line]
        width = max(widths := Counter(map(len, lines)), key=widths.__getitem__, default=0)
        return [line for line in lines if len(line) == width][-height:]
    value = value.tolist() if isinstance(value, np.ndarray) else value
    is_table = isinstance(value, list) and all(isinstance(row, list | str) for row in value)
    return value if is_table else []


def _routes(value: Any, how: Decoder, maze: Maze) -> list[Path]:
    def ours(cell: Cell) -> Cell:
        row, col = cell[::-1] if how.swapped else cell
        return row - how.offset, col - how.offset

    if isinstance(value, str):
        pairs = [ours((int(a or c), int(b or d))) for a, b, c, d in _PAIR.findall(value)]
        # Printed paths follow one another, each from the same end to the same end.
        cuts = [n for n, cell in enumerate(pairs) if (cell, pairs[n - 1]) == (pairs[0], pairs[-1])]
        routes = [pairs[a:b] for a, b in pairwise([*cuts, len(pairs)])]
    elif isinstance(value, dict):
        before = {ours(cell_of(k)): ours(cell_of(v)) for k, v in value.items() if v is not None}
        route = [maze.goal]
        while route[-1] != maze.start and route[-1] in before and len(route) <= len(before):
            route.append(before[route[-1]])
        routes = [route[::-1]] if len(route) > 1 or maze.start == maze.goal else []
    elif isinstance(value, Integral):
        routes = []
    else:
        items = list(value) if hasattr(value, "__iter__") else _chain(value)
        head = items[0] if items and isinstance(items[0], list) else []
        is_many = head and not isinstance(head[0], Integral)
        if is_many and not all(hasattr(route, "__iter__") for route in items):
            raise Unreadable  # as (path, cost) is, taken whole
        routes = [
            [ours(cell_of(item)) for item in route]
            for route in (items if is_many else [items])
            if getattr(route, "size", route)  # an array has no truth value
        ]
    routes = [route[::-1] if how.backwards else route for route in routes]
    first, last = how.omits in ("start", "both"), how.omits in ("goal", "both")
    return [[maze.start] * first + route + [maze.goal] * last for route in routes]


def _chain(node: Any) -> list[Any]:
    """A node, after all those that it points back to."""
    nodes = [node]
    while len(nodes) < 10**6:
        before = [v for v in getattr(nodes[-1], "__dict__", {}).values() if type(v) is type(node)]
        if not before:
            break
        nodes.append(before[0])
    return nodes[::-1]


def cell_of(item: Any) -> Cell:
    """From a pair, a tuple such as (i, j, di), the text "(1, 2)" or an object."""
    if is_cell(item):
        return item  # the usual case, kept quick
    if isinstance(item, str):
        item = [*map(int, re.findall(r"-?\d+", item))]
    parts = list(item if hasattr(item, "__iter__") else getattr(item, "__dict__", {}).values())
    if len(parts) >= 2 and all(isinstance(part, Integral) for part in parts[:2]):
        return int(parts[0]), int(parts[1])
    for part in parts:
        if isinstance(part, tuple | list) and len(part) == 2 and isinstance(part[0], Integral):
            return cell_of(part)
    raise Unreadable
