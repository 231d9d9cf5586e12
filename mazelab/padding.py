"""A ring of walls round the grid, so that no neighbour needs a bounds check."""

from collections.abc import Iterator
from functools import wraps
from typing import Any

from .maze import WALL, Cell, Grid, Moves, Solver, reach


def pad(grid: Grid, width: int = 1) -> Grid:
    """A copy of the grid inside a ring of walls.

    >>> pad([[0, 0]])
    [[1, 1, 1, 1], [1, 0, 0, 1], [1, 1, 1, 1]]
    """
    side = [WALL] * width
    middle = [[*side, *row, *side] for row in grid]
    top = [[WALL] * len(middle[0]) for _ in range(width)]
    bottom = [row.copy() for row in top]
    return top + middle + bottom


def padded(solver: Solver) -> Solver:
    """Run a solver inside a ring: its cells are shifted in, and its answer back out."""

    @wraps(solver)
    def inside_ring(grid: Grid, start: Cell, goal: Cell, moves: Moves) -> Any:
        width = reach(moves)  # 1, unless a move can jump, as a knight's does
        start, goal = shift([start, goal], width)
        return shift(solver(pad(grid, width), start, goal, moves), -width)

    return inside_ring


def shift(found: Any, by: int) -> Any:
    """Shift a cell, or all the cells in a path or a collection of paths. Keep anything else."""
    if isinstance(found, list):
        try:
            return [(row + by, col + by) for row, col in found]
        except (TypeError, ValueError):
            pass  # not a plain path
    if isinstance(found, tuple) and len(found) == 2 and all(type(n) is int for n in found):
        return found[0] + by, found[1] + by
    if isinstance(found, Iterator):
        return (shift(item, by) for item in found)
    if isinstance(found, dict):
        return {shift(key, by): shift(value, by) for key, value in found.items()}
    if hasattr(found, "__iter__") and not isinstance(found, str):
        kind = type(found) if type(found) in (tuple, set, frozenset) else list
        return kind(shift(item, by) for item in found)
    return found
