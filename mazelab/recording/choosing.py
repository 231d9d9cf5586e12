"""Choose the one reading of a run that stands, or none."""

from contextlib import suppress
from itertools import chain, pairwise, product
from typing import Any

from ..maze import Path
from ..running.paths import says_yes
from ..running.solving import reading_of
from .recognisers import Recognisers
from .recorder import Recorder
from .searches import NEARBY
from .verifying import Proof, Refuted
from .watchers import History

CONCLUSIVE = 7  # cells visited: with fewer, a wrong reading can fit by chance


def find_search(run: Recorder, histories: list[History], path: Path | None) -> Proof | None:
    """None if no reading stands, or if two stand equally well and tell different stories."""
    proofs: list[Proof] = []
    recognisers = Recognisers(run, histories)
    for readings in (recognisers.plain_readings, recognisers.other_readings):
        for search in readings():
            with suppress(Refuted):
                proofs.append(proof := Proof(search, run, path))
                if _is_firm(proof) and len({*proof.visited_cells} & proof.read) >= CONCLUSIVE:
                    return proof
        if any(map(_is_firm, proofs)) and not any(proof.in_doubt for proof in proofs):
            break
    plain = any(not proof.search.view.swapped for proof in proofs)
    proofs = _likeliest(proofs) if len(proofs) > 1 else proofs
    if not (proofs := [proof for proof in proofs if not proof.in_doubt]):
        return None
    best = proofs[0]
    if best.search.view.swapped and plain and not _may_swap(run):
        return None  # or a walk through a wall could be explained away
    for rival in proofs[1:]:
        ours, theirs = best.visited_cells, rival.visited_cells
        same_source = rival.search.pool.sources[0] is best.search.pool.sources[0]
        rereads = rival.search.in_place and not (best.search.nested or best.search.in_place)
        if best.search.pool.sources[0].shape == "calls" and not same_source:
            continue  # a list that follows the calls may run a little ahead of them
        is_popped = not (same_source or rival.search.nested or rival.search.in_place)
        if is_popped and run.maze.start == run.goal and rival.steps[0] > best.steps[0] + NEARBY:
            return None  # each half of a search from both ends may have had a turn
        if theirs == [*ours, best.maze.goal]:
            if rereads:
                best = rival  # it read the goal where it lay, and stopped before taking it out
            elif same_source and not rival.search.weak:
                return None
        elif theirs != ours[: len(theirs)] and not rereads:
            return None
    return best


def _likeliest(proofs: list[Proof]) -> list[Proof]:
    """Those of most merit. Finer signs choose between readings of one collection."""
    merits = [_merit(proof) for proof in proofs]
    proofs = [proof for proof, merit in zip(proofs, merits, strict=True) if merit == max(merits)]
    groups: dict[Any, list[tuple[Any, Proof]]] = {}
    for proof in proofs:
        search = proof.search
        key = search.nested, search.in_place, *search.pool.sources
        groups.setdefault(key, []).append((_fit_to_reads(proof), proof))
    best = {key: max(fit for fit, _ in group) for key, group in groups.items()}
    return [proof for key, group in groups.items() for fit, proof in group if fit == best[key]]


def never_began(run: Recorder) -> bool:
    """Did the code find a wall at an end and give up, with no loop after it first met the start?"""
    maze, reads = run.maze, run.tables.reads
    ends = {maze.start, maze.goal} & {maze.start, run.goal}
    if run.error or says_yes(run.answer) or all(map(maze.is_open, ends)):
        return False
    functions = list(run.functions.values())
    if any(len(function.calls.born) > 1 for function in functions if function.recursive):
        return False
    looped = max((step for step in range(run.length) if run.effects_at(step).loop), default=-1)
    read = [(reads[at], (reads[at + 1], reads[at + 2])) for at in range(0, len(reads), 3)]
    name = functions[0].parameters[1][0] if len(functions[0].parameters) > 1 else None
    name = None if reading_of(run.solver) else name  # then the second argument may be anything
    met = next((step for step in range(run.length) if name in run.effects_at(step).mentions), -1)
    before = [cell for step, cell in read if step <= looped]
    if met <= looped and before in ([], [*product(*map(range, maze.grid.shape))]):
        # The loops only copied the grid, so what counts is when the start is read.
        met = next((step for step, cell in read if step > looped and cell == maze.start), -1)
        met = met if not maze.is_open(maze.start) else -1
    return met > looped and all(cell in (maze.start, maze.goal) for at, cell in read if at >= met)


def _is_firm(proof: Proof) -> bool:
    """Do reads of the grid bear it out, with no wall visited and no doubt about the goal?"""
    visited, goal = set(proof.visited_cells), proof.maze.goal
    goal_in_doubt = goal in proof.cells and goal not in visited and not proof.run.error
    borne_out = bool(proof.read - {proof.cells[0]}) and all(map(proof.maze.is_open, visited))
    return borne_out and not (goal_in_doubt and proof.maze.is_open(goal) or proof.in_doubt)


def _merit(proof: Proof) -> tuple[Any, ...]:
    """What tells the right reading from one that fits a small maze by chance."""
    search, cells, maze = proof.search, proof.cells, proof.maze
    return (
        not search.hidden,
        search.walker and not proof.in_doubt,
        bool(proof.read - {cells[0]}),
        all(maze.is_open(cells[entry]) for entry in proof.looked),
        search.view.flat or search.view.ring in proof.run.tables.rings,
        maze.start == cells[0] or bool(search.sides),
        bool(search.sides),
        not search.view.flat,
        bool(proof.looked) and not search.weak,
        -sum(map(maze.is_open, (proof.read | {*proof.path}) - {*cells, maze.goal})),
        proof.uses_only_the_moves(),
    )


def _fit_to_reads(proof: Proof) -> tuple[int, ...]:
    """Signs of whether the row or the column comes first, where the maze allows either."""
    cells, reads, lines = proof.cells, proof.run.tables.reads, proof.run.lines
    edges = {(cells[parent], cells[n]) for n, parent in enumerate(proof.parents) if parent >= 0}
    at_itself: dict[int, set[bool]] = {}
    timeline = [(step, True, cells[n]) for n, step in enumerate(proof.search.pool.added) if n]
    for step, cell in zip(reads[::3], zip(reads[1::3], reads[2::3], strict=True), strict=True):
        if (owner := proof.owner_at(step)) >= 0:
            at_itself.setdefault(lines[step], set()).add(cell == cells[owner])
            timeline.append((step, False, cell))
    in_step = (a[1:] == (False, b[2]) for a, b in pairwise(sorted(timeline)) if b[1])
    return (
        proof.maze.goal in cells and bool(proof.path),
        proof.maze.goal in proof.visited_cells and bool(proof.path),
        set(pairwise(proof.path[:-1])) <= edges,
        -sum(len(kinds) > 1 for kinds in at_itself.values()),  # a line reads one or the other
        bool(proof.read) and all(in_step),  # each cell is read, and at once added
        not proof.search.view.swapped and not _may_swap(proof.run),
    )


def _may_swap(run: Recorder) -> bool:
    """Does the source turn a pair round anywhere? To put the column first, it would have to."""
    pairs = {pair for f in run.functions.values() for does in f.own_effects for pair in does.pairs}
    first, *others = run.functions.values()
    given = {name for name, _, _ in chain(first.parameters[1:3], *(f.parameters for f in others))}
    return not run.has_source or any(
        (a != b and (b, a) in pairs) or any(f"{x}[1]" in a and f"{x}[0]" in b for x in given)
        for a, b in pairs
    )
