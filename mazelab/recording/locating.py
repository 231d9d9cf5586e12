"""Find the cell in entries such as (cell, path), (row, col, distance), (x, y) or a node object."""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from ..maze import Cell, reach
from .recorder import Recorder
from .values import Route, is_cell
from .watchers import History

Reader = Callable[[Any], Any]
Cursor = list[tuple[int, Cell]]  # the steps at which a variable moved to another cell
Score = tuple[bool, float, bool]  # begins at the start; how joined up; begins on an open cell
SAMPLE = 100


class Located(NamedTuple):
    """A history, with the cell that each entry stands for."""

    history: History
    cells: list[Cell]
    kind: str = "list"  # or stack, queue, priority queue, call stack
    looked_at: list[int] | None = None  # if entries are read in place, the step for each


class Locator:
    """Tries each way of reading the entries, and keeps the one that looks most like a search."""

    def __init__(self, run: Recorder) -> None:
        self.run, self.maze = run, run.maze
        self.ring = run.ring or max(sorted({0, 1, reach(run.maze.moves)}), key=self._fit)

    def is_open(self, cell: Cell) -> bool:
        return self.maze.is_open((cell[0] - self.ring, cell[1] - self.ring))

    def begins_at_start(self, found: Located) -> bool:
        return (found.cells[0][0] - self.ring, found.cells[0][1] - self.ring) == self.maze.start

    def locate(self, history: History) -> Located | None:
        (at_start, _, plausible), reader = self._best_reader(history, self.ring)
        cells = _read(reader, history.values) if at_start or plausible else None
        return Located(history, cells) if cells else None

    def _best_reader(self, history: History, ring: int) -> tuple[Score, Reader]:
        sample = history.values[:SAMPLE]
        options = [
            (self._score(cells, ring, trust), reader)
            for reader, trust in (self._ways_to_read(history, ring) if sample else ())
            if (cells := _read(reader, sample))
        ]
        return max(options, key=itemgetter(0), default=((False, 0, False), tuple))

    def _fit(self, ring: int) -> tuple[bool, float]:
        """How much sense the run makes if the solver has put such a ring round the maze itself."""
        calls = [function.calls for function in self.run.functions.values() if function.recursive]
        scores = [
            self._best_reader(each, ring)[0] for each in [*self.run.histories.values(), *calls]
        ]
        return any(score[0] for score in scores), sum(score[1] for score in scores)

    def cursors(self) -> Iterator[Cursor]:
        """Each variable, or pair of them, that holds the start and then other cells."""
        for function in self.run.functions.values():
            logs = list(function.variables.values())
            together = (pair for pair in pairwise(logs) if pair[0][0] == pair[1][0])
            logs += [(a[0], list(zip(a[1], b[1], strict=True))) for a, b in together]
            for steps, values in logs:
                found = self.locate(History("", values=values))
                if found and self.begins_at_start(found):
                    stays = groupby(zip(steps, found.cells, strict=True), itemgetter(1))
                    yield [next(stay) for _, stay in stays]

    def _ways_to_read(self, history: History, ring: int) -> Iterator[tuple[Reader, float]]:
        """With how far each is to be trusted, so that an unusual one needs a clear lead."""
        first = history.values[0]
        for reader in _readers(first):
            yield reader, 1
            yield _swapped(reader), 0.85
        if type(first) is int and history.removals and len(self.run.histories) <= 3:
            width = self.maze.grid.shape[1] + 2 * ring
            flat = [divmod(n, width) if type(n) is int else (-1, -1) for n in history.values]
            if all(self.maze.is_open((row - ring, col - ring)) for row, col in flat):
                yield (lambda entry: divmod(entry, width)), 1

    def _score(self, cells: list[Cell], ring: int, trust: float) -> tuple[bool, float, bool]:
        cells = [(row - ring, col - ring) for row, col in cells]
        seen, linked = {cells[0]}, 0
        for row, col in cells:
            if (row, col) not in seen:
                beside = any((row - dr, col - dc) in seen for dr, dc in self.maze.moves)
                linked += beside + self.maze.is_open((row, col))
                seen.add((row, col))
        if trust < 1 and len(seen) < 6:  # too little to go on
            return False, -1, False
        return cells[0] == self.maze.start, linked * trust, self.maze.is_open(cells[0])


def _swapped(reader: Reader) -> Reader:
    return lambda entry: reader(entry)[::-1]


def _within(index: int, reader: Reader) -> Reader:
    return lambda entry: reader(entry[index])


def _readers(value: Any) -> Iterator[Reader]:
    if is_cell(value):
        yield lambda entry: entry
    elif isinstance(value, Route):
        yield attrgetter("last")
    elif isinstance(value, tuple):
        for index, part in enumerate(value):
            yield from (_within(index, inner) for inner in _readers(part))
            if is_cell(value[index : index + 2]):
                yield itemgetter(index, index + 1)
        if value and all(map(is_cell, value)):  # a path kept as a tuple, which grows into a Route
            yield lambda entry: entry.last if isinstance(entry, Route) else entry[-1]


def _read(reader: Reader, values: list[Any]) -> list[Cell] | None:
    try:
        cells = list(map(reader, values))
    except (TypeError, IndexError, AttributeError):
        return None
    return cells if all(map(is_cell, cells)) else None
