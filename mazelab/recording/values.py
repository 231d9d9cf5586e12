"""Small, unchanging stand-ins for a program's values. None of this runs the program's code."""

from collections import deque, namedtuple
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from types import MemberDescriptorType
from typing import Any

import numpy as np

from ..maze import Cell
from ..running.paths import is_cell

UNSEEN: Any = ...  # stands for a value that is not there, or is not kept
_FIELDS = MemberDescriptorType, type(vars(namedtuple("Pair", "a b"))["a"])
_BUILT_IN = list, tuple, deque, set, dict, str, np.ndarray
_TUPLE_HASH: Any = tuple.__hash__
_READING = "__getitem__", "__iter__", "__len__", "__contains__"


@dataclass(frozen=True, order=True, slots=True)
class Route:
    """A list of cells, of which only the end is kept."""

    last: Cell | complex
    length: int


def _built_in(kind: Any) -> Any:
    """The built-in collection that this class is read as, unless it has its own way to be read."""
    for base in _BUILT_IN:
        if issubclass(kind, base):
            same = all(getattr(kind, name, 0) is getattr(base, name, 0) for name in _READING)
            return base if same or base is dict else None  # a dict is only read by dict.get
    return None


built_in: Callable[[Any], Any] = lru_cache(maxsize=256)(_built_in)


def item_of(owner: Any, key: Any) -> Any:
    """`owner[key]`, but a defaultdict gains no key. Raises if that is not possible."""
    base = built_in(type(owner))
    if base is dict and is_plain(key):
        return dict.get(owner, key, UNSEEN)
    if base and base is not dict and (type(key) is int or isinstance(key, np.integer)):
        return owner[key]
    raise LookupError


def attribute_of(owner: Any, name: str) -> Any:
    """`owner.name`, but no property is called. Raises if that is not possible."""
    shared: Any = getattr(type(owner), name, UNSEEN)
    if type(shared) in _FIELDS:
        return shared.__get__(owner)
    return object.__getattribute__(owner, "__dict__").get(name, shared)


def number(value: Any) -> Any:
    """Raises unless arithmetic on the value is Python's own."""
    if type(value) is int or isinstance(value, np.integer):
        return value
    raise TypeError


def is_plain(value: Any) -> bool:
    """Can it be hashed and compared without running the program's code?"""
    if built_in(type(value)) is tuple and type(value).__hash__ is _TUPLE_HASH:
        return all(map(is_plain, tuple.__iter__(value)))
    return type(value) in (int, float, complex, str, bool, type(None))


def freeze(value: Any, depth: int = 3) -> Any:
    """Numbers, short strings and tuples of them. Whatever is too big becomes UNSEEN."""
    kind = type(value)
    if kind is int or is_cell(value) or value is None or kind in (bool, float, complex):
        return value
    base = built_in(kind)
    if issubclass(kind, np.generic):
        return value.item()
    if base is np.ndarray:
        return tuple(value.tolist()) if value.shape == (2,) else UNSEEN
    if base is str:
        return value[:40]
    if depth == 0 or callable(value) or base is set:
        return UNSEEN
    if base is dict:
        named = len(dict.keys(value)) <= 8 and all(type(key) is str for key in dict.keys(value))
        parts: Any = dict.values(value) if named else ()
    elif base:
        parts = value
        if len(value) > (2 if base is tuple else 0):
            ends = [_as_pair(value[at]) for at in (0, len(value) // 2, -1)]
            if all(is_cell(end) or type(end) is complex for end in ends):
                return Route(ends[-1], len(value))
    else:
        parts = _fields_of(value)
    return tuple([freeze(part, depth - 1) for part in parts]) if 0 < len(parts) <= 8 else UNSEEN


def _as_pair(value: Any) -> Any:
    """Frozen just deep enough to show whether it is a cell."""
    if built_in(type(value)) in (list, tuple, deque):
        return (freeze(value[0], 0), freeze(value[1], 0)) if len(value) == 2 else UNSEEN
    return freeze(value, 1) if built_in(type(value)) is not dict else UNSEEN


def _fields_of(value: Any) -> list[Any]:
    try:
        names = getattr(type(value), "__slots__", 0) or object.__getattribute__(value, "__dict__")
        return [attribute_of(value, name) for name in names]  # type: ignore[union-attr]
    except AttributeError:
        return []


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
    if value is UNSEEN or (isinstance(value, int) and value.bit_length() > 100):
        return "…"
    return repr(value)
