"""Run a solver on a maze at full speed."""

import reprlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from ..maze import FOUR, Cell, Maze, MazeError, Path, Solver, checked_maze, counted
from ..solvers import backtrack, bfs, every_path, recursive_dfs, stack_dfs
from ..system.depth import CALLS_PER_CELL, Worker, run_deep
from ..system.files import FileName
from .paths import Claim, as_path, describe_claim, describe_path

SOLVERS: dict[str, Solver] = {
    solver.__name__: solver for solver in (stack_dfs, recursive_dfs, bfs, backtrack)
}
SHALLOW = 400  # calls, which fit within Python's usual limit


@dataclass(frozen=True, repr=False)
class Result:
    """What a solver found. `path` is 0-based, or None."""

    maze: Maze
    path: Path | None
    solver: str = "path"
    proven: bool = False  # from one of mazelab's own solvers, so it needs no second opinion
    claim: Claim | None = None  # from code that finds a path, but does not list its cells
    reading: str = ""

    @property
    def length(self) -> int | None:
        """The number of moves."""
        return self.claim.moves if self.claim else len(self.path) - 1 if self.path else None

    @cached_property
    def summary(self) -> str:
        if self.claim:
            return describe_claim(self.maze, self.claim)
        if self.path is not None and self.proven:
            return f"a path of {counted(len(self.path) - 1, 'move')}"
        if self.path is not None:
            return describe_path(self.maze, self.path)
        ends = {self.maze.start, self.maze.goal}
        if len(ends) == 2 < self.maze.grid.size and not any(map(self.maze.is_open, ends)):
            advice = "if walls and open cells are swapped, load it with wall=0 or wall=1"
            return f"no path: the start is a wall, as is the goal ({advice})"
        for name, cell in [("start", self.maze.start), ("goal", self.maze.goal)]:
            if not self.maze.is_open(cell):
                return f"no path: the {name} is a wall"
        if not self.proven and solve(self.maze).path:
            return "no path, although there is one"
        if set(self.maze.moves) == set(FOUR) and solve(self.maze.replace(moves=8)).path:
            return "no path with 4 directions, but there is one with 8"
        return "no path"

    def __repr__(self) -> str:
        return f"<{self.solver}: {self.summary}>\n{self.reading}".rstrip()

    def save(self, path: FileName) -> None:
        """Write a picture of the maze and the path, such as a .png, .svg or .pdf."""
        from ..plots import save_picture  # a picture, on request

        save_picture(self, path)

    def _repr_png_(self) -> bytes | None:
        from ..plots import picture  # a picture, on request

        return picture(self)


def solve(maze: Maze, solver: Solver | str = bfs) -> Result:
    """Run a solver, with as much room for recursion as the maze needs.

    >>> solve(Maze([[0, 1], [0, 0]]), bfs).path
    [(0, 0), (1, 0), (1, 1)]
    """
    maze, solver = fitted(maze, solver)
    if solver is every_path:
        raise MazeError("solve gives one path. For all of them, loop over all_paths(maze).")
    arguments = maze.arguments()
    calls = CALLS_PER_CELL * maze.grid.size
    if solver in SOLVERS.values():  # these call themselves directly, which needs no C stack
        limit = sys.getrecursionlimit()
        try:
            sys.setrecursionlimit(limit + calls)
            return Result(maze, solver(*arguments), solver.__name__, proven=True)
        except (MemoryError, SystemError):  # Python 3.11 raises the second when calls fill memory
            pass  # leaving the handler frees them
        finally:
            sys.setrecursionlimit(limit)
        raise MemoryError(f"There is not enough memory to run {solver.__name__} on this maze.")
    found = run_deep(lambda: solver(*arguments), calls)
    claim = found if isinstance(found, Claim) else None
    path = None if claim else as_path(found)
    return Result(maze, path, name_of(solver), claim=claim, reading=reading_of(solver))


def all_paths(maze: Maze, limit: int | None = 10_000_000) -> Iterator[Path]:
    """Every path that repeats no cell, each found when you ask for it.

    Their number explodes, so the search gives up with a MazeError once the cells it has
    entered and the cells of the paths it has reported add up to `limit`.

    >>> list(all_paths(Maze([[0, 0], [0, 0]])))
    [[(0, 0), (1, 0), (1, 1)], [(0, 0), (0, 1), (1, 1)]]
    """
    grid, start, goal, moves = checked_maze(maze).arguments()
    work = found = 0

    class CountedMoves(tuple[Cell, ...]):
        def __iter__(self) -> Iterator[Cell]:  # once for each cell entered
            nonlocal work
            work += 1
            if limit is not None and work > limit:
                raise MazeError(
                    f"all_paths gave up after {counted(found, 'path')}: this maze has too many "
                    "routes. Take the first few with itertools.islice, or pass limit=None."
                )
            return iter(moves)

    paths, cells = every_path(grid, start, goal, CountedMoves(moves)), len(grid) * len(grid[0])
    find = partial(next, paths, None)
    try:
        while path := find() if cells < SHALLOW or Worker.is_current() else run_deep(find, cells):
            work, found = work + len(path), found + 1
            yield path
    finally:
        _close(paths)


def _close(generator: Any) -> None:
    """Innermost first. Python would close nested generators by recursion, and could crash."""
    nested = []
    while generator and not generator.gi_running:
        nested.append(generator)
        generator = generator.gi_yieldfrom
    for inner in reversed(nested):
        inner.close()


def checked_solver(solver: Any) -> Solver:
    """The function to run, given the name of one of ours, or a function of any usual convention."""
    if solver is all_paths or solver == "all_paths":
        return every_path
    function: Any = SOLVERS.get(solver) if isinstance(solver, str) else solver
    if not callable(function):
        raise MazeError(
            f"A solver is a function, given without brackets, or one of {', '.join(SOLVERS)}. "
            f"This is {reprlib.repr(solver)}."
        )
    checked: Solver = function
    if checked in SOLVERS.values():
        return checked
    from .adapting import adapt  # our own solvers never need it

    return adapt(checked)


def fitted(maze: Any, solver: Any) -> tuple[Maze, Solver]:
    """A solver, and the maze as it will see it: adapted code brings its own directions."""
    maze, solver = checked_maze(maze), checked_solver(solver)
    return solver.fitted(maze) if hasattr(solver, "fitted") else maze, solver


def reading_of(solver: Solver) -> str:
    """One line on how adapted code is read. Empty for any other."""
    return str(getattr(solver, "reading", ""))


def name_of(solver: Solver) -> str:
    function = getattr(solver, "func", solver)  # inside a functools.partial
    return "all_paths" if solver is every_path else getattr(function, "__name__", "solver")
