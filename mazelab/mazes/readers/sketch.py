"""A maze as far as its file describes it, and how to settle the endpoints."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...maze import Cell, Maze, MazeError, Moves


@dataclass
class Sketch:
    walls: NDArray[np.bool_]
    drawn: bool  # a drawing or a picture, as opposed to a grid of numbers
    marked: dict[str, Cell] = field(default_factory=dict)  # "start" and "goal", where shown
    doubts: dict[str, str] = field(default_factory=dict)  # why one of them needs an argument
    moves: int | Moves = 4

    def maze(self, start: Cell | None, goal: Cell | None, moves: int | Moves | None) -> Maze:
        """Endpoints come from the arguments, then from markers, then from the maze's outline."""
        given = {"start": start, "goal": goal}
        for name, doubt in self.doubts.items():
            if given[name] is None:
                raise MazeError(f"{doubt} Pass {name}=(row, col).")
        ends = self.marked | {name: cell for name, cell in given.items() if cell is not None}
        maze = Maze(self.walls, moves=self.moves if moves is None else moves, **ends)
        missing = [name for name in given if name not in ends]
        known = [getattr(maze, name) for name in ends]
        for cells in self._likely_ends(maze, missing, known) if missing else ():
            found = maze.replace(**dict(zip(missing, cells, strict=False)))
            fits = len(cells) == len(missing) and all(map(maze.is_open, cells))
            if fits and found.start != found.goal:
                return found
        if missing and self.drawn:
            raise MazeError(
                f"No {' or '.join(missing)} is marked, and neither gaps in the border nor open "
                f"corners settle it. Pass {' and '.join(f'{end}=(row, col)' for end in missing)}."
            )
        return maze

    def _likely_ends(self, maze: Maze, missing: list[str], known: list[Cell]) -> list[list[Cell]]:
        rows, cols = maze.grid.shape
        corners = {(r, c) for r in (0, rows - 1) for c in (0, cols - 1) if maze.is_open((r, c))}
        doors = sorted(gap[len(gap) // 2] for gap in gaps(self.walls) if not {*gap} & {*known})
        if self.drawn:
            return [doors, [getattr(maze, name) for name in missing], sorted(corners - {*known})]
        if all(map(np.all, sides(self.walls))) and min(rows, cols) > 2:
            inner = {"start": (1, 1), "goal": (rows - 2, cols - 2)}  # as in a textbook's array
            return [[inner[name] for name in missing]]
        return [doors] if not corners and min(rows, cols) > 4 else []


def gaps(walls: NDArray[np.bool_]) -> list[list[Cell]]:
    """Each run of open cells round a border that is mostly wall."""
    rows, cols = walls.shape
    border = [(0, c) for c in range(cols)] + [(r, cols - 1) for r in range(rows)]
    border += [(rows - 1, c) for c in range(cols)][::-1] + [(r, 0) for r in range(rows)][::-1]
    border = list(dict.fromkeys(border))
    is_wall = list(map(walls.item, border))
    if sum(is_wall) < len(border) * 2 / 3:
        return []
    from_a_wall = border[is_wall.index(True) :] + border[: is_wall.index(True)]
    return [sorted(run) for wall, run in groupby(from_a_wall, walls.item) if not wall]


def sides(cells: NDArray[Any]) -> list[NDArray[Any]]:
    return [cells[0], cells[-1], cells[:, 0], cells[:, -1]]


def is_walled(walls: NDArray[np.bool_], least_side: int = 3) -> bool:
    ringed = all(side.mean() > 0.6 for side in sides(walls)) and len(gaps(walls)) <= 4
    return ringed and min(walls.shape) >= least_side and not walls.all()


def rings_one_web(walls: NDArray[np.bool_]) -> bool:
    """Do these cells go round corridors that are all joined up, as the walls of a maze do?"""
    if walls.size <= 25 or not is_walled(walls, 5) or (floor := ~walls).mean() < 0.25:
        return False
    return pieces_less_loops(floor) <= 1


def pieces_less_loops(cells: NDArray[np.bool_]) -> int:
    down = cells[1:] & cells[:-1]
    joins = down.sum() + (cells[:, 1:] & cells[:, :-1]).sum()
    return int(cells.sum() - joins + (down[:, 1:] & down[:, :-1]).sum())
