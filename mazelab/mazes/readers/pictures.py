"""Read a picture of a maze. A reading counts only if nearly every cell is plainly wall or open."""

from typing import Any

import numpy as np

from ...maze import MazeError
from .colours import Picture, decode_picture
from .lattice import Mask, blocks, rooms, runs, share
from .sketch import Sketch, gaps, is_walled, pieces_less_loops, rings_one_web, sides

VIRIDIS = [68, 1, 84], [253, 231, 37]  # matplotlib's usual colours for 0 and 1
WHICH = 'pass wall="dark" or wall="light".'


def read_picture(data: bytes, wall: Any) -> Sketch:
    """The whole picture if that is a walled maze, or else what is inside its margin."""
    if wall not in (None, "dark", "light"):
        raise MazeError(f"A picture's walls have no symbol: {WHICH}")
    picture = decode_picture(data)
    whole = _as_lines(picture) or _as_blocks(picture, wall)
    if isinstance(whole, Sketch) and is_walled(whole.walls):
        return whole
    paper = np.median(picture.palette[np.concatenate(sides(picture.pixels))], 0)
    depth = np.abs(picture.palette - paper).max(1).astype(np.uint8)[picture.pixels]
    inked = np.append(depth[depth > 20], np.uint8(50))
    ink = depth > 0.4 * np.percentile(inked, 75)  # not the blur around it
    box = _outline(ink)
    kept = ink[box].sum() / max(ink.sum(), 1)  # the rest must be a caption, and no part of a maze
    if ink[box].shape != ink.shape and kept > (0.95 if isinstance(whole, Sketch) else 0.4):
        edge = 3 + max(ink.shape) // 200  # of matplotlib's frame, which may stand apart
        inner, framed = np.s_[edge:-edge, edge:-edge], all(map(np.all, sides(ink[box])))
        part = _as_lines(cropped := picture[box])
        if framed and not part:
            part = _as_lines(cropped[inner][_outline(ink[box][inner])])
        part = part or _as_blocks(cropped, wall)
        if isinstance(part, Sketch) and (framed or is_walled(part.walls, 5)):
            return part
        if isinstance(part, MazeError) and isinstance(whole, MazeError):
            raise part
    if isinstance(whole, MazeError):
        raise whole
    by_pixel = whole.walls.shape == ink.shape
    if paper.min() > 200 and not (wall or by_pixel or any(map(np.any, sides(ink)))):
        raise MazeError(f"The blank edge may be a margin. Crop it off, or to keep it {WHICH}")
    return whole


def _outline(ink: Mask) -> tuple[slice, ...]:
    """The largest block of ink, between its outermost long lines: no margin, caption or ticks."""
    spans = [np.arange(length) for length in ink.shape]
    for turn in range(6):
        block, across = ink[np.ix_(*spans)], 1 - turn % 2
        filled = block.any(across) if turn < 4 else block.sum(across) > block.shape[across] / 2
        if len(ends := np.flatnonzero(np.diff(np.pad(filled, 1))).reshape(-1, 2)):
            first, last = max(ends, key=np.ptp) if turn < 4 else (ends.min(), ends.max())
            spans[turn % 2] = spans[turn % 2][first:last]
    return tuple(slice(span[0], span[-1] + 1) if len(span) else slice(0) for span in spans)


def _as_lines(picture: Picture) -> Sketch | MazeError | None:
    """None if this is no maze of thin walls."""
    if min(picture.pixels.shape) <= 12:
        return None
    tone = picture.tone
    ink = (tone < 65 if (tone < 50).mean() < 0.5 else tone > 35) & ~picture.odd  # the rarer one
    if not (probes := rooms(ink)):
        return None
    inked = share(ink, probes)
    if (walls := inked > 0.5)[1::2, 1::2].any() or not is_walled(walls):
        return None
    used = walls[::2, 1::2].any(1), walls[1::2, ::2].any(0)
    if walls[::2, ::2].mean() < 0.7 or any(np.gcd.reduce(np.flatnonzero(x)) > 1 for x in used):
        return None  # many corners or lines have no walls, so the real rooms are larger
    unclear = (share(picture.odd, probes) > 0.1) & ~walls | (np.abs(inked - 0.5) < 0.25)
    unclear[::2, ::2] = False  # a corner is whatever reaches it
    return _sketch(walls, unclear)


def _as_blocks(picture: Picture, wall: str | None) -> Sketch | MazeError:
    probes = blocks(tone := np.where(picture.odd, np.int8(100), picture.tone))
    darkness = share(tone < 50, probes)
    between = picture.odd | (np.abs(tone - 50) < 20)
    unclear = (share(between, probes) > 0.3) | (np.abs(darkness - 0.5) < 0.3)
    cells = {"dark": (darkness > 0.5) & ~unclear, "light": (darkness < 0.5) & ~unclear}
    # Cells that are too large miss what is drawn between them.
    drawn = (tone < 50).mean()
    too_coarse = cells["dark"].mean() <= drawn / 2 or cells["light"].mean() <= (1 - drawn) / 2
    # Any picture at all is a grid of tiny cells, but then no wall or no corridor is one cell wide.
    narrow = [runs(each) == 1 for each in cells.values()]
    too_fine = max(unclear.shape) > 16 and any(each.sum() <= 0.03 * len(each) for each in narrow)
    if too_coarse or too_fine and not (wall and unclear.shape == tone.shape):
        return MazeError(
            "No square cells were found: this may be a photo, or a maze of another shape. "
            f"If each pixel is a cell, say which are walls: {WHICH}"
        )
    if name := wall or _wall_colour(cells, picture.dark, picture.light):
        return _sketch(cells[name], unclear)
    return MazeError(f"Either colour could be the walls: {WHICH}")


def _wall_colour(cells: dict[str, Mask], dark: Any, light: Any) -> str:
    """The colour that rings one web of corridors, or else the usual one. Empty if neither."""
    usual = "dark" if np.ptp(light) < 40 else "light" * np.allclose([dark, light], VIRIDIS, atol=12)
    for name, walls in cells.items():
        if name != usual and rings_one_web(walls):
            doors = len(gaps(walls))  # just one may be a wall of the usual colour, with no ring
            return name if doors > 1 or not usual else usual * doors
        is_ring = name != usual and is_walled(walls, 5) and walls[1:-1, 1:-1].mean() < 0.5
        if is_ring and pieces_less_loops(walls) > 1:
            return ""  # as open cells, these would be a way round the edge and some sealed rooms
    return usual


def _sketch(walls: Mask, unclear: Mask) -> Sketch | MazeError:
    marks = [(row, col) for row, col in np.argwhere(unclear)[:3].tolist()]
    if len(marks) > 2:
        return MazeError(
            f"{unclear.sum():,} cells, such as {marks[0]}, are not plainly wall or open. "
            "Save the maze in two colours, with nothing drawn on it."
        )
    where = " and ".join(map(str, marks))
    doubt = f"There is a mark at {where}, which may be the start or the goal."
    return Sketch(walls & ~unclear, True, doubts={"start": doubt, "goal": doubt} if marks else {})
