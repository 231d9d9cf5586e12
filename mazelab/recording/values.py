"""Small, unchanging stand-ins for a program's values. None of this runs the program's code."""

from collections import deque
from dataclasses import dataclass
from typing import Any, TypeGuard

import numpy as np

from ..maze import Cell


@dataclass(frozen=True, order=True, slots=True)
class Route:
    """A list of cells, of which only the end is kept."""

    last: Cell
    length: int


def is_cell(value: Any) -> TypeGuard[Cell]:
    return type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int


def freeze(value: Any, depth: int = 3) -> Any:
    """Numbers, short strings and tuples of them. Whatever is too big becomes `...`."""
    kind = type(value)
    if kind is int or is_cell(value) or value is None or kind is bool or kind is float:
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return tuple(value.tolist()) if value.shape == (2,) else ...
    if isinstance(value, str):
        return value[:40]
    if depth == 0 or callable(value):
        return ...
    if isinstance(value, tuple | list | deque):
        if value and (len(value) > 2 or not isinstance(value, tuple)):
            first, last = freeze(value[0], 1), freeze(value[-1], 1)
            if is_cell(first) and is_cell(last):
                return Route(last, len(value))
        parts = value
    elif isinstance(value, dict) and all(
        type(key) is str for key, _ in zip(value, "..", strict=False)
    ):
        parts = value.values()  # type: ignore[assignment]
    elif slots := getattr(kind, "__slots__", None):
        parts = [getattr(value, name, None) for name in slots]
    elif fields := getattr(value, "__dict__", None):
        parts = fields.values()
    else:
        return ...
    return tuple([freeze(part, depth - 1) for part in parts]) if 0 < len(parts) <= 8 else ...


def text_of(value: Any) -> str:
    """
    >>> text_of(freeze((2 ** 0.5, (1, 2), [(0, 0), (1, 2)])))
    '(1.41, (1, 2), […])'
    """
    if isinstance(value, Route):
        return f"[{'…, ' * (value.length > 1)}{value.last}]"
    if isinstance(value, tuple):
        named = any(map(is_cell, value))  # as in (cell, path), where the path ends at the cell
        parts = ("[…]" if named and isinstance(part, Route) else text_of(part) for part in value)
        return f"({', '.join(parts)})"
    if isinstance(value, float):
        return str(round(value, 2))
    if value is ... or (isinstance(value, int) and value.bit_length() > 100):
        return "…"
    return repr(value)
