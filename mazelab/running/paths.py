"""What a solver may answer, and whether that is a way through the maze."""

import reprlib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeGuard

import numpy as np

from ..maze import Cell, Maze, MazeError, Path, as_cell, counted
from ..solvers import bfs


@dataclass(frozen=True, repr=False)
class Claim:
    """From code that says there is a path, but does not list its cells."""

    moves: int | None = None
    flaw: str = ""  # why the cells that it marks are no path

    def __repr__(self) -> str:
        if self.flaw:
            return f"a broken path: {self.flaw}"
        return "yes" if self.moves is None else f"a length of {counted(self.moves, 'move')}"


def is_cell(value: Any) -> TypeGuard[Cell]:
    return type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int


def as_path(answer: Any) -> Path | None:
    """A solver's answer as a list of tuples. False and an empty list also mean no path."""
    try:
        return None if answer is None or answer is False else [*map(as_cell, answer)] or None
    except (TypeError, ValueError):
        raise MazeError(
            f"A solver returns a list of (row, col) cells, or None, not {reprlib.repr(answer)}."
        ) from None


def cells_in(answer: Any) -> Path:
    """The cells that an answer lists. Empty for any other kind of answer."""
    with suppress(MazeError):
        return as_path(answer) or []
    return []


def paths_in(answer: Any) -> list[Path] | None:
    """The paths that an answer lists. None if it is no list of paths."""
    with suppress(MazeError, TypeError):
        return [] if answer is None or answer is False else [as_path(x) or [] for x in answer]
    return None


def says_yes(answer: Any) -> bool:
    """Does the answer claim that there is a path, in whatever form?"""
    if type(answer) in (list, tuple, str, np.ndarray):
        return np.size(answer) > 0 if type(answer) is np.ndarray else len(answer) > 0
    return answer is not None and answer is not False and (type(answer) is not int or answer >= 0)


def is_path(maze: Maze, answer: Any) -> bool:
    """Is this a way from start to goal that repeats no cell?"""
    path = cells_in(answer) if isinstance(answer, list | tuple | np.ndarray) else []
    return bool(path) and not path_fault(maze, path) and not repeat_in(path)


def repeat_in(path: Path, ring: int = 0) -> str | None:
    if len(set(path)) == len(path):
        return None
    (row, col), _ = Counter(path).most_common(1)[0]
    return f"it comes to {row + ring, col + ring} twice"


def path_fault(maze: Maze, path: Path, ring: int = 0) -> str | None:
    """Why these cells are not a way from start to goal, if they are not.

    Cells are named as code inside a ring of this width sees them.
    """

    def named(cell: Cell) -> Cell:
        return cell[0] + ring, cell[1] + ring

    if path[0] != maze.start:
        return f"it begins at {named(path[0])}, not at the start {named(maze.start)}"
    if path[-1] != maze.goal:
        return f"it ends at {named(path[-1])}, not at the goal {named(maze.goal)}"
    rows, cols = maze.grid.shape
    for row, col in path:
        if not (0 <= row < rows and 0 <= col < cols):
            return f"{named((row, col))} is outside the maze"
        if maze.grid[row, col]:
            return f"{named((row, col))} is a wall"
    for here, there in pairwise(path):
        if (there[0] - here[0], there[1] - here[1]) not in maze.moves:
            return f"{named(here)} to {named(there)} is not one move"
    return None


def describe_path(maze: Maze, path: Path, ring: int = 0) -> str:
    fault = path_fault(maze, path, ring)
    return f"a broken path: {fault}" if fault else f"a path of {counted(len(path) - 1, 'move')}"


def describe_claim(maze: Maze, claim: Claim) -> str:
    untrue = not claim.flaw and not bfs(*maze.arguments())
    return repr(claim) + ", although there is no path" * untrue
