"""Pack recorded runs, and the script that shows them, for a browser."""

import base64
import html
import json
import re
import zlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from .listing import listing
from .palette import FILLS, PALETTE
from .recording.story import Event
from .recording.trace import Trace, deepest
from .recording.values import is_cell, text_of

RENDERER = "dom", "run", "board", "tree", "panels", "view"


def pack(traces: Sequence[Trace], **settings: Any) -> bytes:
    """JSON, then every array in it as differences split into byte planes, all deflated.

    A search repeats itself, so the differences are small and compress well. run.js unpacks it.
    """
    arrays: list[bytes] = []

    def set_aside(array: Any) -> dict[str, int]:
        differences = np.diff(array.astype("<i4").ravel(), prepend=np.int32(0))
        arrays.append(differences.view(np.uint8).reshape(-1, 4).T.tobytes())
        return {"packed": array.size}

    shared = {
        "palette": PALETTE,
        "fills": FILLS,
        "kinds": {event.name: event.value for event in Event},
        "deepest": deepest(traces),
    }
    runs = [_describe(trace) | shared for trace in traces]
    header = json.dumps({"runs": runs, **settings}, default=set_aside)
    return zlib.compress(b"".join([header.encode(), b"\n", *arrays]))


class _Codes(dict[Any, int]):
    """A value as one integer: 4n is the number n, 4n+1 a cell, 4n+2 the nth text, 3 nothing."""

    def __init__(self) -> None:
        self.texts: dict[str, int] = {}

    def __missing__(self, value: Any) -> int:
        if type(value) is int and abs(value) < 2**28:
            return self.setdefault(value, 4 * value)
        if is_cell(value) and min(value) >= -64 and max(value) < 8000:
            return self.setdefault(value, 4 * ((value[0] + 64) * 8192 + value[1] + 64) + 1)
        return 3 if value is ... else self.text(text_of(value))

    def text(self, text: str) -> int:
        return 4 * self.texts.setdefault(text, len(self.texts)) + 2

    def of(self, values: Sequence[Any]) -> Any:
        if not set(map(type, values)) <= {int, tuple}:  # True and 1.0 would be looked up as 1
            return np.fromiter(map(self.__missing__, values), np.int32, len(values))
        return np.fromiter(map(self.__getitem__, values), np.int32, len(values))


def _describe(trace: Trace) -> dict[str, Any]:
    code, rows = listing(trace.places)
    codes, maze = _Codes(), trace.maze
    return {
        "name": trace.name,
        "kind": trace.kind,
        "ring": trace.ring,
        "shape": maze.grid.shape,
        "walls": base64.b64encode(np.packbits(maze.grid).tobytes()).decode(),
        "start": maze.start,
        "goal": maze.goal,
        "path": np.array(trace.path or [], object).reshape(-1, 2).T.clip(-9999, 9999),
        "failed": trace.error is not None,
        "listsPaths": trace.outcome.startswith("found") or bool(trace.events["found"][-1] > 1),
        "code": code,
        "lines": np.array(rows)[trace.lines],
        "frames": trace.frames,
        "variables": [
            {"name": name, "steps": np.array(steps), "values": codes.of(values)}
            for name, steps, values in trace.variables
        ],
        "panels": [
            panel._asdict()
            | {"values": np.array([*map(codes.text, panel.values)]) if panel.kind == "output" else codes.of(panel.values)}
            for panel in trace.panels
        ],
        "texts": list(codes.texts),
        "events": trace.events,
        "nodes": trace.nodes,
        "paints": trace.paints,
        "tree": trace.tree(),
        "sentences": [trace.sentences[event] for event in Event],
    }


@cache
def static(name: str) -> str:
    return (files("mazelab") / "static" / name).read_text(encoding="utf-8")


@cache
def script(*modules: str) -> str:
    """The renderer and these modules as one script, since a page has no files to import."""
    code = "\n".join(static(f"{name}.js") for name in (*RENDERER, *modules))
    code = re.sub(r"^import .*\n|^export (?!default)|/\*\*(?s:.*?)\*/", "", code, flags=re.M)
    return re.sub(r"^\s+", "", code, flags=re.M)


def fragment(packed: bytes, poster: bytes, description: str) -> str:
    """A player that needs no kernel and no network. Without scripts it is just the poster."""
    code, style = script("predict", "player"), static("player.css")
    # Outputs saved by different releases can share a page, so each release has its own names.
    name = f"mazelab-{zlib.crc32((code + style).encode()):08x}"
    style = json.dumps(re.sub(r"\s+", " ", style).replace(".mazelab", f".{name}"))
    picture = f'<img alt="{html.escape(description)}" src="data:image/png;base64,{_base64(poster)}">'
    return (
        f'<div class="mathjax_ignore"><{name} data-runs="{_base64(packed)}">{picture}</{name}></div>\n'
        f'<script>if (!customElements.get("{name}")) {{\n"use strict";\n{code}\n'
        f'definePlayer("{name}", {style});\n}}</script>'
    )


def document(title: str, body: str, style: str = "") -> str:
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">
<title>{html.escape(title)}</title>
<style>{static("page.css")}{style}</style></head>
<body>{body}</body></html>
"""


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
