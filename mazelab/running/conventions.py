"""One way in which code may want to be called, and how to call it so."""

import copy
import dis
import io
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..maze import FOUR, Cell, Grid, Maze, Moves
from .reading import Code

MAX_PRINTED = 5_000_000
FORMS: dict[str, Callable[[list[list[Any]]], Any]] = {
    "lists": lambda rows: rows,
    "array": np.array,
    "strings": lambda rows: ["".join(row) for row in rows],
    "text": lambda rows: "\n".join(map("".join, rows)),
}
_MISSING = object()


class Shared(NamedTuple):
    """A global that has to follow the maze, or to begin afresh."""

    name: str
    role: str
    extra: Any = 0  # what to add to a size, what a table is filled with, or the value to begin with


class Remains(NamedTuple):
    """Everywhere that a run may have left its answer."""

    returned: Any
    printed: str
    changed: dict[str, Any]  # the maze, and the lists and tables that it was given, by name


@dataclass(frozen=True)
class Convention:
    takes: tuple[str, ...]  # what each parameter is given: see `_values`
    shared: tuple[Shared, ...] = ()
    open: Any = 0
    wall: Any = 1
    form: str = "lists"
    ring: int = 0
    swapped: bool = False  # cells are (x, y): the column comes first
    start_mark: Any = None  # the value that shows an end in the maze itself
    goal_mark: Any = None
    point: Any = tuple  # the type of a cell: tuple, list, or a class made from two numbers
    size: Cell | None = None  # the only one that it can take
    moves: Moves = field(default=FOUR)

    @cached_property
    def roles(self) -> set[str]:
        return {*self.takes, *(shared.role for shared in self.shared)}

    def is_told(self, end: str) -> bool:
        """Can the start, or the goal, be anywhere? If not, it is in its corner."""
        return end in self.roles or f"{end} 0" in self.roles or self.mark_of(end) is not None

    def mark_of(self, end: str) -> Any:
        return self.start_mark if end == "start" else self.goal_mark

    def run(self, code: Code, grid: Grid, start: Cell, goal: Cell, moves: Moves) -> Remains:
        values = self._values(grid, start, goal, moves)
        rows, cols = values["rows"], values["cols"]

        def value_of(role: str, extra: Any) -> Any:
            if role == "table":
                return _table(extra, rows, cols)
            if role == "fresh":
                return copy.deepcopy(extra)
            return values[role] + extra if role in ("rows", "cols") else values[role]

        given = {
            parameter.name: value_of(*_as_argument(role, parameter))
            for role, parameter in zip(self.takes, code.parameters, strict=True)
        }
        arguments = [given[parameter.name] for parameter in code.parameters]
        shared = {name: value_of(role, extra) for name, role, extra in self.shared}
        with _lent(code, shared), redirect_stdout(_Copier()) as output:
            returned, attributes = code.call(arguments)
            returned = list(returned) if isinstance(returned, Iterator) else returned
            roles = [*zip(given, self.takes, strict=True), *(each[:2] for each in self.shared)]
            now = given | {name: code.outer.get(name) for name in shared}
            changed = {n: now[n] for n, role in roles if role == "maze" or role not in values}
        return Remains(returned, output.getvalue(), changed | attributes)

    def _values(self, grid: Grid, start: Cell, goal: Cell, moves: Moves) -> dict[str, Any]:
        ring, symbols = self.ring, (self.open, self.wall)
        side = [self.wall] * ring
        rows = [side + [symbols[value] for value in row] + side for row in grid]
        top, bottom = ([[self.wall] * len(rows[0]) for _ in side] for _ in range(2))
        rows = top + rows + bottom
        values: dict[str, Any] = {"rows": len(rows), "cols": len(rows[0])}
        for end, (row, col) in [("start", start), ("goal", goal)]:
            if (mark := self.mark_of(end)) is not None:
                rows[row + ring][col + ring] = mark
            pair = (col + ring, row + ring) if self.swapped else (row + ring, col + ring)
            values[f"{end} 0"], values[f"{end} 1"] = pair
            if end in self.roles:
                values[end] = self.point(pair) if self.point in (tuple, list) else self.point(*pair)
        steps = [move[::-1] if self.swapped else move for move in moves]
        return values | {"maze": FORMS[self.form](rows), "moves": steps}


def remains_of(code: Code, convention: Convention, maze: Maze) -> Remains:
    try:
        return convention.run(code, *maze.arguments())
    except Exception as error:
        if not _is_on_purpose(error, code):
            raise
    return Remains(None, "", {})


def _is_on_purpose(error: BaseException, code: Code) -> bool:
    """Some code says "no path" with its own `raise`."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if not last or last.tb_frame.f_code not in code.codes or isinstance(error, AssertionError):
        return False
    return dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"


def _as_argument(role: str, parameter: Any) -> tuple[str, Any]:
    starts: dict[str, Any] = {"list": [], "set": set(), "dict": {}, "zero": 0, "text": ""}
    if role in starts or role == "default":
        return "fresh", starts.get(role, parameter.default)
    return role, [[0]] if role == "table" else 0


def _table(model: Any, rows: int, cols: int) -> Any:
    """A blank table like the model, as large as the maze."""
    held = Counter(value for row in model for value in row)
    # An earlier run may have filled most of it in.
    blanks = [value for value in held if value is None or value in (0, -1) or _is_huge(value)]
    blank = min(blanks, key=lambda value: value == 0, default=held.most_common(1)[0][0])
    if len(model) > 30:  # made "large enough" for any maze, perhaps with room for a ring
        rows, cols = rows + 2, cols + 2
    table = [[blank] * cols for _ in range(rows)]
    return np.array(table, model.dtype) if isinstance(model, np.ndarray) else table


def _is_huge(value: Any) -> bool:
    return isinstance(value, int | float) and value >= 999


@contextmanager
def _lent(code: Code, values: dict[str, Any]) -> Iterator[None]:
    """Give these values to the code's globals, and afterwards put back all that it could change."""
    before = {name: code.outer.get(name, _MISSING) for name in code.globals}
    code.outer.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is _MISSING:
                code.outer.pop(name, None)
            else:
                code.outer[name] = value


class _Copier(io.StringIO):
    """Keeps what is printed, and passes it on."""

    def __init__(self) -> None:
        super().__init__()
        self.screen = sys.stdout

    def write(self, text: str) -> int:
        self.screen.write(text)
        return super().write(text) if self.tell() < MAX_PRINTED else len(text)
