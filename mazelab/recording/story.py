"""Retell a run as events, a search tree and the colour of each cell."""

from enum import IntEnum
from operator import itemgetter
from typing import Any

from ..maze import Cell, Maze, Path
from .locating import Located
from .roles import Roles
from .watchers import NEVER


class State(IntEnum):
    OPEN = 0
    WALL = 1
    WAITING = 2
    VISITED = 3
    DEAD_END = 4


class Event(IntEnum):
    BEGIN = 0
    VISIT = 1
    FOUND = 2
    PUSH = 3
    SKIP = 4
    DEAD_END = 5
    BACK_UP = 6
    UNMARK = 7
    END = 8
    # These are told when stepping by line, but stepping by event does not stop for them.
    MARK = 9
    REFUSE = 10
    RETURN = 11


EVENT_COLUMNS = "step", "kind", "row", "col", "node", "visits", "size", "peak", "found"
NODE_COLUMNS = "row", "col", "parent", "depth", "born", "visited"
PAINT_COLUMNS = "step", "index", "state"
_ROW, _COL, _PARENT, _DEPTH, _BORN, _VISITED = range(6)


def sentences(frontiers: list[Located]) -> dict[Event, str]:
    """What to say of each event. {cell} is its cell; {here} and {depth} are the current cell's."""
    kind, name = (frontiers[0].kind, frontiers[0].history.label) if frontiers else ("", "")
    name = f"its {kind}" if len(frontiers) > 1 else name
    name = f"the {name}" if name in ("stack", "queue", "frontier", "heap") else name
    name = name.replace("{", "(").replace("}", ")")
    take = {
        "stack": f"Pop {{cell}} from the top of {name}",
        "queue": f"Take {{cell}} from the front of {name}",
        "priority queue": f"Take {{cell}} out of {name}",
    }.get(kind, "Step to {cell}")
    if frontiers and frontiers[0].looked_at:
        take = f"Look at {{cell}}, the next in {name},"
    put = {
        "stack": f"Push {{cell}} onto {name}.",
        "queue": f"Add {{cell}} to the back of {name}.",
    }.get(kind, f"Add {{cell}} to {name}.")
    return {
        Event.BEGIN: "Ready to search from {cell}.",
        Event.VISIT: f"{take} and visit it" + (": distance {depth}." if kind == "queue" else "."),
        Event.FOUND: f"{take.rstrip(',')}. It is the goal!",
        Event.PUSH: put,
        Event.SKIP: f"{take.rstrip(',')}, but pass over it: it is visited already, or not open.",
        Event.DEAD_END: "{cell} is a dead end: the search goes nowhere new from it.",
        Event.BACK_UP: "Back up to {here}.",
        Event.UNMARK: "Unmark {cell}, so that another path may use it.",
        Event.MARK: "Mark {cell}.",
        Event.REFUSE: "Try {cell}, but it is visited already, or not open.",
        Event.RETURN: "Return from {cell}, which is on the path.",
    }


class Story:
    """Cells are in the coordinates that the code used. Rows of each table are in step order."""

    def __init__(self, maze: Maze, roles: Roles, path: Path | None, length: int) -> None:
        self.events: list[int] = []  # row after row, as are the paints
        self.nodes: list[list[int]] = []
        self.paints: list[int] = []
        ring = self._ring = roles.ring
        self._grid = maze.grid.tobytes()
        self._rows, self._cols = maze.grid.shape
        self._goal = maze.goal[0] + ring, maze.goal[1] + ring
        self._on_path = {(row + ring, col + ring) for row, col in path or ()}
        self._depth_first = all(found.kind == "stack" for found in roles.frontiers)
        self._marks_are_visits = not roles.frontiers and not roles.nesting
        self._node_of: dict[Any, int] = {}
        self._seen: set[Cell] = set()
        self._marked: set[Cell] = set()
        self._current = self._childless = -1
        self._visits = self._size = self._peak = self._found = 0

        actions = [action for action in self._actions(roles) if action[0] < length]
        actions.sort(key=itemgetter(0, 1))
        self._last_entry = max((a[0] for a in actions if a[2] == self._enter), default=0)
        start = maze.start[0] + ring, maze.start[1] + ring
        self._tell(0, Event.BEGIN, start)
        for index, (step, _, act, cell, entry) in enumerate(actions, 1):
            act(step, cell, entry, actions[index][2] if index < len(actions) else None)
        self._tell(length, Event.END, start)

    def _actions(self, roles: Roles) -> list[tuple[int, int, Any, Cell, Any]]:
        actions: list[tuple[int, int, Any, Cell, Any]] = []
        sources = [(found, self._push, self._take) for found in roles.frontiers]
        if roles.nesting:
            sources.append((roles.nesting, self._enter, self._leave))
        for number, ((history, cells, _, looked_at), come, go) in enumerate(sources):
            for entry, (born, died, cell) in enumerate(
                zip(history.born, looked_at or history.died, cells, strict=True)
            ):
                key = entry * len(sources) + number
                actions += (
                    (born, 2, come, cell, key),
                    (died, 1 if died > born else 3, go, cell, key),
                )
        mark, unmark = self._mark, self._unmark
        return actions + [
            (step, 2 if on else 0, mark if on else unmark, cell, None)
            for step, cell, on in roles.marks
        ]

    def _push(self, step: int, cell: Cell, entry: int, following: Any) -> None:
        again = self._current >= 0 and self._cell(self._current) == cell  # to come back to later
        self._node_of[entry] = self._current if again else self._grow(step, cell)
        self._childless = -1
        self._resize(+1)
        if cell not in self._seen:
            self._paint(step, cell, State.WAITING)
        self._tell(step, Event.PUSH, cell)

    def _take(self, step: int, cell: Cell, entry: int, following: Any) -> None:
        self._note_dead_end(max(step - 1, self.events[-len(EVENT_COLUMNS)]))
        self._resize(-1)
        node = self._node_of.pop(entry)
        resumed = self.nodes[node][_VISITED] != NEVER
        if not (resumed or following == self._push or self._is_new(cell)):
            return self._tell(step, Event.SKIP, cell)
        fork = node if resumed else self.nodes[node][_PARENT]
        if self._depth_first and self._current not in (fork, -1):
            while self._current not in (fork, -1):
                self._paint(step, self._cell(self._current), State.DEAD_END)
                self._current = self.nodes[self._current][_PARENT]
            if self._current >= 0:
                self._tell(step, Event.BACK_UP, cell)
        return None if resumed else self._visit(step, cell, node)

    def _enter(self, step: int, cell: Cell, entry: int, following: Any) -> None:
        if following in (self._enter, self._mark) or self._is_new(cell):
            self._resize(+1)
            self._node_of[entry] = self._grow(step, cell)
            self._visit(step, cell, self._node_of[entry])
        else:
            self._tell(step, Event.REFUSE, cell)

    def _leave(self, step: int, cell: Cell, entry: int, following: Any) -> None:
        if entry not in self._node_of:
            return
        if cell in self._on_path and step >= self._last_entry:
            self._resize(-1)
            self._tell(step, Event.RETURN, cell)
            return
        self._note_dead_end(step)
        self._resize(-1)
        self._current = self.nodes[self._node_of.pop(entry)][_PARENT]
        if cell not in self._marked:
            self._seen.discard(cell)
        self._paint(step, cell, State.DEAD_END if cell in self._marked else State.OPEN)
        if self._current >= 0:
            self._tell(step, Event.BACK_UP, cell)

    def _mark(self, step: int, cell: Cell, entry: None, following: Any) -> None:
        self._marked.add(cell)
        if self._marks_are_visits:
            self._current = -1
            return self._visit(step, cell, self._grow(step, cell))
        return self._tell(step, Event.MARK, cell)

    def _unmark(self, step: int, cell: Cell, entry: None, following: Any) -> None:
        self._note_dead_end(step)
        self._marked.discard(cell)
        self._seen.discard(cell)
        self._paint(step, cell, State.OPEN)
        self._tell(step, Event.UNMARK, cell)

    def _grow(self, step: int, cell: Cell) -> int:
        depth = self.nodes[self._current][_DEPTH] + 1 if self._current >= 0 else 0
        self.nodes.append([*cell, self._current, depth, step, NEVER])
        return len(self.nodes) - 1

    def _visit(self, step: int, cell: Cell, node: int) -> None:
        self.nodes[node][_VISITED] = step
        self._current = node
        self._childless = node if cell != self._goal else -1
        self._seen.add(cell)
        self._visits += 1
        # A second search that sets out from the goal has not found it.
        found = cell == self._goal and (
            self._visits == 1 or self._marks_are_visits or self.nodes[node][_DEPTH] > 0
        )
        self._found += found
        self._paint(step, cell, State.VISITED)
        self._tell(step, Event.FOUND if found else Event.VISIT, cell)

    def _note_dead_end(self, step: int) -> None:
        if self._depth_first and self._childless == self._current >= 0:
            self._paint(step, self._cell(self._current), State.DEAD_END)
            self._tell(step, Event.DEAD_END, self._cell(self._current))
        self._childless = -1

    def _resize(self, change: int) -> None:
        self._size += change
        if self._size > self._peak:
            self._peak = self._size

    def _cell(self, node: int) -> Cell:
        return self.nodes[node][_ROW], self.nodes[node][_COL]

    def _index(self, cell: Cell) -> int | None:
        """Where an open cell is in the flattened grid."""
        row, col = cell[0] - self._ring, cell[1] - self._ring
        inside = 0 <= row < self._rows and 0 <= col < self._cols
        return row * self._cols + col if inside and not self._grid[row * self._cols + col] else None

    def _is_new(self, cell: Cell) -> bool:
        return cell not in self._seen and self._index(cell) is not None

    def _paint(self, step: int, cell: Cell, state: State) -> None:
        if (index := self._index(cell)) is not None:
            self.paints += step, index, state

    def _tell(self, step: int, event: Event, cell: Cell) -> None:
        self.events += step, event, cell[0], cell[1], self._current
        self.events += self._visits, self._size, self._peak, self._found
