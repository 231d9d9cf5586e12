"""Given the search, find what kind of frontier it has, and its path, marks and predecessors."""

import dis
import heapq
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any

from ..maze import Cell, Path
from ..running.paths import is_cell
from .choosing import find_search
from .holdings import Write
from .locating import Locator, View
from .recorder import Recorder
from .searches import Search
from .verifying import Proof
from .watchers import NEVER, History

Mark = tuple[int, Cell, bool]  # step, cell, and whether it is now marked
Arrow = tuple[int, Cell, Cell]  # step, cell, and its predecessor from then on, or itself for none


@dataclass
class Roles:
    proof: Proof
    kind: str = ""  # of frontier; empty for a search that nests
    grows_at_front: bool = False
    trail: History | None = None  # a list that holds the path so far
    trail_steps: dict[int, int] = field(default_factory=dict)  # when it gains each visited entry
    marks: list[Mark] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)


def assign_roles(run: Recorder, histories: list[History], path: Path | None) -> Roles | None:
    if not (proof := find_search(run, histories, path)):
        return None
    roles, search = Roles(proof), proof.search
    if not search.nested:
        kinds = {discipline(side) for side in search.sides or [search]}
        roles.kind, roles.grows_at_front = kinds.pop() if len(kinds) == 1 else ("list", False)
    depth_first = search.nested or roles.kind == "stack"
    if not depth_first:
        roles.arrows = find_arrows(proof)
    elif trail := find_trail(proof, histories):
        roles.trail, roles.trail_steps = trail[0], _catching_up(proof, *trail)
    roles.marks = find_marks(proof, [h for h in histories if h is not roles.trail], depth_first)
    return roles


def discipline(search: Search) -> tuple[str, bool]:
    """What kind of collection the frontier behaved as, and whether it grew at its front."""
    pool, history = search.pool, search.pool.sources[-1]
    if history.shape == "set" or search.hidden:
        return "" if search.hidden else "set", False
    taken = list(dict.fromkeys(entry for _, entry in search.turns))
    when = dict(reversed([(entry, step) for step, entry in search.turns]))
    counted = [n for n, gone in enumerate(pool.gone) if n in when or gone == NEVER]
    for sign, other_end in [(1, "front"), (-1, "back")] if history.shape == "list" else []:
        ranks = [sign * history.ranks[n] if n >= 0 else 0 for n in pool.numbers]
        order = sorted(counted, key=lambda n: (pool.added[n], ranks[n]))
        if other_end not in history.methods:
            oldest = order[: len(taken)] == taken
            newest = _takes_the_least(order, pool.added, when, lambda place, n: -place)
            if newest and len(taken) < len(search.turns):  # only a stack comes back to an entry
                return "stack", sign < 0
            if oldest and newest and pool.written:
                return "list", False
            if oldest and newest:  # it never held two at once, so go by what was called
                adds_in_front = not history.methods.isdisjoint({"appendleft", "insert"})
                newest = ("pop" in history.methods) != adds_in_front
            if oldest or newest:
                return "stack" if newest else "queue", sign < 0
    with suppress(TypeError):  # entries that only the solver knows how to compare
        if _takes_the_least(counted, pool.added, when, lambda place, n: pool.values[n]):
            return "priority queue", False
    return "heap" if history.shape == "heap" else "list", False


def _takes_the_least(order: list[int], added: list[int], when: dict[int, int], key: Any) -> bool:
    """Was each entry the least of those waiting, when it was taken?"""
    waiting: list[tuple[Any, int, int]] = []
    place = 0
    for entry, step in sorted(when.items(), key=itemgetter(1)):
        while place < len(order) and added[n := order[place]] < step:
            heapq.heappush(waiting, (key(place, n), when.get(n, NEVER), n))
            place += 1
        if not waiting or heapq.heappop(waiting)[2] != entry:
            return False
    return True


def find_trail(proof: Proof, histories: list[History]) -> tuple[History, list[Cell]] | None:
    """A list that gains each cell as the search comes to it: the path so far."""
    goal = proof.maze.goal
    orders = [proof.visited_cells, [proof.cells[entry] for entry in proof.turns_of]]
    orders = [[cell for cell in order if cell != goal] for order in orders]
    found = [
        (history, cells)
        for history in histories
        if history.shape == "list" and history.values and history not in proof.search.pool.sources
        for cells in _in_any_view(proof, history.values)
        if _keeps_up([cell for cell in cells if cell != goal], orders)
    ]
    return min(found, key=lambda pair: (min(pair[0].died), pair[0].since), default=None)


def _keeps_up(cells: list[Cell], orders: list[list[Cell]]) -> bool:
    """Are the cells one of these orders, perhaps without its last?"""
    return any(cells in (order, order[:-1]) for order in orders)


def _catching_up(proof: Proof, trail: History, cells: list[Cell]) -> dict[int, int]:
    """The entries that join the trail in their own first turn, before they add any other."""
    added = proof.search.pool.added
    first_child = dict(zip(reversed(proof.parents), reversed(added), strict=True))
    steps = {}
    for step, cell in zip(trail.born, cells, strict=True):
        entry = proof.owner_at(step)
        own = entry >= 0 and proof.cells[entry] == cell and step < first_child.get(entry, NEVER)
        if own and step <= proof.steps[proof.turns_of[entry][0] + 1]:
            steps[entry] = step
    return steps


def find_marks(proof: Proof, histories: list[History], may_unmark: bool) -> list[Mark]:
    """The table or set that gains cells in the order in which they are visited, or else added."""
    tables = [writes for _, writes in proof.run.tables.writes.values()]
    of_cells = [writes for writes in tables if _holds_cells(writes)]
    first, views = proof.steps[0], _views(proof)
    options = chain(
        (_table_marks(v, w, first) for w in tables if not _holds_cells(w) for v in views),
        (
            _membership_marks(history, cells)
            for history in histories
            if history.values and history not in proof.search.pool.sources
            if history.shape == "set" or _is_asked(history, proof.run)
            for cells in _in_any_view(proof, history.values)
        ),
        (_table_marks(view, writes, first) for writes in of_cells for view in views),
    )
    orders = [_first_times(proof, cells) for cells in (proof.visited_cells, proof.cells)]
    for marks in options:
        in_time = marks and marks[0][0] < proof.steps[1]
        fits = in_time and (may_unmark or all(on for _, _, on in marks))
        if fits and _keeps_up(_first_times(proof, [cell for _, cell, _ in marks]), orders):
            return marks
    return []


def _is_asked(history: History, run: Recorder) -> bool:
    """A list marks nothing unless the code asks whether a cell is `in` it."""
    names = {name.rpartition(".")[2] for name in (history.label, *history.aliases)}
    for code in {code for code, _ in run.places}:
        for before, test in pairwise(dis.get_instructions(code)):
            loaded = before.argval[-1:] if isinstance(before.argval, tuple) else [before.argval]
            if test.opname == "CONTAINS_OP" and any(name in loaded for name in names):
                return True
    return False


def find_arrows(proof: Proof) -> list[Arrow]:
    """The writes to the table that keeps, for a cell, the cell from which the search came to it."""
    cells = proof.cells
    edges = {(cells[n], cells[parent]) for n, parent in enumerate(proof.parents) if parent >= 0}
    for table, writes in proof.run.tables.writes.values():
        if not _holds_cells(writes):
            continue
        steps, keys = [write[0] for write in writes], [write[1] for write in writes]
        values = [new if is_cell(new) and new[0] >= 0 else key for _, key, _, new in writes]
        for view in _views(proof) if _is_all_written(table, keys, values) else ():
            arrows = list(zip(steps, view.of(keys), view.of(values), strict=True))
            odd = [arrow for arrow in arrows if arrow[1:] not in edges]
            if all(before in (cell, cells[proof.owner_at(step)]) for step, cell, before in odd):
                return arrows
    return []


def _holds_cells(writes: list[Write]) -> bool:
    return is_cell(writes[-1][3]) or is_cell(writes[len(writes) // 2][3])


def _is_all_written(table: Any, keys: list[Cell], values: list[Cell]) -> bool:
    """False if the table was also changed in ways that are not followed, such as `update`."""
    if not isinstance(table, dict):
        return True
    written = dict(zip(keys, values, strict=True))
    held = {k: v for k, v in dict.items(table) if isinstance(k, tuple) and isinstance(v, tuple)}
    keys = [key for key in written.keys() | held.keys() if written.get(key) != held.get(key)]
    return all(written.get(k, k) == k and held.get(k, k) in (k, (-1, -1)) for k in keys)


def _views(proof: Proof) -> list[View]:
    view = proof.search.view
    return list(dict.fromkeys([View(view.ring, view.swapped), View(view.ring)]))


def _in_any_view(proof: Proof, values: list[Any]) -> Iterator[list[Cell]]:
    locator = Locator(proof.maze, 0)
    for view in dict.fromkeys([proof.search.view, *_views(proof), View()]):
        yield from locator.readings(values, view)


def _first_times(proof: Proof, cells: list[Cell]) -> list[Cell]:
    return [cell for cell in dict.fromkeys(cells) if cell not in proof.ends]


def _table_marks(view: View, writes: list[Write], began: int) -> list[Mark]:
    """A cell is marked while it holds something other than what it held at first."""
    blank: dict[Cell, Any] = {}
    marked: set[Cell] = set()
    marks = []
    early = [write for write in writes if write[0] < began]
    filling_in = len({cell for _, cell, _, _ in early}) > 1
    writes = writes[len(early) if filling_in else 0 :]
    for (step, _, old, new), cell in zip(writes, view.of([w[1] for w in writes]), strict=True):
        now = new is not False and new != math.inf and new != blank.setdefault(cell, old)
        if now != (cell in marked):
            (marked.add if now else marked.remove)(cell)
            marks.append((step, cell, now))
    return marks


def _membership_marks(history: History, cells: list[Cell]) -> list[Mark]:
    came = [(step, cell, True) for step, cell in zip(history.born, cells, strict=True)]
    went = [(step, cell, False) for step, cell in zip(history.died, cells, strict=True)]
    went = sorted(mark for mark in went if mark[0] < NEVER)
    if history.shape == "set" and len(came) > 2 and history.born[0] == history.born[-1]:
        return [(step, cell, True) for step, cell, _ in went]  # a set of the cells not yet visited
    return sorted(came + went, key=itemgetter(0))
