"""Work out which variable was the frontier, the path or the marks, from how each behaved."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from ..maze import Cell, reach
from .recorder import Recorder, Write
from .values import Route, is_cell
from .watchers import NEVER, History

Reader = Callable[[Any], Any]
Mark = tuple[int, Cell, bool]  # step, cell, and whether it is now marked
SAMPLE = 200


class Located(NamedTuple):
    """A history, with the cell that each entry stands for."""

    history: History
    cells: list[Cell]
    kind: str = "list"  # or stack, queue, priority queue, call stack


@dataclass
class Roles:
    ring: int = 0
    frontiers: list[Located] = field(default_factory=list)  # cells wait here for their visit
    nesting: Located | None = None  # or else cells are visited on entering here, until they leave
    trail: Located | None = None  # a list that holds the path so far
    marks: list[Mark] = field(default_factory=list)


def assign_roles(run: Recorder) -> Roles:
    finder = _Finder(run)
    roles = Roles()
    held = [found for history in run.histories.values() if (found := finder.locate(history))]
    recursive = (function.calls for function in run.functions.values() if function.recursive)
    calls = [found for history in recursive if (found := finder.locate(history))]

    roles.frontiers = [_classified(found) for found in held if _is_frontier(found.history)]
    lists = [found for found in held if found.history.ordered and finder.begins_at_start(found)]
    lists = [found for found in lists if found.history.objects == 1 or found.history.removals]
    popped = [found for found in lists if found.history.removals]
    if calls and not any(finder.begins_at_start(found) for found in roles.frontiers):
        roles.frontiers = []
        roles.nesting = max(calls, key=lambda found: len(found.cells))._replace(kind="call stack")
        roles.trail = next(iter(popped or lists), None)
    elif not roles.frontiers and popped:
        if finder.is_chain(popped[0]):
            roles.nesting = _without_replacements(popped[0])
        else:
            roles.frontiers = [_classified(popped[0])]
    elif not roles.frontiers:
        roles.frontiers = _queue_read_in_place(run, finder, held)

    searched = [found.history for found in (*roles.frontiers, roles.nesting) if found]
    labels = {history.label for history in searched}
    began = min((min(h.died if roles.frontiers else h.born, default=0) for h in searched), default=0)
    candidates = [_table_marks(table, writes, began) for table, writes in run.tables.values()]
    candidates += [
        _membership_marks(found)
        for found in held
        if found.history.label not in labels and (not found.history.ordered or found in lists)
    ]
    on_open_cells = ([m for m in marks if finder.is_open(m[1])] for marks in candidates)
    roles.marks = max(on_open_cells, key=lambda marks: _rank(marks, roles), default=[])
    roles.ring = finder.ring
    return roles


def _rank(marks: list[Mark], roles: Roles) -> tuple[bool, int, int]:
    """The marks are whatever covers most cells. The path itself is the last resort."""
    is_trail = roles.trail is not None and marks == _membership_marks(roles.trail)
    return bool(marks) and not is_trail, len({cell for _, cell, _ in marks}), len(marks)


class _Finder:
    """Finds the cell in entries such as (cell, path), (row, col, distance) or a node object."""

    def __init__(self, run: Recorder) -> None:
        self.maze, self.ring = run.maze, run.ring
        self.settled = run.ring > 0

    def inner(self, cell: Cell, ring: int | None = None) -> Cell:
        ring = self.ring if ring is None else ring
        return cell[0] - ring, cell[1] - ring

    def is_open(self, cell: Cell) -> bool:
        return self.maze.is_open(self.inner(cell))

    def begins_at_start(self, found: Located) -> bool:
        return self.inner(found.cells[0]) == self.maze.start

    def locate(self, history: History) -> Located | None:
        sample = history.values[:SAMPLE]
        rings = [self.ring] if self.settled else sorted({0, 1, reach(self.maze.moves)})
        options = [
            (self._score(cells, ring), ring, reader)
            for reader in (_readers(sample[0]) if sample else ())
            if (cells := _read(reader, sample))
            for ring in rings
        ]
        if not options:
            return None
        (at_start, _, plausible), ring, reader = max(options, key=itemgetter(0))
        cells = _read(reader, history.values)
        if not cells or not (at_start or plausible):
            return None
        if at_start and len(set(cells[:SAMPLE])) > 1 and not self.settled:
            self.ring, self.settled = ring, True
        return Located(history, cells)

    def _score(self, cells: list[Cell], ring: int) -> tuple[bool, int, bool]:
        cells = [self.inner(cell, ring) for cell in cells]
        seen, linked = {cells[0]}, 0
        for row, col in cells:
            if (row, col) not in seen:
                beside = any((row - dr, col - dc) in seen for dr, dc in self.maze.moves)
                linked += beside + self.maze.is_open((row, col))
                seen.add((row, col))
        return cells[0] == self.maze.start, linked, self.maze.is_open(cells[0])

    def is_chain(self, found: Located) -> bool:
        """Was each entry put on top of a neighbour, or of itself?"""
        history, below = found.history, [0]
        steps = {(0, 0), *self.maze.moves}
        for entry, (row, col) in enumerate(found.cells[:SAMPLE]):
            while len(below) > 1 and history.died[below[-1]] <= history.born[entry]:
                below.pop()
            under = found.cells[below[-1]]
            if (row - under[0], col - under[1]) not in steps:
                return False
            below.append(entry)
        return True


def _readers(value: Any) -> Iterator[Reader]:
    if is_cell(value):
        yield lambda entry: entry
    elif isinstance(value, Route):
        yield attrgetter("last")
    elif isinstance(value, tuple):
        for index, part in enumerate(value):
            for inner in _readers(part):
                yield lambda entry, index=index, inner=inner: inner(entry[index])  # type: ignore[misc]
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


def _is_frontier(history: History) -> bool:
    """A path keeps its first cell to the end. A frontier gives it up and carries on."""
    if not history.removals or history.removals[0] != 0:
        return bool(history.removals) and history.ordered and _discipline(history) != "stack"
    replaced = history.died[0] in history.born[1:2] and "[]" in history.methods  # stack[-1] = ...
    return not replaced


def _discipline(history: History) -> str:
    """Did each removal take the newest entry, the oldest, or neither?"""
    if "heappop" in history.methods or not history.ordered:
        return "priority queue"
    oldest = all(a < b for a, b in pairwise(history.removals))
    oldest &= history.removals[-1] == len(history.removals) - 1
    newest, held = True, list[int]()
    for entry, born in enumerate([*history.born, NEVER]):
        while held and history.died[held[-1]] <= born:
            held.pop()
        newest &= not held or born == NEVER or history.died[entry] <= history.died[held[-1]]
        held.append(entry)
    if newest and oldest:  # it never held two entries at once, so go by what was called
        return "stack" if "pop" in history.methods else "queue"
    return "stack" if newest else "queue" if oldest else "priority queue"


def _classified(found: Located) -> Located:
    return found._replace(kind=_discipline(found.history))


def _without_replacements(found: Located) -> Located:
    """`stack[-1] = (cell, next_move)` changes an entry; the cell itself stays on the stack."""
    merged, cells = History(found.history.label), list[Cell]()
    leaving: dict[tuple[int, Cell], int] = {}
    for born, died, cell in zip(found.history.born, found.history.died, found.cells, strict=True):
        entry = leaving.pop((born, cell), None)
        if entry is None:
            entry = merged.add(born, cell)
            cells.append(cell)
        merged.died[entry] = died
        leaving[died, cell] = entry
    return Located(merged, cells, "stack")


def _queue_read_in_place(run: Recorder, finder: _Finder, held: list[Located]) -> list[Located]:
    """A queue that is never popped: `for cell in layer`, or `queue[head]`.

    Some variable then takes the start, and after it the cells of a list in the order added.
    """
    for function in run.functions.values():
        logs = list(function.variables.values())
        pairs = [(a[0], list(zip(a[1], b[1], strict=True))) for a, b in pairwise(logs) if a[0] == b[0]]
        for steps, values in logs + pairs:
            cursor = finder.locate(History("", values=values, born=steps))
            if not cursor or not finder.begins_at_start(cursor):
                continue
            runs = groupby(zip(steps, cursor.cells, strict=True), itemgetter(1))
            taken, cells = zip(*(next(group) for _, group in runs), strict=True)
            for history, added, _ in held:
                skip = int(added[0] == cells[0])
                born = [0 if not skip else history.born[0], *history.born[skip:]]
                in_order = list(cells[1:]) == added[skip : skip + len(cells) - 1]
                if len(cells) > 1 and in_order and all(map(int.__lt__, born, taken)):
                    died = [*taken, *[NEVER] * (len(born) - len(taken))]
                    entries = [cells[0], *added[skip:]]
                    queue = History(history.label, True, list(entries), born, died)
                    return [Located(queue, entries, "queue")]
    return []


def _table_marks(table: Any, writes: list[Write], began: int) -> list[Mark]:
    """A cell is marked while it holds something other than what it held at first."""
    blank: dict[Cell, Any] = {}
    marked: set[Cell] = set()
    marks = []
    early = [write for write in writes if write[0] < began]
    filling_in = len({cell for _, cell, _, _ in early}) > 1
    for step, cell, old, new in writes[len(early) if filling_in else 0 :]:
        now = new is not False and new != math.inf and new != blank.setdefault(cell, old)
        if now != (cell in marked):
            marked ^= {cell}
            rows = range(len(table)) if shares_rows(table) else [cell[0]]
            marks += [(step, (row, cell[1]), now) for row in rows]
    return marks


def shares_rows(table: Any) -> bool:
    """As [[False] * cols] * rows does."""
    return isinstance(table, list) and len(table) > 1 and table[0] is table[1]


def _membership_marks(found: Located) -> list[Mark]:
    history = found.history
    came = [(step, cell) for step, cell in zip(history.born, found.cells, strict=True)]
    went = [(history.died[entry], found.cells[entry]) for entry in history.removals]
    if not history.ordered and len(came) > 2 and history.born[0] == history.born[-1]:
        return [(step, cell, True) for step, cell in went]  # a set of the cells not yet visited
    return sorted([(*pair, True) for pair in came] + [(*pair, False) for pair in went], key=itemgetter(0))
