"""`check`: pass with one line, or fail with the smallest maze that shows why."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from ..maze import FOUR, READING, Maze, MazeError, Moves, Solver, checked_moves, counted
from ..padding import shift
from ..player.player import Player
from ..plots import can_draw
from ..recording.trace import Trace
from ..running.adapted import Adapted
from ..running.guard import OutOfTime
from ..running.paths import cells_in
from ..running.solving import checked_solver, name_of, reading_of
from ..system.progress import in_notebook
from .cases import SMALL, cases, of_one_size, size
from .causes import Evidence
from .differences import brief
from .examiner import AdaptedExaminer, Examiner, Failure
from .marks import mistake_in, share_of
from .parts import PARTS, card, checked_parts
from .references import PARAMETERS, FunctionReference, Reference, with_four_arguments
from .tasks import TASKS, AnyPath, Like, Wrong

Parts = dict[str, bool | None]
LEFT_OUT = "To save time,"


class CheckFailed(AssertionError):
    """`parts` says which parts hold. `maze` is the smallest found for the first that does not.

    For marking, `mistake` has the same words for everyone who fails in this way, and `share` is
    how much of the full marks the answer earns.
    """

    def __init__(
        self,
        message: str,
        maze: Maze,
        trace: Trace | None = None,
        parts: Parts | None = None,
        mistake: str = "",
        share: float = 0,
    ) -> None:
        super().__init__(message)
        self.maze, self.trace, self.parts = maze, trace, parts or {}
        self.mistake, self.share = mistake, share

    def __reduce__(self) -> tuple[Any, ...]:
        return CheckFailed, (str(self), self.maze, None, self.parts, self.mistake, self.share)

    def _render_traceback_(self) -> list[str]:
        """IPython shows this instead of a traceback through mazelab's own code."""
        return f"CheckFailed: {self}".split("\n")


class ShortError(MazeError):
    """Bad input in a notebook, where a traceback would only hide the message."""

    def _render_traceback_(self) -> list[str]:
        return f"MazeError: {self}".split("\n")


@dataclass
class Verdict:
    text: str
    parts: Parts
    failure: Failure | None = None
    trace: Trace | None = None
    cause: str | None = None


def check(
    solver: Solver,
    kind: str | None = None,
    parts: str | Collection[str] | None = None,
    *,
    moves: int | Moves | None = None,
    like: Solver | Reference | None = None,
    same: Callable[[Any, Any], bool] | None = None,
) -> None:
    """Raise CheckFailed unless the solver is right on every maze tried.

    `kind` is "path" (the default), "shortest" or "all-paths". Or give `like`, a reference
    function to agree with, and optionally `same(answer, expected)` to compare their answers.
    `parts` narrows the check to some of "search", "no path", "shapes", "endpoints" and "effort".
    """
    __tracebackhide__ = True  # for pytest
    wanted = checked_parts(parts)
    if like is not None:
        if kind is not None:
            raise MazeError("Give check either a kind or like=, not both.")
        task = Like(like if isinstance(like, Reference) else FunctionReference(like), same)
        examiner = examiner_of(with_four_arguments(solver, task.takes), task)
    elif same is not None:
        raise MazeError("same= compares with a reference, so it needs like= too.")
    elif (kind or "path") in list(TASKS):
        examiner = examiner_of(checked_solver(solver), TASKS[kind or "path"], moves)
    else:
        raise MazeError(f"The kind of check is one of {', '.join(TASKS)}, not {kind!r}.")
    verdict = judged(examiner, name_of(examiner.solver), moves, wanted)
    if not verdict.failure:
        print(verdict.text)
        return
    if in_notebook():
        _display(verdict.failure, verdict.trace, examiner.task)
        if verdict.trace and (ring := verdict.trace.ring):
            verdict.text += (
                f"\n(Inside the ring, as in the player, every row and column is {ring} higher.)"
            )
    failure = verdict.failure
    mistake = mistake_in(failure, verdict.cause, examiner.task.takes)
    share = share_of(verdict.parts) if examiner.gave_two_answers else 0
    raise CheckFailed(verdict.text, failure.maze, verdict.trace, verdict.parts, mistake, share)


def examiner_of(solver: Solver, task: AnyPath, moves: int | Moves | None = None) -> Examiner:
    if not isinstance(solver, Adapted):
        return Examiner(solver, task)
    form = solver.decoder.form
    gives_cells = form in ("cells", "directions")
    if (task.lists_paths and not gives_cells) or (task is TASKS["shortest"] and form == "bool"):
        raise MazeError(f'{solver.reading} That is too little to check more than "path".')
    return AdaptedExaminer(solver.with_moves(moves) if moves else solver, task)


def judged(examiner: Examiner, name: str, moves: int | Moves | None, wanted: list[str]) -> Verdict:
    rules: list[Moves] = [FOUR, READING] if moves is None else [checked_moves(moves)]
    if isinstance(examiner, AdaptedExaminer) and examiner.adapted.own_moves:
        rules = [examiner.adapted.own_moves]
    takes = examiner.task.takes  # an exercise may have no ends to test
    narrowed = len(wanted) < len(PARTS)
    wanted = [
        p
        for p in wanted
        if ("goal" in takes or p != "no path") and ("start" in takes or p != "endpoints")
    ]
    examiner.examine(_mazes(examiner, rules), wanted)
    tried = {examiner.part_of(maze) for maze in examiner.passed} - examiner.in_doubt
    finished_all = not examiner.unfinished and not examiner.left_out
    if finished_all and any(size(maze) > 4 * SMALL for maze in examiner.passed):
        tried.add("effort")
    parts = {p: False if p in examiner.failures else p in tried or None for p in wanted}
    reading = [reading_of(examiner.solver)] if reading_of(examiner.solver) else []
    failure, trace, cause = examiner.worst(), None, None
    if failure is None:
        is_partial = narrowed or bool(reading and None in parts.values())
        lines = [*reading, *_pass(examiner, name, rules, parts), *[card(parts)] * is_partial]
        return Verdict("\n".join(lines), parts)
    if not isinstance(failure.error, OutOfTime):  # too slow to try again for a cause or a player
        evidence = Evidence(examiner, failure)
        trace, cause = evidence.trace, evidence.likely_cause()
    lines = [*_fail(examiner, name, failure), *[f"Likely cause: {cause}"] * bool(cause)]
    return Verdict("\n".join([*lines, card(parts), *reading]), parts, failure, trace, cause)


def _mazes(examiner: Examiner, rules: list[Moves]) -> list[Maze]:
    mazes = [maze for rule in rules for maze in cases(tuple(rule), examiner.classic)]
    if isinstance(examiner, AdaptedExaminer) and (shape := examiner.adapted.convention.size):
        own = sorted(of_one_size(shape, 500, examiner.classic), key=lambda m: int(m.grid.sum()))
        mazes += [maze.replace(moves=rule) for rule in rules for maze in own]
    if (takes := examiner.task.takes) != PARAMETERS:  # mazes that differ only in what it never gets
        given = [name for name in takes if name != "grid"]
        distinct: dict[Any, Maze] = {}
        for maze in mazes:
            key = maze.grid.shape, maze.grid.tobytes(), *(getattr(maze, name) for name in given)
            distinct.setdefault(key, maze)
        mazes = list(distinct.values())
    return sorted(filter(examiner.can_take, mazes), key=size)


def _pass(examiner: Examiner, name: str, rules: list[Moves], parts: Parts) -> list[str]:
    if not examiner.passed:
        raise MazeError(f"No maze for {', '.join(parts)} could be tried with {name}.")
    promise, form = examiner.task.promise, examiner.answer_form
    if form in ("bool", "length") and examiner.task is TASKS["path"]:
        promise = "says correctly whether there is a path"
    how = f", {_named(rules)}" * ("moves" in examiner.task.takes)
    lines = [f"Passed: {name} {promise} ({counted(len(examiner.passed), 'maze')}{how})."]
    if examiner.unfinished:
        rows, cols = min(examiner.unfinished, key=size).grid.shape
        left = f"some mazes of {rows}x{cols} and up"
        lines.append(f"It is slow, though: {left} were left unfinished.")
    if examiner.left_out:
        lines.append(f"{LEFT_OUT} {counted(examiner.left_out, 'maze')} more were not tried.")
    if examiner.too_deep:
        left = counted(len(examiner.too_deep), "large maze")
        why = "where this Python's limit on recursion ran out"
        lines.append(f"Not tried to the end: {left}, {why}.")
    return lines


def _fail(examiner: Examiner, name: str, failure: Failure) -> list[str]:
    maze, takes, first = failure.maze, examiner.task.takes, examiner.first_index
    (rows, cols), (start, goal) = maze.grid.shape, shift([maze.start, maze.goal], first)
    words = {
        "start": f" from {start}",
        "goal": f" to {goal}",
        "moves": f" with {_named([maze.moves])}",
    }
    about = "".join(text for argument, text in words.items() if argument in takes)
    drawn = [" ".join(row) if cols <= 30 else row for row in maze.rows()]
    lines = [
        f"{name} is wrong on this {rows}x{cols} maze{about and ','}{about}:",
        *(f"    {row}" for row in drawn),
        failure.problem.text,
    ]
    if failure.problem.kind in (Wrong.GAVE_UP, Wrong.NOT_A_PATH, Wrong.TOO_LONG, Wrong.FALSE_CLAIM):
        answers = [failure.answer, failure.expected]
        own, right = (shift(cells_in(a), first) or a for a in answers) if first else answers
        lines += [f"Its answer:     {brief.repr(own)}", f"A right answer: {brief.repr(right)}"]
    return lines


def _display(failure: Failure, trace: Trace | None, task: AnyPath) -> None:
    """The two answers side by side, and the run to step through."""
    from IPython.display import display

    if can_draw():
        from .report import answers_picture

        picture = answers_picture(failure, task)
        display({"image/png": picture, "text/plain": failure.problem.text}, raw=True)
    if trace:
        display(Player([trace], atEnd=True))


def _named(rules: list[Moves]) -> str:
    if all(set(rule) in (set(FOUR), set(READING)) for rule in rules):
        return f"{' and '.join(str(len(rule)) for rule in rules)} directions"
    return "the moves given"
