"""Recorded runs as compact bytes for the browser. unpack.js is the reverse.

The bytes are a line of JSON and then its integer arrays, all deflated. A search repeats itself,
so an array is stored as its differences where that helps, with all its low bytes first.
"""

import base64
import json
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..maze import move_name
from ..plots import FILLS, MAX_DETAILED_CELLS, MAX_LABELLED_CELLS, PALETTE
from ..recording.panels import Panel
from ..recording.story import Event
from ..recording.trace import Outcome, Trace, deepest
from ..recording.values import UNSEEN, text_of
from ..running.paths import is_cell
from .listing import Token, listing

Retouch = Callable[[list[Token]], list[Token]]


def pack(traces: Sequence[Trace], retouch: Retouch = list, **settings: Any) -> bytes:
    """`retouch` may change each line of code before it is shown."""
    arrays: list[bytes] = []

    def set_aside(array: Any) -> dict[str, int]:
        array = array.astype("<i4").ravel()
        differences = array.copy()
        differences[1:] -= array[:-1]
        summed = array.size > 200 and _packed_size(differences) < _packed_size(array)
        array = differences if summed else array
        zigzag = (array << 1) ^ (array >> 31)  # so that -1 is as short as 1
        planes = zigzag.view(np.uint8).reshape(-1, 4).T
        planes = planes[: (int(zigzag.view("<u4").max(initial=0)).bit_length() + 7) // 8]
        arrays.append(planes.tobytes())
        return {"packed": array.size, "planes": len(planes), "summed": summed}

    shared = {
        "palette": PALETTE,
        "fills": FILLS,
        "limits": {"detailed": MAX_DETAILED_CELLS, "labelled": MAX_LABELLED_CELLS},
        "kinds": {event.name: event.value for event in Event},
        "deepest": deepest(traces),
    }
    runs = [_describe(trace, retouch) | shared for trace in traces]
    header = json.dumps({"runs": runs, **settings}, default=set_aside)
    data = b"".join([header.encode(), b"\n", *arrays])
    return zlib.compress(data)


def _packed_size(array: Any) -> int:
    """Judged from a sample."""
    return len(zlib.compress(array[len(array) // 2 :][:2000].tobytes(), 1))


def _describe(trace: Trace, retouch: Retouch) -> dict[str, Any]:
    code, rows = listing(trace.places)
    code = [(number, retouch(tokens)) for number, tokens in code]
    lines = np.array(rows, np.int32)[trace.lines]
    codes, maze = _Codes(), trace.maze

    def variable(name: str, steps: Sequence[int], values: list[Any]) -> dict[str, Any]:
        """Its steps are given as the lines that assign it, and a count for each run of one."""
        counts = np.bincount(np.array(steps, np.int32), minlength=len(lines))[: len(lines)]
        used = np.bincount(lines[counts > 0], minlength=len(code)) > 0
        when = {"on": np.flatnonzero(used), "counts": counts[used[lines]]}
        return {"name": name, **when, "values": codes.of(values)}

    def panel(panel: Panel) -> dict[str, Any]:
        printed = panel.kind == "output"
        values = np.array([*map(codes.text, panel.values)]) if printed else codes.of(panel.values)
        return panel._asdict() | {"values": values}

    return {
        "name": trace.name,
        "told": trace.told,
        "note": trace.note,
        "kind": trace.kind,
        "holding": trace.holding,
        "distances": trace.distances,
        "ring": trace.ring,
        "shape": maze.grid.shape,
        "walls": base64.b64encode(np.packbits(maze.grid).tobytes()).decode(),
        "start": maze.start,
        "goal": maze.goal,
        "ends": trace.ends,
        "path": np.array(trace.path or [], object).reshape(-1, 2).T.clip(-9999, 9999),
        "failed": trace.error is not None,
        "solved": trace.outcome is Outcome.PATH,
        "order": "" if trace.own_moves else ", ".join(map(move_name, maze.moves)),
        "finds": np.flatnonzero(trace.events["kind"] == Event.FOUND),
        "turns": trace.turns(),
        "listsPaths": trace.lists_paths,
        "code": code,
        "lines": lines,
        "frames": trace.frames,
        "variables": [variable(*each) for each in trace.variables],
        "panels": [panel(each) for each in trace.panels],
        "texts": list(codes.texts),
        "events": trace.events,
        "nodes": trace.nodes,
        "paints": trace.paints,
        "arrows": trace.arrows,
        "remarks": trace.remarks,
        "pathNode": trace.path_node(),
        "tree": trace.tree(),
        "sentences": [trace.sentences[event] for event in Event],
    }


class _Codes(dict[Any, int]):
    """A value as one integer: 4n is the number n, 4n+1 a cell, 4n+2 the nth text, 3 nothing."""

    def __init__(self) -> None:
        self.texts: dict[str, int] = {}

    def __missing__(self, value: Any) -> int:
        if type(value) is int and abs(value) < 2**28:
            return self.setdefault(value, 4 * value)
        if is_cell(value) and min(value) >= -64 and max(value) < 8000:
            return self.setdefault(value, 4 * ((value[0] + 64) * 8192 + value[1] + 64) + 1)
        return 3 if value is UNSEEN else self.text(text_of(value))

    def text(self, text: str) -> int:
        return 4 * self.texts.setdefault(text, len(self.texts)) + 2

    def of(self, values: Sequence[Any]) -> Any:
        if not set(map(type, values)) <= {int, tuple}:  # True and 1.0 would be looked up as 1
            return np.fromiter(map(self.__missing__, values), np.int32, len(values))
        return np.fromiter(map(self.__getitem__, values), np.int32, len(values))
