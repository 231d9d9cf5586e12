"""Code as people write it."""

import copy
import json

import mistakes
import pytest
from as_written import FILES, NOT_CLEAR
from helpers import distance, mazes
from hypothesis import given

import mazelab
from mazelab import CheckFailed, Maze, MazeError, adapt, check, compare, gallery, play, solve
from mazelab.checking.scripts import solver_in
from mazelab.cli import main

SQUARE = Maze(["0001", "0100", "0110", "0000"])


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(source):
        (tmp_path / "mine.py").write_text(source)
        return "mine.py"

    return save


def function_in(name, function):
    return mistakes.build(FILES[name][0], name=function)


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_rightly_and_gets_a_true_report_card(name, saved, capsys):
    source, words, kind, failing = FILES[name]
    status = main(["check", saved(source), "--as", kind, "--json"])
    report = json.loads(capsys.readouterr().out)
    assert all(word in report["reading"] for word in words.split("|")), report["reading"]
    assert {part for part, holds in report["parts"].items() if holds is False} == failing
    assert (status, report["maze"] is not None) == (int(bool(failing)), bool(failing))


@pytest.mark.parametrize("name", FILES)
def test_a_file_plays(name, saved, capsys, tmp_path):
    assert main(["play", saved(FILES[name][0])]) == 0
    out = capsys.readouterr().out
    assert ("a path of" in out or "answered" in out) and "visits)" in out, out
    assert ("its own maze" in out) == (name in list(FILES)[:2] or name.startswith("letters"))
    assert "<mazelab-" in (tmp_path / "mine.html").read_text()


def test_a_file_plays_on_its_own_maze_as_it_was_before_the_demonstration(saved, tmp_path):
    solver, script = solver_in(tmp_path / saved(FILES["four numbers"][0]), None, as_main=True)
    assert script.own_maze(solver) == Maze(["000", "010", "010"])
    source = FILES["letters, and x before y"][0].replace('"#..."', '"#,.."')
    solver, script = solver_in(tmp_path / saved(source), None, as_main=True)
    assert script.own_maze(solver) == Maze(["0010", "1000", "0010"], (0, 1), (2, 0))


def test_play_replaces_only_a_player_unless_told(saved, tmp_path, capsys):
    (tmp_path / "mine.html").write_text("my page")
    assert main(["play", saved(FILES["four numbers"][0])]) == 2
    assert (tmp_path / "mine.html").read_text() == "my page"


@pytest.mark.parametrize("name", NOT_CLEAR)
def test_what_is_not_clear_is_refused_with_an_adapter_and_no_blame(name, saved, capsys):
    assert main(["check", saved(NOT_CLEAR[name]), "--json"]) == 2
    out, error = capsys.readouterr()
    assert out == "" and "no verdict" in error and "def solver(grid, start, goal, moves)" in error


WANDERER = """
class Guard:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def walk(self, grid):
        for dx, dy in (-1, 0), (1, 0), (0, -1), (0, 1):
            if grid[self.y + dy][self.x + dx] == 0:
                self.x, self.y = self.x + dx, self.y + dy
                return grid
        raise IndexError
"""


def test_a_method_that_solves_nothing_is_refused_and_its_adapter_makes_the_object(saved, capsys):
    assert main(["check", saved(WANDERER)]) == 2
    assert "answer = Guard(x, y).walk(grid)" in capsys.readouterr().err


def test_the_users_globals_are_as_before(capsys):
    rat = function_in("globals that follow the maze", "rat")
    names = "maze", "N", "visited", "route"
    objects = [rat.__globals__[name] for name in names]
    values = copy.deepcopy(objects)
    assert solve(SQUARE, rat).length == 6
    assert play(SQUARE, rat).visits[0] == (0, 0)
    with pytest.raises(CheckFailed):
        check(rat)
    assert all(rat.__globals__[name] is each for name, each in zip(names, objects, strict=True))
    assert objects == values


def test_every_entry_point_takes_it_and_says_how_it_was_read(capsys):
    escape = function_in("a string of directions", "escape")
    assert "Read escape as" in repr(solve(SQUARE, escape))
    assert "Read escape as" in play(SQUARE, escape).traces[0].note
    assert compare(SQUARE, escape, mazelab.bfs).traces[0].path[-1] == SQUARE.goal
    check(escape, "shortest", parts=["search", "no path"])
    assert "Holds: search, no path." in capsys.readouterr().out
    panel = mazelab.explore(SQUARE, escape)
    assert panel._order.layout.display == "none"
    panel.maze = SQUARE.replace(goal=(0, 1))
    assert panel.maze == SQUARE and "always the corner" in panel._refusal.value
    with pytest.raises(MazeError, match="always the corner"):
        play(SQUARE.replace(goal=(0, 1)), escape)


def test_an_answer_without_cells_is_not_given_any():
    source = "from collections import deque\nimport itertools\nList = list\n"
    kind = mistakes.build(source + FILES["an online judge's class"][0], name="Solution")
    for method in (kind.shortest, kind().shortest):
        result = solve(gallery["classic"], method)
        assert (result.path, result.length) == (None, 7)
    with pytest.raises(MazeError, match="too little"):
        check(function_in("only yes or no", "reachable"), "shortest")


def test_keywords_overrule():
    reachable = function_in("only yes or no", "reachable")
    assert "inside a ring" in adapt(reachable, ring=True).reading
    assert "8 directions" in adapt(reachable, moves=8).reading
    with pytest.raises(MazeError, match="not clear"):
        adapt(reachable, open=1, wall=0)
    with pytest.raises(MazeError, match="order is one of"):
        adapt(reachable, order="diagonal")
    odd = mistakes.build(
        FILES["only yes or no"][0], "(maze, start, end)", "(end, maze, start)", name="reachable"
    )
    assert solve(SQUARE, adapt(odd, takes="goal maze start")).claim


@pytest.mark.parametrize("names", ["grid, start, goal, moves", "a, b, c_, d", "maze, s, t, dirs"])
def test_a_solver_of_our_own_convention_is_never_read_in_another(names):
    calls = []
    wrong = eval(f"lambda {names}: calls.append(1)", {"calls": calls})
    assert adapt(wrong) is wrong and not calls


SEARCH = adapt(function_in("letters, and x before y", "search"))


@given(mazes(side=6))
def test_adapted_code_gives_the_answers_of_the_code(maze):
    maze = maze.replace(moves=4)
    if maze.is_open(maze.start) and not SEARCH.cannot_take(maze):
        assert solve(maze, SEARCH).length == distance(maze)


def test_code_with_half_a_bounds_check_plays_up_to_its_crash():
    def search(grid, start, goal):
        paths, seen = [[start]], {start}
        for path in paths:
            r, c = path[-1]
            if (r, c) == goal:
                return path
            for a, b in (r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1):
                if a >= 0 and b >= 0 and grid[a][b] == 0 and (a, b) not in seen:
                    seen.add((a, b))
                    paths.append([*path, (a, b)])
        return None

    assert "IndexError" in repr(play(gallery["tiny"], search))
    with pytest.raises(CheckFailed, match="IndexError"):
        check(search)


PATH_AND_VISITS = """
def search(grid, start, goal):
    paths, seen, order = [[start]] * (grid[start[0]][start[1]] == 0), {start}, []
    for path in paths:
        order.append(path[-1])
        if path[-1] == goal:
            return FOUND
        for a, b in (1, 0), (-1, 0), (0, 1), (0, -1):
            r, c = cell = path[-1][0] + a, path[-1][1] + b
            if free(grid, r, c) and cell not in seen:
                seen.add(cell)
                paths.append(path + [cell])
    return NONE
"""


@pytest.mark.parametrize(
    ("found", "none"),
    [("path, order", "[], order"), ("path, order", "None, order"), ("order, path", "order, []"), ("order, path", "None"), ("[path, order]", "[[], order]"), ("path, len(order)", "None, len(order)"), ("len(order), path", "0, []")],
)  # fmt: skip
def test_the_path_is_found_among_other_things_that_are_returned(found, none):
    search = adapt(mistakes.build(PATH_AND_VISITS, "FOUND", found, "NONE", none, name="search"))
    for maze in gallery.values():
        assert solve(maze, search).length == distance(maze.replace(moves=4))
