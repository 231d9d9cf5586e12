"""What the program's collections and tables hold, as the recorder comes across them."""

import queue
from array import array
from collections import Counter, deque
from typing import Any

import numpy as np

from ..maze import Cell, Maze
from ..running.paths import is_cell
from .values import UNSEEN, built_in, freeze, item_of
from .watchers import MAX_ENTRIES, History, Holders, Watcher

MAX_ALIKE = 4  # collections under one name, or copies of the grid, that are followed
SCANS_A_STEP = 25  # entries that a watcher may read, so that recording stays linear
QUEUES = {queue.Queue: "popleft", queue.LifoQueue: "pop", queue.PriorityQueue: "heappop"}
Write = tuple[int, Cell, Any, Any]  # step, cell, old value, new value


class Collections:
    """The history of each list, deque, set and queue. A history follows its variable."""

    def __init__(self, cells: int) -> None:
        self.histories: list[History] = []
        self.by_object: dict[int, list[Watcher]] = {}
        self.by_name: dict[tuple[str, int], Watcher] = {}
        self.holders: Holders = {}
        self._made: Counter[str] = Counter()
        self._allowance = 2000 + 4 * cells

    def assign(self, step: int, label: str, scope: int, live: Any, per_call: bool = False) -> None:
        """A variable has a new value. `per_call` says that outer calls have their own."""
        live = vars(live).get("queue") if type(live) in QUEUES else live
        self.also_called(label, live)
        watcher = self.by_name.get((label, scope))
        if watcher is None:
            if watcher := self._watch(step, label, live):
                self.by_name[label, scope] = watcher
        elif watcher.history.sound and watcher.live is not live:
            self._let_go(watcher)
            watcher.live = [] if live is None else live
            watcher.history.sound = not per_call and _can_watch(watcher.live)
            if watcher.history.sound:
                self.by_object.setdefault(id(watcher.live), []).append(watcher)
                self._sync(watcher, step, "=", None)

    def touch(self, step: int, label: str, live: Any, how: str, key: Any) -> None:
        """A line may have changed this object. `how` is as in a Probe."""
        if type(live) in QUEUES:
            take = QUEUES[type(live)]
            put = "heappush" if take == "heappop" else "append"
            live, how = vars(live).get("queue"), take if how.startswith("get") else put
        if self.holders:
            self.edit(step, live)
        if watchers := self.by_object.get(id(live)):
            for watcher in watchers[:]:
                if not watcher.changed_an_end(step, how, key):
                    self._sync(watcher, step, how, key)
        elif new := self._watch(step, label, live):  # a global, say
            self.by_name.setdefault((label, 0), new)
            new.history.methods.add(how)

    def also_called(self, name: str, live: Any) -> bool:
        """Is this value a collection that is followed already? If so it has a further name."""
        for watcher in (watchers := self.by_object.get(id(live), [])):
            watcher.history.aliases.add(name)
        return bool(watchers)

    def peek(self, step: int, line: int, live: Any, index: Any) -> bool:
        """Log that a line reads an entry where it lies, unless this is no list of entries."""
        watchers = self.by_object.get(id(live), []) if type(index) is int else []
        for watcher in watchers:
            entry = watcher.entries[index]
            peeks = watcher.history.peeks.setdefault(line, [])
            if entry != (peeks[-1][1] if peeks else None):
                peeks.append((step, entry))
        return bool(watchers)

    def guess(self, step: int, label: str, live: Any) -> None:
        """With no source to say what a line did, go by how the size has changed."""
        live = vars(live).get("queue") if type(live) in QUEUES else live
        for watcher in self.by_object.get(id(live), [])[:1]:
            if growth := len(live) - watcher.size:
                at_the_back = watcher.items and (not live or live[0] is watcher.items[0])
                how = "extend" if growth > 0 else "pop" if at_the_back and live else "popleft"
                self.touch(step, label, live, how, None)

    def edit(self, step: int, item: Any) -> None:
        """An object that may be an entry has been changed in place."""
        for history, entry in self.holders.get(id(item), {}).items():
            history.edits.append((step, entry, freeze(item)))

    def finish(self, step: int, cut_off: bool) -> list[History]:
        """The histories that can be trusted."""
        for watcher in [watcher for each in self.by_object.values() for watcher in each]:
            if cut_off and _can_watch(watcher.live):  # the last line was never looked at
                watcher.sync(step, "=")
            watcher.history.sound = watcher.matches()
        return [history for history in self.histories if history.sound]

    def _watch(self, step: int, label: str, live: Any) -> Watcher | None:
        if not _can_watch(live) or self._made[label] >= MAX_ALIKE:
            return None
        self._made[label] += 1
        self.histories.append(History(label, step))
        watcher = Watcher(step, live, self.histories[-1], self.holders)
        self.by_object.setdefault(id(live), []).append(watcher)
        return watcher

    def _sync(self, watcher: Watcher, step: int, how: str, key: Any) -> None:
        spent = watcher.scanned + 10 * len(watcher.history.born)
        if len(watcher.live) > MAX_ENTRIES or spent > SCANS_A_STEP * (step + self._allowance):
            watcher.history.sound = False
            self._let_go(watcher)
        else:
            watcher.sync(step, how, key)

    def _let_go(self, watcher: Watcher) -> None:
        others = self.by_object[id(watcher.live)]
        others.remove(watcher)
        if not others:
            del self.by_object[id(watcher.live)]


class Tables:
    """Which cells of the grid the lines name, and what is written under a cell in any table."""

    def __init__(self, maze: Maze, wall: Any) -> None:
        self.maze, self.wall = maze, wall
        self.reads = array("i")  # triples: a step, a row and a column, 0-based
        self.writes: dict[int, tuple[Any, list[Write]]] = {}
        self.grid: Any = None  # the latest one read
        self.ring = 0
        self.rings = {0}  # round any table
        self._copies: dict[int, tuple[Any, int]] = {}

    def read(self, step: int, table: Any, cell: Any) -> bool:
        """Log a read, unless this is not a cell of the grid or of a copy of it."""
        if table is not self.grid:
            if (ring := self.ring_of(table)) < 0:
                return False
            if id(table) not in self._copies and len(self._copies) < MAX_ALIKE:
                self._copies[id(table)] = table, self._has_the_walls(table, ring)
            if not self._copies.get(id(table), (None, False))[1]:
                return False
            self.grid, self.ring = table, ring
        if not (is_cell(cell) or is_cell(cell := freeze(cell))):
            return False
        self.reads.fromlist([step, cell[0] - self.ring, cell[1] - self.ring])
        return True

    def ring_of(self, value: Any) -> int:
        """How much larger than the maze this value is on each side, or -1 if it is no grid."""
        if type(value) not in (list, tuple, np.ndarray) or not getattr(value, "ndim", 1):
            return -1
        if not len(value) or type(value[0]) not in (list, tuple, np.ndarray, str):
            return -1
        extra = len(value) - self.maze.grid.shape[0]
        even = extra == len(value[0]) - self.maze.grid.shape[1] and extra % 2 == 0
        if even:
            self.rings.add(extra // 2)
        return extra // 2 if even else -1

    def notice(self, value: Any) -> bool:
        """Is this a table, rather than a collection of entries?"""
        return self.ring_of(value) >= 0 and len(value) > 1 and len(value[0]) > 0

    @property
    def shares_rows(self) -> bool:
        """Was a cell written to in a table made as [[False] * cols] * rows is?"""
        tables = (table for table, _ in self.writes.values() if type(table) is list)
        return any(len(table) > 1 and table[0] is table[1] for table in tables)

    def _has_the_walls(self, table: Any, ring: int) -> bool:
        rows = table.tolist() if type(table) is np.ndarray else table
        kinds = {type(value) for row in rows if built_in(type(row)) for value in row}
        if not kinds <= {int, str}:
            return False
        inner = (row[ring : len(row) - ring] for row in rows[ring : len(rows) - ring])
        walls = bytes([value in (self.wall, "#") for row in inner for value in row])
        return walls == self.maze.grid.tobytes()


def look_up(table: Any, cell: Cell, how: str) -> Any:
    """What a table holds for a cell, or UNSEEN for nothing."""
    try:
        if type(table) is list and type(row := table[cell[0]]) is list:
            value = row[cell[1]]
        elif how == "[]" and isinstance(table, dict):
            value = dict.get(table, cell, UNSEEN)
        else:
            value = item_of(item_of(table, cell[0]), cell[1])
    except LookupError:
        return UNSEEN
    return value if value is UNSEEN or type(value) is int or is_cell(value) else freeze(value, 1)


def _can_watch(live: Any) -> bool:
    return built_in(type(live)) in (list, deque, set) and len(live) <= MAX_ENTRIES
