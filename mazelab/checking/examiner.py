"""Try a solver on many mazes, part by part, and shrink the failure that matters most."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate
from typing import Any

from ..maze import OPEN, Maze, MazeError, Solver
from ..recording.trace import MAX_STEPS, Trace, record
from ..running.adapted import Adapted
from ..running.guard import Guard, OutOfSteps, OutOfTime, Stopped, describe_error
from ..solvers import bfs
from ..system.progress import progress
from .cases import SMALL, is_corridor, routes_are_few, simpler, size, squared
from .differences import first_difference
from .effort import is_exhaustive, waste_in
from .parts import PARTS, part_of
from .references import TooLarge
from .tasks import AnyPath, Problem, Wrong

# Effort is counted in steps, so that a check is repeatable. The clock is for code that sleeps.
MAX_EFFORT = 12_000_000  # for large mazes with a slow solver, and again for shrinking
WHOLE_EFFORT = 36_000_000
SECONDS_TO_EXAMINE, SECONDS_IN_ALL, SECONDS_A_RUN = 10, 13, 4
PATIENT_STEPS = 300_000
SECONDS_A_RECORDING = 2
FIRST_STEPS = 5_000_000  # until we know what it spends on any maze at all, as on a large table
STEPS_A_TRY = 50  # for each cell and move; a plain search takes 3 to 15
EVIDENCE_STEPS = 40_000


class Fault(Exception):
    """Something wrong other than the answer. The message follows "It"."""


class Waste(Fault):
    """It may be right, but it does far more work than there is any need for."""


@dataclass
class Failure:
    maze: Maze
    part: str
    problem: Problem
    expected: Any
    answer: Any = None
    error: BaseException | None = None


class Examiner:
    """Examines a Python function. A subclass that replaces `run` examines something else."""

    classic = False  # only corner to corner
    one_shape = False  # so no maze is a test of shapes
    first_index = 0  # what the code calls the first row
    answer_form = "cells"

    def __init__(self, solver: Solver, task: AnyPath) -> None:
        self.solver, self.task = solver, task
        self.passed: list[Maze] = []
        self.unfinished: list[Maze] = []  # too large for a method that is right but slow
        self.too_deep: list[Maze] = []  # for Python's own limit on recursion
        self.left_out = 0  # for lack of time
        self.failures: dict[str, Failure] = {}
        self.in_doubt: set[str] = set()  # parts with a failure that may belong to another part
        self.effort = 0
        self.gave_two_answers = False  # different and right, which `return None` never does
        self._first_answer: Any = None
        self._slow, self._most_steps = False, 0
        self._wanted: Collection[str] = PARTS
        self._overhead: int | None = None
        self._began = time.monotonic()

    def can_take(self, maze: Maze) -> bool:
        return True

    def part_of(self, maze: Maze) -> str:
        return part_of(maze, self.task.takes, self.one_shape)

    def examine(self, mazes: list[Maze], wanted: Collection[str]) -> None:
        """Find the smallest failing maze of each part. The mazes go from small to large."""
        plan = [(maze, self.part_of(maze)) for maze in mazes]
        plan.sort(key=lambda each: (_rank(each[0]), PARTS.index(each[1])))
        weights, self._wanted = list(accumulate(size(maze) + 20 for maze, _ in plan)), wanted
        for (maze, part), weight in zip(progress(plan, "Checking"), weights, strict=True):
            for_effort = "effort" in wanted and part == "search" and size(maze) >= SMALL
            if part in self.failures or not (part in wanted or for_effort):
                continue
            if self._is_explained(maze, part):
                continue
            if self._may_be_explained(maze, part):
                if part not in self.in_doubt and self.attempt(maze):
                    self.in_doubt.add(part)
                continue
            if self._is_behind(maze, weight / weights[-1]):
                self.left_out += 1
            elif (failure := self.attempt(maze)) and failure.part in wanted:
                self.failures.setdefault(failure.part, failure)
                if isinstance(failure.error, OutOfTime):
                    return  # each further try could take as long
        self._square_up()

    def _square_up(self) -> None:
        """A rare fault of the search may turn up first on a maze that is oblong by chance."""
        if oblong := self.failures.get("shapes"):
            square = squared(oblong.maze, self.classic).replace(moves=oblong.maze.moves)
            part = self.part_of(square)
            is_news = part in self._wanted and part not in self.failures and size(square) <= 625
            if is_news and (failure := self.attempt(square)) and failure.part == part:
                self.failures[part] = failure

    def worst(self) -> Failure | None:
        """The failure in the most important part, made as small as it can be."""
        failure = next((self.failures[part] for part in PARTS if part in self.failures), None)
        if failure is None or isinstance(failure.error, OutOfTime):
            return failure
        passed, self.effort = list(self.passed), 0
        failure, self.passed = self._shrunk(failure), passed
        return failure

    def attempt(self, maze: Maze) -> Failure | None:
        """None if it is right, and then the maze is added to `passed`, or if it was not tried."""
        if not self.can_take(maze) or self._seconds() > SECONDS_IN_ALL:
            return None
        try:
            expected, extra_steps = self.task.expected(maze)
            answer, error = self.run(maze, extra_steps)
        except TooLarge:
            return None
        if error:
            part = "effort" if isinstance(error, Waste) else self.part_of(maze)
            what = error if isinstance(error, Fault) else describe_error(error)
            text = f"It was {what}." if isinstance(error, Stopped) else f"It {what}."
            text = text.removesuffix(".") if "\n" in text else text  # it ends with quoted lines
            return Failure(maze, part, Problem(Wrong.ERROR, text), expected, error=error)
        if problem := self.task.fault(maze, answer, expected, self.first_index):
            return Failure(maze, self.part_of(maze), problem, expected, answer)
        if not self.passed:
            self._first_answer = expected
        elif not self.gave_two_answers:
            self.gave_two_answers = first_difference(expected, self._first_answer) is not None
        self.passed.append(maze)
        return None

    def run(self, maze: Maze, extra_steps: int) -> tuple[Any, BaseException | None]:
        """The answer, or what went wrong. Raises TooLarge for a maze that proves nothing."""
        large = size(maze) > SMALL
        tired = sum(size(other) > SMALL for other in self.unfinished) >= 4
        tired |= self._slow and self.effort > MAX_EFFORT
        if large and ("effort" in self.failures or (tired and not is_corridor(maze))):
            return self._leave(maze, self.unfinished)
        usual = 3000 + STEPS_A_TRY * size(maze) * len(maze.moves) + extra_steps
        overhead = FIRST_STEPS if self._overhead is None else 2 * self._overhead
        run = self._guarded(maze, usual + overhead)
        if self._overhead is None:
            self._overhead = 0 if isinstance(run.error, OutOfSteps) else run.steps
        self._slow |= not run.error and size(maze) > 12 and run.steps - self._overhead > usual / 2
        if isinstance(run.error, RecursionError) and large:
            return self._leave(maze, self.too_deep)  # the guard stops endless recursion sooner
        if isinstance(run.error, OutOfTime) and size(maze) > 9:
            return self._leave(maze, self.unfinished)
        if not isinstance(run.error, OutOfSteps):
            return run.answer, run.error
        if "effort" in self.failures and size(maze) > 9:
            return self._leave(maze, self.unfinished)
        if routes_are_few(maze):  # so even brute force must finish
            has_a_way = size(maze) > 9 and bfs(*maze.arguments())
            if has_a_way and (waste := waste_in(self.trace(maze))):
                return None, Waste(waste)
            patience = min(40 * self._most_steps, 8_000_000) if large else 2 * self._overhead
            run = self._guarded(maze, PATIENT_STEPS + patience)
            return run.answer, run.error
        return self._second_look(maze, usual + 2 * self._overhead)

    def trace(self, maze: Maze) -> Trace | None:
        steps = min(EVIDENCE_STEPS + 100 * size(maze), 400_000) + (self._overhead or 0)
        steps, takes, is_path = min(steps, MAX_STEPS), self.task.takes, self.task.gives_paths
        try:
            return record(
                maze, self.solver, steps, SECONDS_A_RECORDING, takes=takes, is_path=is_path
            )
        except MazeError:  # a compiled function, with no lines to show
            return None

    def _second_look(self, maze: Maze, usual: int) -> tuple[Any, BaseException | None]:
        """Trying every route, or sweeping the grid again and again, is slow but not wrong."""
        if not self.unfinished or is_corridor(maze):
            trace = cache(partial(self.trace, maze))
            if not is_corridor(maze):  # where there is no room for waste
                self.effort += 5 * EVIDENCE_STEPS
                if waste := waste_in(trace()):
                    return None, Waste(waste)
            # In a corridor there is time to look through a list of all cells at every move.
            scans = 4 * int((maze.grid == OPEN).sum()) ** 2 * (is_corridor(maze) and not self._slow)
            run = self._guarded(maze, max(PATIENT_STEPS, 2 * usual, scans))
            if not isinstance(run.error, OutOfSteps | OutOfTime):
                self._slow = True
                return run.answer, run.error
            is_stuck = isinstance(run.error, OutOfSteps) and not self._slow
            if is_stuck and not is_exhaustive(trace()):
                return None, run.error
        return self._leave(maze, self.unfinished)

    def _leave(self, maze: Maze, among: list[Maze]) -> tuple[Any, BaseException | None]:
        among.append(maze)
        raise TooLarge

    def _guarded(self, maze: Maze, max_steps: int) -> Guard:
        seconds = min(SECONDS_A_RUN, max(1, SECONDS_IN_ALL - self._seconds()))
        run = Guard(self.solver, maze, max_steps, seconds).run()
        self.effort += run.steps + 2000
        if isinstance(run.error, OutOfTime) and seconds < SECONDS_A_RUN:
            self.left_out += 1  # the check's time ran out, not the solver's
            raise TooLarge
        self._most_steps = max(self._most_steps, 0 if run.error else run.steps)
        return run

    def _is_explained(self, maze: Maze, part: str) -> bool:
        """An oblong maze with no path says nothing about shapes if the solver fails on no path."""
        excused = {each for each in PARTS if each in self.failures or each not in self._wanted}
        if part == "shapes":
            return "no path" in excused and part_of(maze, self.task.takes, True) == "no path"
        if part != "endpoints":
            return False
        oblong = maze.grid.shape[0] != maze.grid.shape[1] or size(maze) < 9
        return oblong and "shapes" in excused and not self.one_shape

    def _may_be_explained(self, maze: Maze, part: str) -> bool:
        """Code that fails when there is no path may fail on a walled goal for that same reason."""
        shut = part == "endpoints" and "goal" in self.task.takes and not maze.is_open(maze.goal)
        return shut and "no path" in self.failures

    def _is_behind(self, maze: Maze, share: float) -> bool:
        """A solver that is slow on every maze gets an even sample of them, and every corridor."""
        late = self._seconds() > 3 + (SECONDS_TO_EXAMINE - 3) * share
        if not late and self.effort <= WHOLE_EFFORT * (0.3 + 0.7 * share):
            return False
        is_narrow = size(maze) > SMALL and (routes_are_few(maze) or is_corridor(maze))
        return not is_narrow or self._seconds() > SECONDS_TO_EXAMINE

    def _seconds(self) -> float:
        return time.monotonic() - self._began

    def _shrunk(self, failure: Failure) -> Failure:
        tried = set(self.passed)
        while True:
            for maze in simpler(failure.maze, self.classic):
                if self.effort > MAX_EFFORT:
                    return failure
                alike = self.part_of(maze) == self.part_of(failure.maze)
                alike = alike and maze not in tried and not self._is_explained(maze, failure.part)
                alike = alike and not self._may_be_explained(maze, failure.part)
                if alike and (smaller := self.attempt(maze)) and smaller.part == failure.part:
                    failure = smaller
                    break
                tried.add(maze)
            else:
                return failure


def _rank(maze: Maze) -> int:
    """After the small mazes come those that even a slow solver must finish."""
    return 0 if size(maze) <= SMALL else 1 if routes_are_few(maze) else 2


class AdaptedExaminer(Examiner):
    """Gives adapted code only the mazes that it can be given, and can answer clearly."""

    def __init__(self, adapted: Adapted, task: AnyPath) -> None:
        super().__init__(adapted.listing_every_path() if task.lists_paths else adapted, task)
        self.adapted, self.one_shape = adapted, bool(adapted.convention.size)
        self.answer_form = adapted.decoder.form
        self.classic = not all(map(adapted.convention.is_told, ("start", "goal")))

    def can_take(self, maze: Maze) -> bool:
        return not self.adapted.cannot_take(maze) and not self.adapted.is_ambiguous_on(maze)
