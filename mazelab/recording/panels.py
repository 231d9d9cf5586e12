"""The collections that are shown beside the code. Each holds what its variable really held."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..running.paths import is_cell
from .recorder import Recorder
from .roles import Roles
from .searches import is_fixed_array
from .values import UNSEEN, text_of
from .watchers import NEVER, History

MAX_LITERAL_PANELS = 3
Column = NDArray[np.int32]


class Panel(NamedTuple):
    """Each entry is there from step `born` until step `died`, and has had its turn at `taken`."""

    label: str
    kind: str
    values: Sequence[Any]
    born: Column
    died: Column
    taken: Column
    since: int = 0  # the step at which the collection was first seen
    slots: bool = False  # a fixed array, of which only the slots written so far are shown
    waits: bool = False  # is it the frontier?

    def at(self, step: int) -> list[str]:
        return list(map(self.text, self.held(step)))

    def held(self, step: int) -> list[int]:
        return list(np.flatnonzero((self.born <= step) & (step < self.died)).tolist())

    def text(self, entry: int) -> str:
        prefix = self.label if self.kind == "call stack" and len(self.label) <= 6 else ""
        return prefix + text_of(self.values[entry])

    @property
    def title(self) -> str:
        return self.kind if self.kind == "call stack" else self.label

    @property
    def heading(self) -> str:
        """For its entries in a row. An array may hold old entries beyond its top or front."""
        if self.slots or (self.kind == "queue" and (self.taken < self.died).any()):
            return self.title + " (slots written)" * self.slots
        ends = {"stack": ", top on the right", "queue": ", front on the left"}
        return self.title + ends.get(self.kind.removeprefix("call "), "")


def search_panels(roles: Roles, run: Recorder) -> list[Panel]:
    search, panels = roles.proof.search, []
    for side in search.sides or [search]:
        pool = side.pool
        turns = side.turns if side.in_place else []
        taken = {(pool.handed or pool.numbers)[entry]: step for step, entry in reversed(turns)}
        for history in [] if search.hidden else pool.sources:
            kind = "" if pool.layered else roles.kind or "stack" * (not search.weak)
            panel = _panel(history, run, kind, roles.grows_at_front, taken)
            taken = {} if pool.layered else taken
            panels.append(panel._replace(waits=not search.nested))
    return panels + [_panel(roles.trail, run)] if roles.trail else panels


def busiest(histories: list[History], run: Recorder) -> list[History]:
    """With no search to go by: the calls, and the collections that changed most often."""
    calls = [function.calls for function in run.functions.values() if function.recursive]
    changes = {each: len({*each.born, *each.died} - {NEVER}) for each in calls + histories}
    ranked = sorted((h for h in changes if changes[h] > 1), key=lambda history: -changes[history])
    best_of_name = {history.label: history for history in reversed(ranked)}
    return [h for h in ranked if best_of_name[h.label] is h][:MAX_LITERAL_PANELS]


def literal_panels(histories: list[History], run: Recorder) -> list[Panel]:
    return [_panel(history, run) for history in histories]


def output_panels(printed: list[tuple[int, str]]) -> list[Panel]:
    letters = [(step, letter) for step, text in printed for letter in text]
    lines = [list(line) for ends, line in groupby(letters, lambda at: at[1] == "\n") if not ends]
    if not lines:
        return []
    texts = ["".join(letter for _, letter in line) for line in lines]
    born = np.array([line[0][0] for line in lines], np.int32)
    never = np.full_like(born, NEVER)
    return [Panel("printed", "output", texts, born, never, never)]


def remarks_on(panel: Panel, gains: bool) -> Iterator[tuple[int, int, str]]:
    """Each change to a panel in words, with its step and its order within that step."""
    calls = panel.kind == "call stack"
    came, went = ("Call {}{}.", "Return from {}{}.") if calls else ("{} gains {}.", "{} loses {}.")
    for steps, order, words in [(panel.died, 4, went), (panel.born, 5, came)][: 1 + gains]:
        changed = np.flatnonzero(steps < NEVER)
        changed = changed[np.argsort(steps[changed], kind="stable")].tolist()
        for step, group in groupby(changed, steps.tolist().__getitem__):
            first, *rest = group
            more = f" and {len(rest):,} more" if rest else ""
            yield step, order, words.format(panel.label, text_of(panel.values[first]) + more)


def _panel(
    history: History,
    run: Recorder,
    kind: str = "",
    backwards: bool = False,
    taken: dict[int, int] | None = None,
) -> Panel:
    label, values, born, died = history.label, history.values, history.born, history.died
    entries = list(range(len(values)))
    if history.shape == "calls":
        kind, values = "call stack", _arguments(history, run)
    if history.edits:  # each new value of an entry takes the place of the old
        values, born, died, latest = values[:], born[:], died[:], entries[:]
        for step, entry, value in history.edits:
            if value != values[old := latest[entry]]:
                latest[entry] = len(values)
                values.append(value)
                born.append(step)
                died.append(died[old])
                died[old] = step
                entries.append(entry)
    order = list(range(len(values)))
    if slots := is_fixed_array(history):
        order = [n for n in order if born[n] > history.since]
    if history.shape == "list":
        ranks = [history.ranks[entry] for entry in entries]
        order.sort(key=ranks.__getitem__, reverse=backwards)
    if kind == "priority queue" or history.shape in ("heap", "bag"):
        with suppress(TypeError):
            order = sorted(order, key=values.__getitem__)
    turns = [taken.get(entry, NEVER) for entry in entries] if taken else [NEVER] * len(born)
    came, went, had_turn = np.array([born, died, turns], np.int32).reshape(3, -1)[:, order]
    kind = kind or {"bag": "list"}.get(history.shape, history.shape)
    values = [values[n] for n in order]
    return Panel(label, kind, values, came, went, had_turn, history.since, slots)


def _arguments(calls: History, run: Recorder) -> list[Any]:
    """Each call's arguments, without those that only pass on the maze or the collections."""
    function = next(f for f in run.functions.values() if f.calls is calls)
    shown = [
        place
        for place, (name, _, values) in enumerate(function.parameters)
        if values[-1] is not UNSEEN and name not in ("self", "goal")
        if len(values) < 3 or any(value != values[0] for value in values)
    ]
    if len(shown) == len(function.parameters) > 1:
        return calls.values
    picked = [tuple(arguments[place] for place in shown) for arguments in calls.values]
    return [each[0] if len(each) == 1 and is_cell(each[0]) else each for each in picked]
