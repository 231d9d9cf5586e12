"""No false pass, failure or blame."""

import time
from collections import deque

import mistakes
import pytest
import styles

import mazelab
from mazelab import CheckFailed, MazeError, check, padded, passable
from mazelab.checking import examiner
from mazelab.checking.parts import PARTS
from mazelab.checking.tasks import TASKS
from mazelab.recording.story import Event

pytestmark = pytest.mark.usefixtures("steady_clock")
BFS, DFS, ALL = mistakes.BFS, mistakes.DFS, mistakes.ALL
A_STAR = """
import heapq
def solver(grid, start, goal, moves):
    def guess(r, c):
        return max(abs(r - goal[0]), abs(c - goal[1])) if len(moves) > 4 else abs(r - goal[0]) + abs(c - goal[1])
    heap, done = [(0, [start])] if free(grid, *start) else [], set()
    while heap:
        _, path = entry = heapq.heappop(heap)
        if path[-1] == goal:
            return path
        if path[-1] not in done:
            done.add(path[-1])
            for dr, dc in moves:
                r, c = path[-1][0] + dr, path[-1][1] + dc
                if free(grid, r, c):
                    heapq.heappush(heap, (len(path) + guess(r, c), path + [(r, c)]))
"""
DEEPENING = """
def solver(grid, start, goal, moves):
    def go(path, left):
        if path[-1] == goal:
            return path
        for dr, dc in moves if left else ():
            r, c = path[-1][0] + dr, path[-1][1] + dc
            if free(grid, r, c) and (r, c) not in path and (found := go(path + [(r, c)], left - 1)):
                return found
    for limit in range(min(20, len(grid) * len(grid[0]))) if free(grid, *start) else ():
        if found := go([start], limit):
            return found
"""
WRONG = {
    "an estimate added into the cost": ("shortest", A_STAR, "len(path) + guess", "entry[0] + 1 + guess"),
    "a cap on the depth": ("shortest", DEEPENING),
    "endless in a long dead end": ("path", DEEPENING, "range(min(20, len(grid) * len(grid[0])))", "range(len(grid) * len(grid[0]) if len(grid) < 8 else 10**9)"),
    "a key of row * 100 + col": ("shortest", BFS, "(r, c) not in seen", "r * 100 + c not in seen", "add((r, c))", "add(r * 100 + c)"),
    "a key of col * 256 + row": ("shortest", BFS, "(r, c) not in seen", "c * 256 + r not in seen", "add((r, c))", "add(c * 256 + r)"),
    "a queue of 100": ("shortest", BFS, "[start])])", "[start])], maxlen=100)"),
    "a queue that is full at 100": ("shortest", BFS, "and (r, c) not in seen", "and (r, c) not in seen and len(queue) < 100"),
    "a list of 1000 paths": ("all-paths", ALL, "return paths", "return paths[:1000]"),
}  # fmt: skip


def failure_of(solver, *arguments, **options):
    with pytest.raises(CheckFailed) as caught:
        check(solver, *arguments, **options)
    return caught.value


@pytest.mark.parametrize("name", WRONG)
def test_these_do_not_pass(name):
    kind, *recipe = WRONG[name]
    assert False in failure_of(mistakes.build(*recipe), kind).parts.values()


@pytest.mark.parametrize(
    "recipe",
    [
        (A_STAR,),
        (BFS, "return None", "return False"),
        (BFS, "(r, c) not in seen", "all(cell != (r, c) for cell in list(seen)) and not [cell for cell in seen if cell == (r, c)]"),
        (BFS, "    seen = {start}", "    table = [[0 for _ in range(600)] for _ in range(600)]\n    seen = {start}"),
    ],
)  # fmt: skip
def test_these_are_not_failed(recipe, capsys):
    check(mistakes.build(*recipe), "shortest")
    assert capsys.readouterr().out.startswith("Passed")


@pytest.mark.parametrize(
    ("part", "recipe"),
    [
        ("no path", (BFS, "    return None\n", "    return None\n", "path + [(r, c)]))\n    return None", "path + [(r, c)]))\n    return [] if not free(grid, *goal) else path")),
        ("shapes", (BFS, "c < len(grid[0])", "c < len(grid)")),
        ("endpoints", (BFS, "not free(grid, *start)", "False")),
        ("effort", mistakes.MISTAKES["late marks, paths"][2:]),
    ],
)  # fmt: skip
def test_one_fault_fails_one_part_and_can_be_left_out(part, recipe, capsys):
    solver = mistakes.build(*recipe)
    failure = failure_of(solver, "shortest")
    assert failure.parts == {each: each != part for each in PARTS}
    assert f"Fails: {part}." in str(failure)
    others = [each for each in PARTS if each != part]
    check(solver, "shortest", ["search", "shapes"] if part == "no path" else others)
    assert "Holds: search" in capsys.readouterr().out


def test_a_fault_of_the_search_is_not_put_down_to_the_shape_that_first_showed_it():
    oblong = mazelab.Maze(["0000", "0110", "0000"], (0, 0), (0, 3), moves=[(1, 0), (0, 1), (-1, 0)])
    tester = examiner.Examiner(mazelab.recursive_dfs, TASKS["shortest"])
    tester.examine([oblong], PARTS)
    square = tester.failures["search"].maze
    assert square.grid.shape == (4, 4) and square.moves == oblong.moves


def test_it_leads_with_the_search_and_not_with_an_edge_case():
    solver = mistakes.build(BFS, "not free(grid, *start)", "False", "popleft", "pop")
    failure = failure_of(solver, "shortest")
    assert failure.maze.grid.shape == (3, 3) and "a shortest path takes" in str(failure)
    with pytest.raises(MazeError, match="parts lists some of"):
        check(solver, parts=["speed"])


def test_a_solver_that_sleeps_gets_a_sample_and_the_pass_says_so(monkeypatch, capsys):
    monkeypatch.undo()  # the real clock
    monkeypatch.setattr(examiner, "SECONDS_TO_EXAMINE", 4)
    check(lambda *arguments: time.sleep(0.02) or mazelab.bfs(*arguments))
    assert "were not tried" in capsys.readouterr().out


@pytest.mark.parametrize(
    "edits",
    [
        ("def solver", "log = [0]\ndef solver", "seen.add((r, c))", "seen.add((r, c)); log.append(r)"),
        ("def solver", "count = {'n': 1}\ndef solver", "seen.add((r, c))", "seen.add((r, c)); count['n'] = 2"),
        ("def solver", "seen = set()\ndef solver", "seen = {start}", "seen.intersection_update([]); seen.add(start)"),
        ("seen = {start}", "seen, unused = {start}, [[0] * len(grid[0])] * len(grid)"),
    ],
)  # fmt: skip
def test_what_is_harmless_is_not_blamed(edits):
    failure = failure_of(mistakes.build(BFS, "popleft", "pop", *edits), "shortest")
    assert "Likely cause: It takes the newest" in str(failure)


def nearest_exit(grid, start, moves, marks=True):
    queue, seen = deque([(start, 0)] if passable(grid, *start) else []), {start}
    while queue:
        (r, c), steps = queue.popleft()
        if r in (0, len(grid) - 1) or c in (0, len(grid[0]) - 1):
            return steps
        for there in styles.neighbours(grid, (r, c), moves):
            if there not in seen or not marks:
                seen.add(there)
                queue.append((there, steps + 1))
    return None


def test_an_exercise_with_no_goal_is_shown_with_none():
    failure = failure_of(lambda *given: nearest_exit(*given, marks=False), like=nearest_exit)
    assert "still running" in str(failure) and " to (" not in str(failure)
    assert failure.trace.ends == ("start",) and not len(failure.trace.stops(Event.FOUND))


def reached(grid, start, moves):
    cells = [start] if passable(grid, *start) else []
    for cell in cells:
        cells += (
            [n for n in styles.neighbours(grid, cell, moves) if n not in cells][:99]
            if len(cells) < 50
            else []
        )
    return set(cells)


def test_of_two_collections_one_item_is_named():
    failure = failure_of(lambda *given: reached(*given) - {(1, 1)}, like=reached)
    assert (
        "Its answer is missing (1, 1)." in str(failure)
        and "(0, 0), " not in str(failure).split("\n", 1)[1]
    )


def test_a_table_with_two_columns_is_no_path():
    def same_grid(grid):
        return grid

    failure = failure_of(
        lambda grid: [row[::-1] if len(row) == 2 else row for row in grid], like=same_grid
    )
    assert "Its answer[0][0] is" in str(failure) and "path" not in repr(failure.trace)


def test_cells_of_the_ring_are_not_index_minus_one():
    @padded
    def around(grid, start, goal, moves):
        return {(start[0] + a, start[1] + b) for a, b in moves}

    def inside(grid, start, goal, moves):
        return set(styles.neighbours(grid, start, moves))

    assert "index -1" not in str(failure_of(around, like=inside))


def test_a_rule_of_sameness_that_raises(capsys):
    check(styles.cell_and_path, like=mazelab.bfs, same=lambda a, b: len(a) == len(b))
    failure = failure_of(lambda *_: None, like=mazelab.bfs, same=lambda a, b: len(a) == len(b))
    assert "same= raised TypeError" in str(failure)
    with pytest.raises(MazeError, match="same= itself raised KeyError"):
        check(mazelab.bfs, like=mazelab.bfs, same=lambda a, b: {}["length"])


def test_a_part_does_not_hold_if_it_has_a_failure_that_another_part_may_explain():
    def always_a_path(grid, start, goal, moves):
        return mazelab.bfs(grid, start, goal, moves) or [start] * passable(grid, *start)

    parts = failure_of(always_a_path).parts
    assert (parts["search"], parts["no path"], parts["endpoints"]) == (True, False, None)
