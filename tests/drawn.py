"""Read back what a player has drawn, to hold it against the recording."""

import linecache

import numpy as np
from playwright.sync_api import expect

from mazelab.palette import FILLS, PALETTE

# The frame round the maze is the only thing drawn in the ring's colour, so it gives the extent.
EXTENT = """(canvas, colour) => {
    const {width, height} = canvas;
    const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer);
    const edge = Number("0xff" + colour.match(/\\w\\w/g).reverse().join(""));
    const [first, last] = [pixels.indexOf(edge), pixels.lastIndexOf(edge)];
    return [first % width + 1, Math.floor(first / width) + 1, last % width];
}"""
COLOURS = """(canvas, points) => points.map(([x, y]) => "#" +
    [...canvas.getContext("2d").getImageData(x, y, 1, 1).data].slice(0, 3)
        .map((n) => n.toString(16).padStart(2, "0")).join(""))"""


def spot(view, trace, cell, down=0.5, across=0.5):
    """Where a cell is on the canvas."""
    return spots(view, trace, [cell], down, across)[0]


def spots(view, trace, cells, down, across):
    left, top, right = board(view).evaluate(EXTENT, PALETTE["ring"])
    size = (right - left) / (trace.maze.grid.shape[1] + 2 * trace.ring)
    return [
        {"x": left + (c + trace.ring + across) * size, "y": top + (r + trace.ring + down) * size}
        for r, c in cells
    ]


def board(view):
    return view.locator(".ml-board canvas")


def assert_shows(view, trace, step, code=True):
    """The colours, the lit line, the sentence, the frontier and the counters are this step's."""
    event = trace.event_at(step)
    if event["step"] == step:
        expect(view.locator(".ml-sentence")).to_contain_text(trace.sentence_at(step))
    expect(view.locator(".ml-counters b").first).to_have_text(f"{event['visits']:,}")

    states = trace.states_at(step)
    for cell in (trace.path or []) if step == trace.last else []:
        states[cell] = FILLS.index("path")
    cells = list(np.ndindex(states.shape))
    # Lines, marks and letters cover parts of a cell, so its fill need show at only some points.
    seen = [
        board(view).evaluate(COLOURS, [[*p.values()] for p in spots(view, trace, cells, *at)])
        for at in [(0.17, 0.3), (0.3, 0.83), (0.83, 0.7), (0.7, 0.17), (0.19, 0.19), (0.78, 0.5)]
    ]
    for cell, colours in zip(cells, zip(*seen, strict=True), strict=True):
        assert PALETTE[FILLS[states[cell]]] in colours, (step, cell, colours)

    if code:
        function, number = trace.places[trace.lines[step]]
        line = linecache.getline(function.co_filename, number).strip()
        expect(view.locator(".ml-lit")).to_contain_text("def " if line.startswith("@") else line)
    held = [text.removeprefix("visit") for text in trace.panels[0].at(step)]
    shown = view.locator(".ml-entries").first.locator(".ml-entry").all_inner_texts()
    shown = [text.removeprefix("visit") for text in shown]
    assert (shown[:1], shown[-1:]) == (held[:1], held[-1:])
    assert all(entry in held for entry in shown)
