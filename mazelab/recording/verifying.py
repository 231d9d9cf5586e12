"""Hold one reading of a run against everything that was recorded.

A *visit* is a turn in which the code looks at the cell's neighbours, or accepts it as the goal.
A reading stands only if every cell was added from its neighbour, every read of the grid was near
the current cell, and every turn is plainly a visit or is passed over for a reason that we can see.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from ..maze import READING, Cell, Path
from ..running.guard import Stopped
from ..running.paths import says_yes
from .recorder import Recorder
from .searches import Search

SAMPLE = 200  # turns from which to learn the lines that look at neighbours


class Refuted(Exception):
    """The recording does not bear the reading out."""


def require(condition: Any) -> None:
    if not condition:
        raise Refuted


class Proof:
    """A reading that fits, with what was learnt on the way. Making one may raise Refuted."""

    def __init__(self, search: Search, run: Recorder, path: Path | None) -> None:
        self.search, self.run, self.maze, self.path = search, run, run.maze, path or []
        self.cells, self.ends = search.cells, (run.maze.start, run.goal)
        self.steps = [step for step, _ in search.turns] + [run.length]
        moves = run.maze.moves
        self.near = {*moves, *READING, *((-d_row, -d_col) for d_row, d_col in moves)}
        self.parents: list[int] = []
        self.roots: list[int] = []
        self.same: list[int] = []  # itself, unless it was put back to be taken again
        self.looked: dict[int, int] = {}  # the first step at which it met a neighbour
        self.read: set[Cell] = set()
        self.visits: list[int] = []
        self.passed_over: list[int] = []
        self.plain_reasons = True  # all that were passed over are walls or were visited before
        self.in_doubt = False  # it may well be the search, but its visits cannot be told
        if self.cells[0] != self.ends[0]:  # few set out from the goal, so ask more of them
            require(search.view.ring == run.tables.ring and self.maze.is_open(self.cells[0]))
            require(len(self.cells) > 1 or self.ends[1] != self.ends[0][::-1])
        self._follow_entries()
        self.turns_of: dict[int, list[int]] = defaultdict(list)
        self.owners = [self.same[entry] if entry >= 0 else -1 for _, entry in search.turns]
        for turn, entry in enumerate(self.owners):
            if entry >= 0 and self.steps[turn] < run.length:
                self.turns_of[entry].append(turn)
        self._follow_reads()
        require(set(self.path[1:-1]) <= set(self.cells) or search.sides)
        try:
            self._judge_turns()
            self._check_the_whole()
        except Refuted:
            self.in_doubt = True

    @cached_property
    def visited_cells(self) -> list[Cell]:
        return [self.cells[entry] for entry in self.visits]

    def owner_at(self, step: int) -> int:
        """The entry that the code is at while this step runs, or -1."""
        turn = bisect_left(self.steps, step) - 1
        return self.owners[turn] if 0 <= turn < len(self.owners) else -1

    def is_target(self, entry: int) -> bool:
        """Is this the other end from the one that its search set out from?"""
        root = self.cells[self.roots[entry]]
        return self.cells[entry] == (self.ends[1] if root == self.ends[0] else self.ends[0])

    def uses_only_the_moves(self) -> bool:
        cells, moves = self.cells, {(0, 0), *self.maze.moves}
        steps = ((cells[parent], cells[n]) for n, parent in enumerate(self.parents) if parent >= 0)
        return all(
            (b[0] - a[0], b[1] - a[1]) in moves or (a[0] - b[0], a[1] - b[1]) in moves
            for a, b in steps
        )

    def _follow_entries(self) -> None:
        """Each entry is a neighbour of the cell that the code was at, or it begins a search."""
        search, cells, lines, near = self.search, self.cells, self.run.lines, self.near
        steps, turns, first_site = self.steps, search.turns, lines[search.pool.added[0]]
        parents, roots, same = self.parents, self.roots, self.same
        put_back, count = set(), len(turns)
        for entry, (cell, step) in enumerate(zip(cells, search.pool.added, strict=True)):
            turn = bisect_left(steps, step, 0, count) - 1
            if search.nested:  # it may replace another in one step
                while turns[turn + 1][1] != entry:
                    turn += 1
            require(turn < 0 or turns[turn][1] < entry)
            parent = same[turns[turn][1]] if turn >= 0 and turns[turn][1] >= 0 else -1
            if cell == cells[0] and lines[step] == first_site and not search.nested:
                parent = -1  # the search starts again
            move = parent >= 0 and (cell[0] - cells[parent][0], cell[1] - cells[parent][1])
            again = move == (0, 0) and not search.nested
            if move in near:
                self.looked.setdefault(parent, step)
            elif again:
                require(turn not in put_back or search.hidden)
                put_back.add(turn)
            else:
                require(parent < 0 and (cell == cells[0] or (search.sides and cell in self.ends)))
            parents.append(parent)
            roots.append(entry if parent < 0 else roots[parent])
            same.append(parent if again else entry)

    def _follow_reads(self) -> None:
        """While the search runs, the grid is read only at the current cell and its neighbours."""
        steps, owners, cells, looked = self.steps, self.owners, self.cells, self.looked
        near, lines, read = self.near, self.run.lines, self.read
        last, turn, until, owner, row, col = len(owners) - 1, -1, steps[0], -1, 0, 0
        sites: set[int] = set()
        numbers = iter(self.run.tables.reads)
        for step, r, c in zip(numbers, numbers, numbers, strict=False):
            if step > until:
                turn = bisect_left(steps, step, 0, last + 1) - 1
                until, owner = steps[turn + 1], owners[turn]
                row, col = cells[owner]
            move = r - row, c - col
            if turn < last and owner in looked and move in near:  # the usual case, kept quick
                if looked[owner] > step:
                    looked[owner] = step
                sites.add(lines[step])
                read.add((r, c))
                continue
            if turn < 0:
                continue
            fits = owner >= 0 and (move in near or move == (0, 0))
            if turn < last:
                sites.add(lines[step])
            elif lines[step] not in sites and (not fits or self._may_be_over(owner, sites)):
                # Other lines, after the last turn: the path is being rebuilt or tested.
                require((r, c) in self.ends or self._reached_the_end)
                continue
            if not fits:
                require((r, c) in self.ends)
                continue
            read.add((r, c))
            if move != (0, 0) and looked.get(owner, step + 1) > step:
                looked[owner] = step

    def _may_be_over(self, entry: int, sites: set[int]) -> bool:
        """Not if this is the first look at any neighbour, when every line is still new."""
        others_looked = len(self.looked) > (entry in self.looked)
        return others_looked and (bool(sites) or self.is_target(entry))

    @cached_property
    def _reached_the_end(self) -> bool:
        return bool(self.path) or any(map(self.is_target, range(len(self.cells))))

    def _judge_turns(self) -> None:
        seen: set[Cell] = set()
        latest = next(reversed(self.turns_of), -1)
        goals = self._goals
        stops_at_goal = goals and self.looked.keys().isdisjoint(goals)
        for entry in self.turns_of:
            cell = self.cells[entry]
            is_open = self.maze.is_open(cell)
            if entry in self.looked:
                require(is_open or self.parents[entry] < 0 or cell in self.read)
                visit = True
            elif is_open and stops_at_goal and cell in self.ends and self.is_target(entry):
                visit = len(goals) == 1 or self._progress(entry) == self._goal_test
                self.plain_reasons &= visit or cell in seen
            elif not self._looking_lines.isdisjoint(lines := self._lines_of(entry)):
                require(is_open and (cell not in seen or self._gate <= lines))
                visit = True
            elif not is_open or cell in seen:
                claimed = not is_open and cell in self.ends and says_yes(self.run.answer)
                visit = claimed and entry == latest and self.is_target(entry)  # a wall, as the goal
                require(visit or not claimed)
            elif entry == latest and isinstance(self.run.error, Stopped):
                continue
            elif entry == latest and cell in self.path:  # such as where two searches meet
                visit = True
            elif not self.looked:
                visit = self._is_shut_in(entry)
            else:  # turned away before it was even compared with the goal, as by `if found: return`
                require(stops_at_goal and self._progress(entry) < self._goal_test)
                visit = self.plain_reasons = False
            if visit:
                seen.add(cell)
            (self.visits if visit else self.passed_over).append(entry)
        if stops_at_goal and self.cells[goals[0]] in seen and not says_yes(self.run.answer):
            passing = (self._progress(entry) for entry in self.passed_over[:SAMPLE])
            require(self.looked and max(passing, default=-1) < self._goal_test)

    def _progress(self, entry: int) -> int:
        """How far a turn gets through the lines that every visit begins with."""
        return len(self._gate & self._lines_of(entry))

    @cached_property
    def _goals(self) -> list[int]:
        return [n for n in self.turns_of if self.cells[n] in self.ends and self.is_target(n)]

    @cached_property
    def _goal_test(self) -> int:
        """The progress at which the goal is accepted."""
        return max(map(self._progress, self._goals))

    def _is_shut_in(self, entry: int) -> bool:
        """The code met no neighbour at all. That is a visit only if it went looking for one."""
        run, turn = self.run, self.turns_of[entry][0]
        first, last = self.steps[turn], min(self.steps[turn + 1], run.length - 1)
        others = (
            step for step in range(first + 1, last + 1) if run.lines[step] != run.lines[first]
        )
        require(not run.error and any(run.effects_at(step).repeats for step in others))
        return True

    def _open_neighbours(self, cell: Cell) -> set[Cell]:
        around = ((cell[0] + d_row, cell[1] + d_col) for d_row, d_col in self.maze.moves)
        return set(filter(self.maze.is_open, around))

    def _check_the_whole(self) -> None:
        """The reading must be the search itself, and not some other walk over the cells."""
        search, visited = self.search, set(self.visited_cells)
        require(self.visits or self.passed_over)
        if self.read and not search.view.flat:
            require(visited <= self.read | {*self.ends} or self._was_scanned)
        if search.nested and (search.weak or self.cells[0] != self.ends[0]):
            require(self.read - {self.cells[0]} and set(self._read_before) <= set(self.ends))
        pushes_first = not search.walker and search.pool.is_real(0)
        if pushes_first and (loop := self.run.effects_at(search.pool.added[0]).loop):
            # A stack that takes a cell only when the code leaves it is always one cell behind.
            for step, cell in zip(self.run.tables.reads[::3], self._read_before, strict=False):
                require(cell == self.cells[0] or self.run.effects_at(step).loop != loop)
        if search.view.ring not in self.run.tables.rings and not search.view.flat:
            require(len(visited) > 3)  # no ring was seen, and a few cells could fit one by chance
        if search.view.flat:
            require(self.uses_only_the_moves())
        if search.weak or search.hidden:
            require(self.uses_only_the_moves() and self.cells[0] == self.ends[0])
        sure = search.pool.sources[0].shape == "calls" or not (search.nested or search.in_place)
        if not sure:  # these could be mere bookkeeping, so they must explain how the run ended
            require(self.parents.count(-1) <= max(len(search.sides), 1) or search.nested)
            if not self.run.error and not says_yes(self.run.answer) and visited:
                waited = {cell for cell in self.cells if self.maze.is_open(cell)}
                require(waited <= visited or search.sides)
                require(len(visited) > 1 or not self._open_neighbours(self.cells[0]))
        if not search.sides:
            require(set(self.path[1:-1]) <= visited)
        if self.cells[0] != self.ends[0] and not search.sides:  # it sets out from the goal
            require(len(visited) > 1 or not self.path)
            (row, col), earlier = self.ends[0], set(self._read_before) - {*self.ends}
            # Or another search, which was not seen, has taken a turn at the start.
            require(not earlier or any((r - row, c - col) not in self.near for r, c in earlier))
        require(len(visited) > 3 or not (search.hidden or search.view.flat and search.pool.written))
        is_lone = not self.looked or (search.weak and len(self.cells) == 1)
        if is_lone and (search.in_place or search.nested) and visited:
            require(self._is_in_a_search_loop())
        if not (search.nested or search.in_place) and self.ends[1] in set(self.cells) - visited:
            require(not self._goes_round_again())

    def _goes_round_again(self) -> bool:
        """After the last pop, did the loop begin again? Then it may have seen the goal in place."""
        run, last = self.run, self.steps[-2]
        if run.error or not (loop := run.effects_at(last).loop):
            return not run.error and not run.has_source
        top = run.places[run.lines[last]][0], loop[0]
        return any(run.places[line] == top for line in set(run.lines[last + 1 :]))

    @cached_property
    def _read_before(self) -> list[Cell]:
        reads = self.run.tables.reads
        count = bisect_left(reads[::3], self.steps[0] + 1)
        return list(zip(reads[1 : 3 * count : 3], reads[2 : 3 * count : 3], strict=True))

    @property
    def _was_scanned(self) -> bool:
        """Were the open cells found before the search began?"""
        return set(self.visited_cells) <= self.read | {*self.ends, *self._read_before}

    def _is_in_a_search_loop(self) -> bool:
        """With one turn, `for cell in [start]` could as well be a loop over a finished path."""
        run = self.run
        if self.search.pool.sources[0].shape == "calls":
            return True
        for step in range(self.steps[0], min(self.steps[0] + SAMPLE, run.length)):
            if loop := run.effects_at(step).loop:
                code = run.places[run.lines[step]][0]
                ran = {line for other, line in run.places if other is code}
                written = {line for _, _, line in code.co_lines()}
                if any(line in written and line not in ran for line in loop):
                    return True
        return False

    def _spans(self, entry: int) -> list[Sequence[int]]:
        """The lines run in each of an entry's turns."""
        lines, steps = self.run.lines, self.steps
        return [lines[steps[turn] + 1 : steps[turn + 1] + 1] for turn in self.turns_of[entry]]

    def _lines_of(self, entry: int) -> set[int]:
        return set().union(*self._spans(entry))

    @cached_property
    def _around_first_looks(self) -> list[tuple[set[int], set[int]]]:
        """For some visits, the lines run up to the first neighbour, and those run from there on."""
        found = []
        for entry, step in islice(self.looked.items(), SAMPLE):
            before, after = set[int](), set[int]()
            for turn in self.turns_of.get(entry, ()):
                first, last = self.steps[turn] + 1, self.steps[turn + 1] + 1
                if self.search.nested or first <= step < last:
                    before.update(self.run.lines[first : max(first, min(step + 1, last))])
                    after.update(self.run.lines[max(first, step) : last])
            found.append((before, after))
        return found

    @cached_property
    def _looking_lines(self) -> set[int]:
        """The lines that meet neighbours, and the loops round them."""
        return set().union(*(before & after for before, after in self._around_first_looks))

    @cached_property
    def _gate(self) -> set[int]:
        """The lines that every visit runs before the loop, such as the one that marks."""
        firsts = [before - after for before, after in self._around_first_looks]
        return set.intersection(*firsts) if firsts else set()
