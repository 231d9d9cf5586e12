"""Learn maze search by stepping through the code that runs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .examples import gallery
from .maze import FOUR, KNIGHT, OPEN, READING, STRAIGHT_FIRST, VISITED, WALL, Maze, MazeError
from .padding import pad, padded
from .solvers import backtrack, bfs, passable, path_to, recursive_dfs, stack_dfs
from .solving import Result, all_paths, solve

if TYPE_CHECKING:
    from .checking.check import CheckFailed, check
    from .explorer import explore
    from .generators import generate
    from .readers import load, parse
    from .showing.listing import source
    from .showing.player import compare, play
    from .showing.plots import show

# Loaded on first use, so that solving never waits for matplotlib or Jupyter.
_LAZY = {
    "CheckFailed": "checking.check",
    "check": "checking.check",
    "compare": "showing.player",
    "explore": "explorer",
    "generate": "generators",
    "load": "readers",
    "parse": "readers",
    "play": "showing.player",
    "show": "showing.plots",
    "source": "showing.listing",
}

__all__ = [
    "FOUR", "KNIGHT", "OPEN", "READING", "STRAIGHT_FIRST", "VISITED", "WALL",
    "CheckFailed", "Maze", "MazeError", "Result",
    "all_paths", "backtrack", "bfs", "check", "compare", "explore", "gallery", "generate", "load",
    "pad", "padded", "parse", "passable", "path_to", "play", "recursive_dfs", "show", "solve",
    "source", "stack_dfs",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'mazelab' has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
