"""Work out which variable was the frontier, the path or the marks, from how each behaved."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter
from typing import Any

from ..maze import Cell, Moves
from .locating import SAMPLE, Cursor, Located, Locator
from .recorder import Recorder, Write, shares_rows
from .watchers import NEVER, History

Mark = tuple[int, Cell, bool]  # step, cell, and whether it is now marked


@dataclass
class Roles:
    ring: int = 0
    frontiers: list[Located] = field(default_factory=list)  # cells wait here for their visit
    nesting: Located | None = None  # or else cells are visited on entering here, until they leave
    trail: Located | None = None  # a list that holds the path so far
    marks: list[Mark] = field(default_factory=list)


def assign_roles(run: Recorder) -> Roles:
    locator, roles = Locator(run), Roles()
    held = [found for history in run.histories.values() if (found := locator.locate(history))]
    calls = [found for history in locator.calls if (found := locator.locate(history))]
    lists = [found for found in held if found.history.ordered and locator.begins_at_start(found)]
    lists = [found for found in lists if found.history.objects == 1 or found.history.removals]
    popped = [found for found in lists if found.history.removals]
    popped.sort(key=lambda found: -len(found.cells))
    chains = [found for found in popped or lists if _is_chain(found, run.maze.moves)]

    frontiers = [found for found in held if _is_frontier(found.history)]
    if calls and not any(map(locator.begins_at_start, frontiers)):  # recursion
        roles.nesting = max(calls, key=lambda found: len(found.cells))._replace(kind="call stack")
        roles.trail = next(iter(popped or lists), None)
    elif len(popped) == 2 and all(_is_peeked(found.history) for found in popped):  # stack and path
        roles.frontiers, roles.trail = [_as_frontier(popped[0], locator)], popped[1]
    elif frontiers:  # the usual stack or queue, or two of them
        roles.frontiers = [_as_frontier(found, locator) for found in frontiers]
    elif chains and (popped or len(set(chains[0].cells)) > 1):  # a stack that is the path itself
        roles.nesting = _without_replacements(chains[0], "stack" if popped else "list")
    elif popped:
        roles.frontiers = [_as_frontier(popped[0], locator)]

    roles.marks = _marks(run, locator, held, lists, roles)
    if not roles.frontiers and not roles.nesting:
        # A fixed array with a front and a rear index leaves no trace but its marks.
        marked = History("queue", born=[step for step, _, _ in roles.marks])
        queues = [*held, Located(marked, [cell for _, cell, _ in roles.marks])]
        roles.frontiers = _queue_never_popped(queues, locator)
    roles.ring = locator.ring
    return roles


def _is_peeked(history: History) -> bool:
    """Does the first entry stay while the second is added?"""
    return history.ordered and history.died[0] > history.born[min(1, len(history.born) - 1)]


def _is_frontier(history: History) -> bool:
    """A path keeps its first cell to the end. A frontier gives it up and carries on."""
    if not history.removals or history.removals[0] != 0:
        return bool(history.removals) and history.ordered and _discipline(history) != "stack"
    return not (history.died[0] in history.born[1:2] and "[]" in history.methods)  # stack[-1] = ...


def _is_chain(found: Located, moves: Moves) -> bool:
    """Was each entry put on top of a neighbour, or of itself?"""
    history, below = found.history, [0]
    for entry, (row, col) in enumerate(found.cells[:SAMPLE]):
        while len(below) > 1 and history.died[below[-1]] <= history.born[entry]:
            below.pop()
        under = found.cells[below[-1]]
        if (row - under[0], col - under[1]) not in ((0, 0), *moves):
            return False
        below.append(entry)
    return True


def _discipline(history: History) -> str:
    """Did each removal take the newest entry, the oldest, or neither?"""
    if any("heap" in how for how in history.methods) or not history.ordered:
        return "priority queue"
    oldest = all(a < b for a, b in pairwise(history.removals))
    oldest &= history.removals[-1] == len(history.removals) - 1
    newest, held = True, list[int]()
    for entry, born in enumerate(history.born):
        while held and history.died[held[-1]] <= born:
            held.pop()
        newest &= not held or history.died[entry] <= history.died[held[-1]]
        held.append(entry)
    if newest and oldest:  # it never held two entries at once, so go by what was called
        return "stack" if "pop" in history.methods else "queue"
    return "stack" if newest else "queue" if oldest else "priority queue"


def _as_frontier(found: Located, locator: Locator) -> Located:
    found = found._replace(kind=_discipline(found.history))
    history = found.history
    if len(found.cells) > 1 and history.born[0] < history.born[1] and _is_peeked(history):
        options = (_first_looks(found, cursor) for cursor in locator.cursors())
        return found._replace(looked_at=min(options, key=lambda at: at.count(NEVER), default=None))
    return found


def _first_looks(found: Located, cursor: Cursor) -> list[int]:
    """When each entry was first read, as by `cell = stack[-1]`."""
    looks, added = [NEVER] * len(found.cells), 0
    unread: dict[Cell, list[int]] = {}
    for step, cell in cursor:
        while added < len(looks) and found.history.born[added] < step:
            unread.setdefault(found.cells[added], []).append(added)
            added += 1
        if entries := unread.get(cell):
            end = -1 if found.kind == "stack" else 0
            if found.kind != "stack" or _on_top(found.history, entries[end], added, step):
                looks[entries.pop(end)] = step
    return looks


def _on_top(history: History, entry: int, added: int, step: int) -> bool:
    return entry + 1 == added or history.died[entry + 1] <= step


def _without_replacements(found: Located, kind: str) -> Located:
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
    return Located(merged, cells, kind)


def _queue_never_popped(candidates: list[Located], locator: Locator) -> list[Located]:
    """`for cell in layer`, or `queue[head]`: a variable takes the cells in the order added."""
    for cursor in locator.cursors():
        taken, cells = zip(*cursor, strict=True)
        for history, added, *_ in (found for found in candidates if found.cells):
            skip = int(added[0] == cells[0])
            born = [history.born[0] if skip else 0, *history.born[skip:]]
            in_order = list(cells[1:]) == added[skip : skip + len(cells) - 1]
            if len(cells) > 1 and in_order and all(map(int.__lt__, born, taken)):
                died = [*taken, *[NEVER] * (len(born) - len(taken))]
                entries = [cells[0], *added[skip:]]
                queue = History(history.label, True, [*entries], born, died)
                return [Located(queue, entries, "queue")]
    return []


def _marks(
    run: Recorder, locator: Locator, held: list[Located], lists: list[Located], roles: Roles
) -> list[Mark]:
    """The marks are whatever covers most cells. The path itself is the last resort."""
    searched = [found for found in (*roles.frontiers, roles.nesting) if found]
    first_visits = [min(found.looked_at or found.history.died) for found in roles.frontiers]
    began = roles.nesting.history.born[0] if roles.nesting else min(first_visits, default=0)
    taken = {found.history.label for found in (*searched, roles.trail) if found}
    tables = [pair for pair in run.tables.values() if run.ring_of(pair[0]) <= locator.ring]
    options = [_table_marks(table, writes, began) for table, writes in tables]
    options += [
        _membership_marks(found)
        for found in held
        if found.history.label not in taken and (not found.history.ordered or found in lists)
    ]
    open_cells = set(filter(locator.is_open, {mark[1] for marks in options for mark in marks}))
    options = [[mark for mark in marks if mark[1] in open_cells] for marks in options]
    best = max(options, key=_coverage, default=[])
    return best or (_membership_marks(roles.trail) if roles.trail else [])


def _coverage(marks: list[Mark]) -> tuple[int, int]:
    return len({cell for _, cell, _ in marks}), len(marks)


def _table_marks(table: Any, writes: list[Write], began: int) -> list[Mark]:
    """A cell is marked while it holds something other than what it held at first."""
    blank: dict[Cell, Any] = {}
    marked: set[Cell] = set()
    marks = []
    early = [write for write in writes if write[0] < began]
    filling_in = len({cell for _, cell, _, _ in early}) > 1
    shared_rows = range(len(table) if shares_rows(table) else 0)
    for step, cell, old, new in writes[len(early) if filling_in else 0 :]:
        now = new is not False and new != math.inf and new != blank.setdefault(cell, old)
        if now != (cell in marked):
            (marked.add if now else marked.remove)(cell)
            marks.append((step, cell, now))
            marks += [(step, (row, cell[1]), now) for row in shared_rows if row != cell[0]]
    return marks


def _membership_marks(found: Located) -> list[Mark]:
    history = found.history
    came = [(step, cell, True) for step, cell in zip(history.born, found.cells, strict=True)]
    went = [(history.died[entry], found.cells[entry], False) for entry in history.removals]
    if not history.ordered and len(came) > 2 and history.born[0] == history.born[-1]:
        return [(step, cell, True) for step, cell, _ in went]  # a set of the cells not yet visited
    return sorted(came + went, key=itemgetter(0))
