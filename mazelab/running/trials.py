"""Try a convention on mazes that are hard to get wrong, to see whether it is the code's own."""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..maze import FOUR, READING, Cell, Maze, MazeError, Moves
from ..solvers import bfs
from .answers import FORMS, Answer, Decoder, Unreadable, decoders
from .conventions import Convention, Remains, remains_of
from .guard import Guard, OutOfSteps, describe_error
from .paths import Claim, path_fault
from .reading import Code

PROBE_STEPS = 50_000
SLOW_PROBE_STEPS = 3_000_000  # for code that makes a large table at each call
DOWN_AND_RIGHT = (1, 0), (0, 1)


class Fit(NamedTuple):
    convention: Convention
    decoder: Decoder
    right: int
    perfect: bool


class Trials:
    def __init__(self, code: Code, answer: str | None, steps: int = PROBE_STEPS) -> None:
        self.code, self.answer, self.steps = code, answer, steps
        self._unfinished: set[Maze] = set()  # with the latest convention
        self.endings: Counter[str] = Counter()  # how the runs ended
        self.first_error: BaseException | None = None
        self.sheltered = False  # with walls below and to the right, for code with no bounds check

    def fit(self, convention: Convention) -> Fit | None:
        """How well the code does on the corridors, if it is called in this way."""
        mazes, self._unfinished = _corridors(convention), set()
        if self.sheltered:
            mazes = [m.replace(grid=np.pad(m.grid, (0, 1), constant_values=1)) for m in mazes]
        runs = [self._try(convention, maze) for maze in mazes[:3]]
        usable = [
            decoder
            for maze, run in zip(mazes, runs, strict=False)
            if run
            for decoder in decoders(run, convention)
            if self._allows(decoder) and _is_right(decoder, run, maze)
        ]
        if not usable:
            return None
        runs += [self._try(convention, maze) for maze in mazes[3:]]
        sealed = [(maze, self._try(convention, maze)) for maze in _sealed(mazes)]
        scores = {}
        for decoder in dict.fromkeys(usable):
            decoder = _with_its_none(decoder, sealed) if decoder.form == "length" else decoder
            rights = [_is_right(decoder, run, maze) for maze, run in zip(mazes, runs, strict=True)]
            if any(rights[-2:]) and self._is_the_answer(convention, decoder, sealed):
                scores[decoder] = sum(rights)
        if not scores:
            return None
        decoder = min(scores, key=lambda each: (-scores[each], FORMS.index(each.form)))
        equals = [d for d in scores if (scores[d], d.form) == (scores[decoder], decoder.form)]
        if any(isinstance(each.source, int) for each in equals):
            decoder = self._best_part(convention, equals, sealed)
        # Running out of steps on a long corridor shows a slow search, not a wrong convention.
        slow = sum(maze in self._unfinished for maze in mazes[2:4])
        perfect = scores[decoder] + slow == len(mazes)
        if decoder.form == "bool" and not (perfect and self._mostly_agrees(convention, decoder)):
            return None
        return Fit(convention, decoder, scores[decoder], perfect)

    def _best_part(
        self,
        convention: Convention,
        equals: list[Decoder],
        sealed: list[tuple[Maze, Remains | None]],
    ) -> Decoder:
        """In (path, visits), only a dead end or a sealed maze shows which part is the path."""
        forks = [(maze, self._try(convention, maze)) for maze in _forks(convention)]

        def rights(decoder: Decoder) -> int:
            denials = sum(_alone(decoder, run, maze) is None for maze, run in sealed if run)
            return denials + sum(_is_right(decoder, run, maze) for maze, run in forks)

        return max((each for each in equals if not each.is_aside), key=rights)

    def _is_the_answer(
        self, convention: Convention, decoder: Decoder, sealed: list[tuple[Maze, Remains | None]]
    ) -> bool:
        """On a corridor, a list of visits looks like the path, and "yes" is always right."""
        if decoder.source == "returned" and decoder.form in ("cells", "directions", "length"):
            return True
        denials = [_alone(decoder, run, maze) is None for maze, run in sealed if run]
        if decoder.form == "bool":  # only a "yes" that it gives out may have a crash as its "no"
            return all(denials) and bool(denials or decoder.source in ("returned", "printed"))
        if denials and all(denials):
            return True
        forks = _forks(convention) if decoder.form in ("cells", "marked") else []
        return 0 < len(forks) == self._rights(convention, decoder, forks)

    def is_right(self, convention: Convention, decoder: Decoder) -> bool:
        return self._rights(convention, decoder, _corridors(convention)[:2]) > 0

    def _rights(self, convention: Convention, decoder: Decoder, mazes: list[Maze]) -> int:
        return sum(_is_right(decoder, self._try(convention, maze), maze) for maze in mazes)

    def _mostly_agrees(self, convention: Convention, decoder: Decoder) -> bool:
        """A yes or no is easily right by chance, so it is also tried on some scattered walls."""
        model, chance, agreed = _corridors(convention)[0], random.Random(0), list[bool]()
        for _ in range(300):
            if len(agreed) == 24:
                break
            grid = np.array([[chance.random() < 0.45 for _ in row] for row in model.grid])
            grid[model.start] = grid[model.goal] = False
            maze = model.replace(grid=grid)
            rules = DOWN_AND_RIGHT, READING  # so that the answer is the same with any directions
            truths = {bool(bfs(*maze.replace(moves=rule).arguments())) for rule in rules}
            if len(agreed) % 2 and truths != {True}:
                grid[tuple(np.transpose(bfs(*model.replace(moves=4).arguments())))] = False
                maze, truths = model.replace(grid=grid), {True}
            if truths == {bool(len(agreed) % 2)}:
                run = self._try(convention, maze)
                agreed.append(not run or {bool(_reads(decoder, run, maze))} == truths)
        return sum(agreed) >= 0.9 * len(agreed)

    def with_sizes_in_order(self, convention: Convention, decoder: Decoder) -> Convention:
        """Only an oblong maze shows which of `n` and `m` counts the rows."""
        if convention.size or not {"rows", "cols"} <= convention.roles:
            return convention
        other = {"rows": "cols", "cols": "rows"}
        takes = tuple(other.get(role, role) for role in convention.takes)
        shared = tuple(s._replace(role=other.get(s.role, s.role)) for s in convention.shared)
        turned = replace(convention, takes=takes, shared=shared)
        mazes = [m for size in [(4, 7), (7, 4)] for m in _corridors(replace(convention, size=size))]
        return max([convention, turned], key=lambda each: self._rights(each, decoder, mazes))

    def directions(self, convention: Convention, decoder: Decoder) -> Moves:
        def answer_on(grid: Any, moves: int) -> tuple[Answer, Maze]:
            run = self._try(convention, maze := Maze(grid, moves=moves))
            return (_reads(decoder, run, maze) if run else Claim(flaw="error")), maze

        rows, cols = convention.size or (5, 5)
        slant = np.ones((rows, cols), int)
        for at in range(max(rows, cols)):
            slant[min(at, rows - 1), min(at, cols - 1)] = 0
        squeezes = _is_way(*answer_on(slant, 8))
        open_room, room = answer_on(np.zeros((rows, cols)), 4)
        goes_slantwise = _is_way(open_room, room.replace(moves=8), exact=False)
        if goes_slantwise and not squeezes and not _is_way(open_room, room):
            raise MazeError(
                f"{self.code.name} moves diagonally, but not between two walls. In mazelab a move "
                "needs only its target to be open, so this code cannot be judged fairly."
            )
        if not convention.is_told("goal") and not convention.is_told("start") or convention.size:
            snake = np.zeros((max(rows, 5), max(cols, 5)), int)
            snake[1, :-1] = snake[3, 1:] = 1
            too_small = snake.shape != (rows, cols)  # then the other directions are never needed
            snakes = [snake, snake.T] if rows == cols else [snake]
            if not too_small and all(answer_on(each, 4)[0] is None for each in snakes):
                return (*DOWN_AND_RIGHT, (1, 1)) if squeezes else DOWN_AND_RIGHT
        return READING if squeezes else FOUR

    def _allows(self, decoder: Decoder) -> bool:
        if self.answer == "printed":
            return decoder.source == "printed"
        return self.answer in (None, decoder.form)

    def _try(self, convention: Convention, maze: Maze) -> Remains | None:
        def solver(*_: Any) -> Remains:
            return remains_of(self.code, convention, maze)

        vars(solver)["own_file"] = self.code.plain.__code__.co_filename
        run = Guard(solver, maze, self.steps, max_seconds=2).run()
        self.first_error = self.first_error or run.error
        if isinstance(run.error, OutOfSteps):
            self._unfinished.add(maze)
        self.endings[describe_error(run.error) if run.error else ""] += 1
        remains: Remains | None = None if run.error else run.answer
        return remains


def _corridors(convention: Convention) -> list[Maze]:
    ends = convention.is_told("start"), convention.is_told("goal")
    return _corridors_of(convention.size, *ends, tuple(convention.moves))


@lru_cache(maxsize=64)
def _corridors_of(size: Cell | None, first: bool, last: bool, moves: Moves) -> list[Maze]:
    """Each has one route, which only goes down and right. They differ in size where they can.

    The last two run on past the goal, so code that is heading somewhere else cannot fit by chance.
    """
    routes = []
    for number, side in enumerate([5, 5, 6, 11, 5, 6]):
        rows, cols = shape = size or (side, side)
        across, down = [(0, 1)] * (cols - 1), [(1, 0)] * (rows - 1)
        bends = across[:1] + down + across[1:], down[:1] + across + down[1:]
        walk = [across + down, down + across, *bends][number % 4]
        route = np.cumsum([(0, 0), *walk], axis=0)[first : len(walk) + 1 - last]  # off the corners
        on = [(rows - 1, cols - n) if number == 4 else (rows - n, cols - 1) for n in (1, 2, 3)]
        routes.append(_corridor(shape, route.tolist(), on if number >= 4 else []))
    if first and last and not size:  # these never touch the first row or column
        inner = [(1, 2), (1, 3), (2, 3), (3, 3)], [(2, 1), (3, 1), (3, 2)]
        routes[4:4] = [_corridor((5, 5), route, []) for route in inner]
    return [maze.replace(moves=moves) for maze in routes]


def _corridor(shape: Cell, route: list[Cell], beyond: list[Cell]) -> Maze:
    grid, cells = np.ones(shape, int), np.array([*route, *beyond])
    grid[tuple(cells.T)] = 0
    # An open cell far from the route tells a table of the path from the maze itself.
    apart = np.argwhere(abs(np.argwhere(grid)[:, None] - cells).max(axis=2).min(axis=1) > 1)
    if len(apart):
        grid[tuple(np.argwhere(grid)[apart[0, 0]])] = 0
    return Maze(grid, route[0], route[-1])


def _forks(convention: Convention) -> list[Maze]:
    """Whether a search likes down or right better, it meets a dead end in one of these."""
    if convention.size:
        return []
    rows = "000001", "110111", "110111", "110000", "110110", "110110"
    maze = Maze(rows, moves=convention.moves)
    return [maze, maze.replace(grid=maze.grid.T)]


def _sealed(corridors: list[Maze]) -> Iterator[Maze]:
    """Two with a wall across them, and rooms in which only the start or the goal is shut off."""
    for corridor in corridors[:2]:
        path, grid = bfs(*corridor.replace(moves=4).arguments()), corridor.grid.copy()
        grid[path[-2]] = grid[path[-3]] = 1
        yield corridor.replace(grid=grid)
    for row, col in (corridor.start, corridor.goal):
        grid = np.zeros(corridor.grid.shape, int)
        grid[1:-1:2, 2:-1] = 1  # or a search that tries every route would take too long
        grid[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2] = 1
        grid[corridor.goal] = grid[corridor.start] = 0
        if not bfs(*corridor.replace(grid=grid, moves=8).arguments()):
            yield corridor.replace(grid=grid)


def _reads(decoder: Decoder, remains: Remains, maze: Maze) -> Answer:
    with suppress(Unreadable):
        return decoder.read(remains, maze)
    return Claim(flaw="unreadable")


def _alone(decoder: Decoder, remains: Remains, maze: Maze) -> Answer:
    """What this one source says, with no help from a True or False that is returned."""
    return _reads(decoder, remains._replace(returned=None) if decoder.is_aside else remains, maze)


def _is_right(decoder: Decoder, remains: Remains | None, maze: Maze) -> bool:
    if not remains:
        return False
    rules = maze, maze.replace(moves=8)
    return any(_is_way(_alone(decoder, remains, each), each) for each in rules)


def _is_way(answer: Answer, maze: Maze, exact: bool = True) -> bool:
    if isinstance(answer, Claim):
        if answer.flaw or answer.moves is None:
            return not answer.flaw
        least = len(bfs(*maze.arguments()) or ()) - 1
        return answer.moves == least or (answer.moves > least and not (exact and maze.grid.any()))
    return bool(answer and not path_fault(maze, answer[0]))


def _with_its_none(decoder: Decoder, sealed: list[tuple[Maze, Remains | None]]) -> Decoder:
    """Such as 0 or 999, if that is what it says of each sealed maze."""
    claims = {_reads(decoder, run, maze) if run else None for maze, run in sealed}
    claim = claims.pop() if len(claims) == 1 else None
    if isinstance(claim, Claim) and claim.moves is not None and not 0 < claim.moves < 25:
        return replace(decoder, none=claim.moves + decoder.offset)
    return decoder
