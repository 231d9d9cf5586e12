"""Notice what entered and left a collection, without reading all of it each time."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

from .values import freeze, is_cell

NEVER = 2**30


@dataclass(eq=False)
class History:
    """Every entry that one variable's collection held, and from which step to which."""

    label: str
    ordered: bool = True
    values: list[Any] = field(default_factory=list)
    born: list[int] = field(default_factory=list)
    died: list[int] = field(default_factory=list)
    removals: list[int] = field(default_factory=list)  # entry numbers, as they left
    methods: set[str] = field(default_factory=set)
    objects: int = 0

    def add(self, step: int, value: Any) -> int:
        return self.add_frozen(step, value if is_cell(value) else freeze(value))

    def add_frozen(self, step: int, value: Any) -> int:
        self.values.append(value)
        self.born.append(step)
        self.died.append(NEVER)
        return len(self.born) - 1

    def remove(self, step: int, entry: int) -> None:
        self.died[entry] = step
        self.removals.append(entry)


class SequenceWatcher:
    """A list or deque. Changes at either end are found without a scan."""

    def __init__(self, live: Any, history: History) -> None:
        self.live, self.history = live, history
        self.seen: deque[tuple[Any, int]] = deque()  # each item, with its entry number

    def sync(self, step: int, how: str, key: Any) -> None:
        live, seen, history = self.live, self.seen, self.history
        now, before = len(live), len(seen)
        if now >= before and (
            not before or (live[before - 1] is seen[-1][0] and live[0] is seen[0][0])
        ):
            for index in range(before, now):
                seen.append((item := live[index], history.add(step, item)))
        elif now == before - 1 and how != "pop" and (not now or self._spans(1, -1)):
            history.remove(step, seen.popleft()[1])
        elif now == before - 1 and (not now or self._spans(0, -2)):
            history.remove(step, seen.pop()[1])
        elif now == before + 1 and live[1] is seen[0][0] and live[-1] is seen[-1][0]:
            seen.appendleft((live[0], history.add(step, live[0])))
        elif now == before > 1 and live[-2] is seen[-2][0] and live[0] is seen[0][0]:
            history.remove(step, seen.pop()[1])
            seen.append((live[-1], history.add(step, live[-1])))
        else:
            self._compare_all(step)

    def _spans(self, first: int, last: int) -> bool:
        return self.live[0] is self.seen[first][0] and self.live[-1] is self.seen[last][0]

    def _compare_all(self, step: int) -> None:
        unmatched: dict[int, list[int]] = {}
        for item, entry in reversed(self.seen):
            unmatched.setdefault(id(item), []).append(entry)
        entries = [
            found.pop() if (found := unmatched.get(id(item))) else None for item in self.live
        ]
        for gone in unmatched.values():
            for entry in gone:
                self.history.remove(step, entry)
        self.seen = deque(
            (item, self.history.add(step, item) if entry is None else entry)
            for item, entry in zip(self.live, entries, strict=True)
        )


class HeapWatcher(SequenceWatcher):
    """A list that heapq keeps. A push or a pop moves items along one branch only."""

    def __init__(self, watcher: SequenceWatcher) -> None:
        self.live, self.history = watcher.live, watcher.history
        self.top: int | None = None
        self._adopt(watcher.seen)

    def _adopt(self, seen: deque[tuple[Any, int]]) -> None:
        self.members = {id(item): (item, entry) for item, entry in seen}
        self.seen = seen if len(self.members) < len(seen) else deque()  # one item, twice over

    def sync(self, step: int, how: str, key: Any) -> None:
        live, members = self.live, self.members
        growth = len(live) - len(members)
        place = len(live) - 1
        while growth == 1 and place >= 0 and id(live[place]) in members:
            place = (place - 1) // 2
        if not self.seen and growth == 1 and place >= 0:
            members[id(live[place])] = live[place], self.history.add(step, live[place])
        elif not self.seen and growth == -1 and how == "heappop" and self.top in members:
            self.history.remove(step, members.pop(self.top)[1])
        else:
            self.seen = self.seen or deque(members.values())
            self._compare_all(step)
            self._adopt(self.seen)
        self.top = id(live[0]) if live else None


class SetWatcher:
    def __init__(self, live: set[Any], history: History) -> None:
        self.live, self.history = live, history
        self.seen: dict[Any, int] = {}
        history.ordered = False

    def sync(self, step: int, how: str, key: Any) -> None:
        live, seen = self.live, self.seen
        if len(live) == len(seen):
            return
        explained = len(live) - len(seen) == (key in live) - (key in seen)
        for item in [key] if explained else live.symmetric_difference(seen):
            if item in seen:
                self.history.remove(step, seen.pop(item))
            else:
                seen[item] = self.history.add(step, item)


Watcher = SequenceWatcher | SetWatcher
