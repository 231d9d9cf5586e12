"""Random mazes that depend on nothing but their arguments."""

import operator
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from .maze import FOUR, OPEN, WALL, Cell, Maze, MazeError, Moves, check_size
from .progress import progress
from .solvers import stack_dfs
from .solving import solve

T = TypeVar("T")
Doors = Iterator[tuple[Cell, Cell]]  # pairs of rooms to join: one already joined, one new


class Dice(random.Random):
    """Uses only `random()`, the one method that Python promises never to change."""

    def below(self, limit: int) -> int:
        return int(self.random() * limit)

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]


def generate(
    rows: int,
    cols: int,
    kind: str = "corridors",
    seed: int | str = 0,
    *,
    density: float | None = None,
    solvable: bool | None = True,
    moves: int | Moves = 4,
) -> Maze:
    """A maze from corner to corner. The same arguments give the same maze everywhere.

    `density` is the share of cells that are walls in a "scattered" maze (0.3 by default), and
    the share of inner walls left standing in a "loops" maze (0.85). `solvable` is True, False,
    or None to leave it to chance.

    >>> generate(3, 7, seed=1).rows()
    ['0100000', '0111010', '0000010']
    """
    try:
        rows, cols = operator.index(rows), operator.index(cols)
        dice = Dice(seed if isinstance(seed, str) else operator.index(seed))
    except TypeError:
        raise MazeError("rows and cols are whole numbers; seed is one too, or a string.") from None
    check_size(rows, cols)
    if kind not in KINDS:
        raise MazeError(f"kind is one of {', '.join(KINDS)}, not {kind!r}.")
    if density is None:
        density = DENSITIES.get(kind, 1.0)
    elif kind not in DENSITIES:
        raise MazeError(f"density applies to the kinds {' and '.join(DENSITIES)}, not {kind}.")
    elif not (isinstance(density, int | float) and 0 <= density <= 1):
        raise MazeError(f"density is a number from 0 to 1, not {density!r}.")

    if kind == "scattered":
        grid = np.array([[dice.random() < density for _ in range(cols)] for _ in range(rows)])
        grid[0, 0] = grid[-1, -1] = OPEN
    else:
        grid = _carve(rows, cols, CARVERS[kind], dice, density)
    maze = Maze(grid, moves=moves)
    if solvable is None or (solvable and kind != "scattered" and set(FOUR) <= set(maze.moves)):
        return maze
    return _with_way_out(maze, dice) if solvable else _without_way_out(maze)


def _rooms_beside(room: Cell, rows: int, cols: int) -> list[Cell]:
    """Rooms are the cells whose row and column are both even. Walls and doors lie between."""
    row, col = room
    beside = [(row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)]
    return [(r, c) for r, c in beside if 0 <= r < rows and 0 <= c < cols]


def _grow(rows: int, cols: int, dice: Dice, choose: Callable[[int], int]) -> Doors:
    active, joined = [(0, 0)], {(0, 0)}
    while active:
        index = choose(len(active))
        fresh = [room for room in _rooms_beside(active[index], rows, cols) if room not in joined]
        if fresh:
            room = dice.pick(fresh)
            yield active[index], room
            joined.add(room)
            active.append(room)
        else:
            active[index] = active[-1]
            active.pop()


def _corridors(rows: int, cols: int, dice: Dice) -> Doors:
    return _grow(rows, cols, dice, lambda size: size - 1)  # from the newest room: depth first


def _branches(rows: int, cols: int, dice: Dice) -> Doors:
    return _grow(rows, cols, dice, dice.below)  # from any room, as in Prim's algorithm


def _uniform(rows: int, cols: int, dice: Dice) -> Doors:
    """Wilson's algorithm: wander until you meet the maze, and add the walk without its loops."""
    joined = {(0, 0)}
    for first in ((r, c) for r in range(0, rows, 2) for c in range(0, cols, 2)):
        last_exit, room = {}, first
        while room not in joined:
            last_exit[room] = dice.pick(_rooms_beside(room, rows, cols))
            room = last_exit[room]
        room = first
        while room not in joined:
            yield last_exit[room], room
            joined.add(room)
            room = last_exit[room]


CARVERS = {
    "corridors": _corridors,
    "branches": _branches,
    "uniform": _uniform,
    "loops": _corridors,
}
KINDS = (*CARVERS, "scattered")
DENSITIES = {"loops": 0.85, "scattered": 0.3}


def _carve(
    rows: int, cols: int, carver: Callable[[int, int, Dice], Doors], dice: Dice, standing: float
) -> Any:
    odd_rows, odd_cols = rows - 1 + rows % 2, cols - 1 + cols % 2
    grid = np.full((odd_rows, odd_cols), WALL, np.int8)
    grid[::2, ::2] = OPEN
    doors = grid[::2, ::2].size - 1
    for (r1, c1), (r2, c2) in progress(carver(odd_rows, odd_cols, dice), "Generating", doors):
        grid[(r1 + r2) // 2, (c1 + c2) // 2] = OPEN
    if standing < 1:
        for walls in (grid[1::2, ::2], grid[::2, 1::2]):
            walls &= (
                np.reshape([dice.random() < standing for _ in range(walls.size)], walls.shape) == 1
            )
    # An even side gets one line of walls twice over, which stretches doors and adds no loop.
    for axis, (size, odd) in enumerate([(rows, odd_rows), (cols, odd_cols)]):
        if size > odd > 1:
            line = 2 * dice.below(odd // 2) + 1
            grid = np.insert(grid, line, grid.take(line, axis), axis)
        elif size > odd:  # too thin for a line of walls: add a border with a gap at the goal
            grid = np.insert(grid, 1, WALL, axis)
            grid[-1, -1] = OPEN
    return grid


def _with_way_out(maze: Maze, dice: Dice) -> Maze:
    """If there is no path, clear the cells of one that wanders towards the goal."""
    if solve(maze, stack_dfs).path:
        return maze
    grid = maze.grid.copy()
    if set(FOUR) <= set(maze.moves):
        row, col = maze.goal
        while row or col:
            row, col = (row - 1, col) if dice.below(row + col) < row else (row, col - 1)
            grid[row, col] = OPEN
    elif route := solve(maze.replace(grid=np.zeros_like(grid))).path:
        grid[tuple(np.transpose(route))] = OPEN
    else:
        raise MazeError("These moves cannot join the corners, even with no walls at all.")
    return maze.replace(grid=grid)


def _without_way_out(maze: Maze) -> Maze:
    """If there is a path, wall off every cell that is one move from the goal."""
    if not solve(maze, stack_dfs).path:
        return maze
    grid = maze.grid.copy()
    last_steps = [(maze.goal[0] - d_row, maze.goal[1] - d_col) for d_row, d_col in maze.moves]
    for cell in [maze.goal] if maze.start in [maze.goal, *last_steps] else last_steps:
        if maze.is_open(cell):
            grid[cell] = WALL
    return maze.replace(grid=grid)
