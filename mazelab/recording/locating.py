"""Find the cell in entries such as (cell, path), (row, col, distance), (x, y) or a node object."""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from ..maze import Cell, reach
from .recorder import Recorder
from .values import Route, is_cell
from .watchers import History

Reader = Callable[[Any], Any]  # takes the cell out of an entry
Cursor = list[tuple[int, Cell]]  # the steps at which a variable moved to another cell
SAMPLE = 100
TRUST_IN_SWAPPING = 0.85  # (x, y) is unusual, so it needs a clear lead over (row, col)


class Located(NamedTuple):
    """A history, with the cell that each entry stands for."""

    history: History
    cells: list[Cell]
    kind: str = "list"  # or stack, queue, priority queue, call stack
    looked_at: list[int] | None = None  # if entries are read in place, the step for each


class Reading(NamedTuple):
    """One way to read a history's entries, and how much they then look like a search."""

    from_start: bool = False
    points: float = 0  # one for each new cell that is open, and one if it is beside an earlier one
    from_open_cell: bool = False
    reader: Reader = tuple


class Locator:
    """Tries each way of reading the entries, and keeps the one that looks most like a search."""

    def __init__(self, run: Recorder) -> None:
        self.run, self.maze = run, run.maze
        self.calls = [function.calls for function in run.functions.values() if function.recursive]
        self._readings: dict[tuple[History, int], Reading] = {}
        self.ring = run.ring or max(sorted({0, 1, reach(run.maze.moves)}), key=self._fit)

    def is_open(self, cell: Cell) -> bool:
        return self.maze.is_open((cell[0] - self.ring, cell[1] - self.ring))

    def begins_at_start(self, found: Located) -> bool:
        return (found.cells[0][0] - self.ring, found.cells[0][1] - self.ring) == self.maze.start

    def locate(self, history: History) -> Located | None:
        best = self._best_reading(history, self.ring)
        cells = (best.from_start or best.from_open_cell) and _read(best.reader, history.values)
        return Located(history, cells) if cells else None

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

    def _fit(self, ring: int) -> tuple[bool, float]:
        """How much sense the run makes if the solver has put such a ring round the maze itself."""
        histories = [*self.run.histories.values(), *self.calls]
        readings = [self._best_reading(history, ring) for history in histories]
        return any(each.from_start for each in readings), sum(each.points for each in readings)

    def _best_reading(self, history: History, ring: int) -> Reading:
        if (history, ring) not in self._readings:
            readings = self._all_readings(history, ring) if history.values else ()
            self._readings[history, ring] = max(readings, key=lambda r: r[:3], default=Reading())
        return self._readings[history, ring]

    def _all_readings(self, history: History, ring: int) -> Iterator[Reading]:
        sample = history.values[:SAMPLE]
        for reader in [*_readers(sample[0]), *self._flat_index_reader(history, ring)]:
            if cells := _read(reader, sample):
                yield (reading := self._score(cells, ring, reader))
                swapped = [(col, row) for row, col in cells]
                most = TRUST_IN_SWAPPING * 2 * (len(set(cells)) - 1)
                if len(set(cells)) >= 6 and not (reading.from_start and reading.points > most):
                    reading = self._score(swapped, ring, _swapped(reader))
                    yield reading._replace(points=reading.points * TRUST_IN_SWAPPING)

    def _flat_index_reader(self, history: History, ring: int) -> Iterator[Reader]:
        """For entries that are row * width + col."""
        if type(history.values[0]) is int and history.removals and len(self.run.histories) <= 3:
            width = self.maze.grid.shape[1] + 2 * ring
            flat = [divmod(n, width) if type(n) is int else (-1, -1) for n in history.values]
            if all(self.maze.is_open((row - ring, col - ring)) for row, col in flat):
                yield lambda entry: divmod(entry, width)

    def _score(self, cells: list[Cell], ring: int, reader: Reader) -> Reading:
        first, *rest = dict.fromkeys([(row - ring, col - ring) for row, col in cells])
        seen, points = {first}, sum(map(self.maze.is_open, rest))
        for row, col in rest:
            for d_row, d_col in self.maze.moves:
                if (row - d_row, col - d_col) in seen:
                    points += 1
                    break
            seen.add((row, col))
        return Reading(first == self.maze.start, points, self.maze.is_open(first), reader)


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
