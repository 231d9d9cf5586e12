"""A lesson's exercises. They report, and never raise, so that Run All reaches the end."""

import ast
import copy
import inspect
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ..maze import Maze, MazeError
from ..running.guard import Guard, describe_error
from ..running.solving import name_of
from .check import CheckFailed, check
from .differences import brief, first_difference

NOT_STARTED, NOT_RIGHT, SOLVED = "not started", "not right yet", "solved"
MAX_STEPS = 2_000_000  # for one example

Example = tuple[Sequence[Any], Any]  # the arguments, and the right answer
_results: dict[str, str] = {}


def exercise(
    name: str, answer: Callable[..., Any], *kind: str, examples: Sequence[Example] = (), **how: Any
) -> None:
    """Say whether `answer` is not started, wrong or right: by `check`, or else on `examples`."""
    _results[name], advice = NOT_STARTED, "Replace each ... with your own code, and run this again."
    if not _has_gaps(answer):
        _results[name] = NOT_RIGHT
        try:
            advice = _first_miss(answer, examples)
            if not examples:
                check(answer, *kind, **how)
        except (CheckFailed, MazeError) as error:
            advice = str(error)
        _results[name] = NOT_RIGHT if advice else SOLVED
    print(f"{name}: {_results[name]}.\n{advice}".strip())


def solved(*names: str) -> None:
    """List these exercises, each as it was when its cell last ran."""
    states = [_results.get(name, "not run") for name in names]
    print(f"You have solved {states.count(SOLVED)} of {len(names)}.")
    for name, state in zip(names, states, strict=True):
        print(f"[{'x' if state == SOLVED else ' '}] {name}: {state}")


def _has_gaps(function: Callable[..., Any]) -> bool:
    with suppress(OSError, TypeError, SyntaxError):  # with no source, just try it
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
        indexes = [node.slice for node in ast.walk(tree) if isinstance(node, ast.Subscript)]
        meant = {part for index in indexes for part in ast.walk(index)}  # as in tuple[int, ...]
        return any(getattr(node, "value", 0) is ... for node in set(ast.walk(tree)) - meant)
    return False


def _first_miss(function: Callable[..., Any], examples: Sequence[Example]) -> str:
    for arguments, expected in examples:
        call = f"{name_of(function)}({', '.join(map(brief.repr, arguments))})"
        run = _guarded(function, copy.deepcopy(arguments))
        if run.error:
            return f"{call} {describe_error(run.error)}."
        if (difference := first_difference(run.answer, expected)) is not None:
            given, wanted = brief.repr(run.answer), brief.repr(expected)
            return f"{call} returned {given}, but the answer is {wanted}. {difference}"
    return ""


def _guarded(function: Callable[..., Any], arguments: Sequence[Any]) -> Guard:
    room = Maze([[0] * 300])  # its size only sets how deep the recursion may go
    return Guard(lambda *_: function(*arguments), room, MAX_STEPS).run()
