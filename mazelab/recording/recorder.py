"""Log which line ran at each step and what it changed. Nothing here knows about searching."""

import dis
import inspect
import linecache
from array import array
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from ..maze import WALL, Maze, Solver
from ..running.guard import Guard, Hook
from ..running.paths import is_cell
from ..running.reading import nested
from .effects import Effects, Probe, effects_by_line
from .holdings import QUEUES, Collections, Tables, look_up
from .values import UNSEEN, built_in, freeze, item_of
from .watchers import History

Log = tuple[str, "array[int]", list[Any]]  # a variable's name, steps and values
Pending = tuple[str, Any, Any, Any, str]  # a table's name, the table, a key, its old value, how
PAUSES = dis.opmap["YIELD_VALUE"], dis.opmap["RESUME"]  # where a generator is when it yields
NOWHERE = -(2**20), -(2**20)
NOTHING = Effects()
NO_CELL = object()


@dataclass(slots=True)
class Line:
    number: int  # in Recorder.places
    variables: list[Log] | None  # None if there is no source to say which
    touches: list[Probe]
    writes: list[Probe]
    reads: list[Probe]
    body: frozenset[int] | None
    changes: bool


class Function:
    """The variables and calls of one function."""

    def __init__(self, code: CodeType) -> None:
        self.code = code
        self.effects = effects_by_line("".join(linecache.getlines(code.co_filename)))
        self.variables: dict[str, tuple[array[int], list[Any]]] = {}
        self.calls = History(code.co_name, shape="calls")
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        self.parameters = [self.variable(name) for name in names]
        self.running = 0
        self.recursive = any(code.co_name in c.co_names + c.co_freevars for c in nested(code))
        self.yields = code.co_flags & inspect.CO_GENERATOR
        self.lines: Lines
        self.lines_by_caller: dict[int, Lines] = {}

    @property
    def own_effects(self) -> list[Effects]:
        """Of all its lines, whether they ran or not."""
        lines = {line for _, _, line in self.code.co_lines()}
        return [self.effects[line] for line in lines if line in self.effects]

    def variable(self, name: str) -> Log:
        return name, *self.variables.setdefault(name, (array("i"), []))


class Lines(dict[int | None, Line]):
    """A function's lines, as called from one place.

    So a helper that tests the current cell is told apart from the same one testing a neighbour.
    """

    def __init__(self, function: Function, places: list[tuple[CodeType, int]]) -> None:
        self.function, self.places = function, places

    def __missing__(self, lineno: int | None) -> Line:
        function = self.function
        self.places.append((function.code, lineno or function.code.co_firstlineno))
        does = function.effects.get(lineno or 0, NOTHING)
        variables = [*map(function.variable, does.names)] if function.effects else None
        changes = variables != [] or bool(does.touches or does.writes)
        probes = does.touches, does.writes, does.reads
        line = Line(len(self.places) - 1, variables, *probes, frozenset(does.body) or None, changes)
        return self.setdefault(lineno, line)


class Call:
    """Follows one frame. A line's effects are read when the next event shows that it is done."""

    __slots__ = (
        "recorder", "function", "lines", "outer", "caller", "first_step", "entry", "line", "before",
    )  # fmt: skip

    def __init__(self, recorder: "Recorder", function: Function, frame: FrameType) -> None:
        self.recorder, self.function = recorder, function
        if function.running:
            function.recursive = True
        else:
            site = recorder.innermost.line.number if recorder.innermost else -1
            if site not in function.lines_by_caller:
                function.lines_by_caller[site] = Lines(function, recorder.places)
            function.lines = function.lines_by_caller[site]
        self.lines, self.outer = function.lines, frame.f_globals
        self.first_step = step = len(recorder.lines)
        self.line: Line = self.lines[frame.f_lineno]
        self.before: list[Pending] = []
        self.begin()
        self.take_over()
        local, arguments = frame.f_locals, []
        for name, steps, values in function.parameters:
            value = local[name]
            if type(value) is not int and not is_cell(value):
                known = value is recorder.table or recorder.collections.also_called(name, value)
                value = UNSEEN if known else recorder.notice(step, function, name, value)
            steps.append(step)
            values.append(value)
            arguments.append(value)
        self.entry = function.calls.add(step, tuple(arguments))

    def begin(self) -> None:
        """The call starts, or its generator carries on."""
        self.function.running += 1
        self.caller: Call | None = self.recorder.innermost
        self.recorder.innermost = self

    def take_over(self) -> None:
        """Add a step for control entering this frame, or coming back to it."""
        recorder = self.recorder
        recorder.active = self
        recorder.switches.extend((len(recorder.lines), self.first_step))
        recorder.lines.append(self.line.number)

    def on_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """Called for every line, so the usual case is kept free of further calls."""
        recorder = self.recorder
        line, number, local = self.line, frame.f_lineno, None
        lines = recorder.lines
        if event != "line":
            if self._leaves_the_line_unfinished(frame, event, arg):
                return
            number = -1 if event == "return" else number
        elif recorder.active is not self:
            self.take_over()

        # A `for` line assigns nothing when it finds that the loop is over.
        if line.changes and (line.body is None or number in line.body):
            local, step = frame.f_locals, len(lines) - 1
            if line.touches:
                recorder.touch(step, line.touches, local, self.outer)
            assigned = line.variables
            if assigned is None:  # with no source to read, look at every variable
                assigned = [*map(self.function.variable, local)]
                for name in local:
                    recorder.collections.guess(step, name, local[name])
            for name, steps, values in assigned:
                try:
                    value = local[name]
                except KeyError:
                    value = self.outer.get(name, UNSEEN)
                if type(value) is not int and not is_cell(value):
                    value = recorder.notice(step, self.function, name, value)
                steps.append(step)
                values.append(value)
            if line.writes:
                recorder.write(step, self.before)

        if number == -1:
            self._end()
            self.function.calls.died[self.entry] = len(lines) - 1
            return
        recorder.steps = count = recorder.steps + 1
        if count > recorder.take_stock_after:
            recorder.take_stock(frame)
        self.line = line = self.lines[number]
        lines.append(line.number)
        if line.reads:
            line.reads = recorder.read(line.reads, local or frame.f_locals, self.outer)
        if line.writes:
            self.before = _before_writing(line.writes, local or frame.f_locals, self.outer)

    def _leaves_the_line_unfinished(self, frame: FrameType, event: str, arg: Any) -> bool:
        """As an exception does, or a generator that yields and will carry on."""
        recorder = self.recorder
        if recorder.error:
            recorder.on_event(frame, event, arg)
            return True
        may_pause = self.function.yields and event == "return"
        if may_pause and frame.f_code.co_code[frame.f_lasti] in PAUSES:
            self._end()
            return True
        if recorder.active is not self:
            self.take_over()
        if event == "exception" and arg[1] is not recorder.raised[0]:
            recorder.raised = arg[1], len(recorder.lines)
        return event == "exception"

    def _end(self) -> None:
        self.recorder.depth -= 1
        self.function.running -= 1
        self.recorder.innermost, self.caller = self.caller, None


class Recorder(Guard):
    def __init__(
        self, solver: Solver, maze: Maze, max_steps: int, max_seconds: float | None, has_goal: bool
    ) -> None:
        super().__init__(solver, maze, max_steps, max_seconds)
        self.goal = maze.goal if has_goal else NOWHERE
        self.lines = array("i")  # for each step, an index into `places`
        self.places: list[tuple[CodeType, int]] = []
        self.switches = array("i")  # pairs: a step, and the first step of the frame it is in
        self.functions: dict[int, Function] = {}
        self.collections = Collections(maze.grid.size)
        self.tables = Tables(maze, getattr(solver, "wall", WALL))
        self.ring = 0  # round the grid that the first function was given
        self.active: Call | None = None  # that the latest step was in
        self.innermost: Call | None = None
        self.raised: tuple[BaseException | None, int] = (None, 0)
        self.table: Any = UNSEEN  # the latest one, since a helper gets the same grid at every call

    @property
    def length(self) -> int:
        """The number of steps, not counting those that only carried an error outwards."""
        error, step = self.raised
        return step if self.error and self.error is error else len(self.lines)

    @property
    def has_source(self) -> bool:
        return all(function.effects for function in self.functions.values())

    def now(self) -> int:
        return len(self.lines) - 1

    def effects_at(self, step: int) -> Effects:
        code, line = self.places[self.lines[step]]
        return self.functions[id(code)].effects.get(line, NOTHING)

    def follow(self, frame: FrameType) -> Hook:
        code = frame.f_code
        if self.error:
            return self.on_event
        if code.co_name[0] == "<" and self.lines:
            return self._on_inner_event
        call = frame.f_trace and getattr(frame.f_trace, "__self__", None)
        if isinstance(call, Call):
            self.steps += 1  # or a deep chain of `yield from` would run on uncounted
            call.begin()
            return call.on_event
        if id(code) not in self.functions:
            linecache.lazycache(code.co_filename, frame.f_globals)
            if not self.functions:  # @padded has already made the solver's grid larger
                self.ring = max([0, *map(self.tables.ring_of, frame.f_locals.values())])
            self.functions[id(code)] = Function(code)
        return Call(self, self.functions[id(code)], frame).on_event

    def _on_inner_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """A comprehension or lambda has no steps of its own, but it may read the grid."""
        function = self.innermost and self.innermost.function
        if function and function.code.co_filename == frame.f_code.co_filename and event == "line":
            reads = function.effects.get(frame.f_lineno, NOTHING).reads
            self.read(reads, frame.f_locals if reads else {}, frame.f_globals)
        self.on_event(frame, event, arg)

    def notice(self, step: int, function: Function, name: str, value: Any) -> Any:
        """What to keep of a variable's new value."""
        if value is self.table or value is self.maze.moves:
            return UNSEEN
        code, base = function.code, built_in(type(value))
        own = name in code.co_varnames
        scope = id(code) if own or name in code.co_cellvars else 0
        if name in code.co_freevars:
            scope = next((at for label, at in self.collections.by_name if label == name), 0)
        if (name, scope) not in self.collections.by_name and self.tables.notice(value):
            self.table = value
            return UNSEEN
        if value is None or type(value) in QUEUES or (base and base not in (tuple, str)):
            self.collections.assign(step, name, scope, value, own and function.running > 1)
        return UNSEEN if type(value) in QUEUES else freeze(value, 3 if base is tuple else 2)

    def touch(self, step: int, probes: list[Probe], local: Any, outer: Any) -> None:
        for label, find, how in probes:
            try:
                container, key = find(local, outer)
            except Exception:  # the line took another branch, or is about to fail itself
                continue
            if how != "=":
                self.collections.touch(step, label, container, how, key)
                continue
            self.collections.edit(step, key)  # the object whose attribute is set
            if type(container) is not int and not self.tables.notice(container):
                self.collections.assign(step, label, id(key), container)

    def read(self, probes: list[Probe], local: Any, outer: Any) -> list[Probe]:
        """Log the cells of the grid that a line names. Returns the probes worth trying again."""
        step, tables = len(self.lines) - 1, self.tables
        for probe in probes:
            try:
                table, key = probe.find(local, outer)
                if table is tables.grid and type(key) is tuple:  # the usual case
                    row, col = key
                    if type(row) is type(col) is int:
                        tables.reads.fromlist([step, row - tables.ring, col - tables.ring])
                        continue
                peek = self.collections.peek
                if not (tables.read(step, table, key) or peek(step, self.lines[-1], table, key)):
                    probes = [other for other in probes if other is not probe]
            except Exception:
                continue
        return probes

    def write(self, step: int, before: list[Pending]) -> None:
        for label, table, key, old, how in before:
            if old is NO_CELL:
                self.collections.touch(step, label, table, how, key)
                continue
            log = self.tables.writes.get(id(table))
            log = log or self.tables.writes.setdefault(id(table), (table, []))
            log[1].append((step, key, old, look_up(table, key, how)))
            if how == "[][]" and self.collections.holders:  # as in stack[-1][2] += 1
                with suppress(LookupError):
                    self.collections.edit(step, item_of(table, key[0]))


def _before_writing(probes: list[Probe], local: Any, outer: Any) -> list[Pending]:
    """Each table that a line is about to write to, with the key and the old value."""
    found = []
    for label, find, how in probes:
        try:
            table, key = find(local, outer)
        except Exception:
            continue
        cell = is_cell(key) or is_cell(key := freeze(key))
        found.append((label, table, key, look_up(table, key, how) if cell else NO_CELL, how))
    return found
