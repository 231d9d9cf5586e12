"""Notice what entered and left a collection, without reading all of it each time."""

from collections import deque
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise, repeat
from operator import is_
from typing import Any

from ..running.paths import is_cell
from .values import freeze, is_plain

NEVER = 2**30
MAX_ENTRIES = 500_000  # a collection that has exploded would take the log with it
BLANK = -1  # the entry number of a slot in [None] * size
AT_THE_ENDS = {"append", "extend", "appendleft", "pop", "popleft"}


@dataclass(eq=False)
class History:
    """Every entry that one variable's collection held, and from which step to which."""

    label: str
    since: int = 0
    shape: str = "list"  # or "set", "heap", "calls", or "bag": a list whose order is not followed
    values: list[Any] = field(default_factory=list)
    born: list[int] = field(default_factory=list)
    died: list[int] = field(default_factory=list)
    ranks: list[int] = field(default_factory=list)  # entries lie in this order
    edits: list[tuple[int, int, Any]] = field(default_factory=list)  # step, entry, its new value
    peeks: dict[int, list[tuple[int, int]]] = field(default_factory=dict)  # by line: step, entry
    methods: set[str] = field(default_factory=set)  # how it changed, and at which ends it grew
    aliases: set[str] = field(default_factory=set)  # other names that it was given
    sound: bool = True  # False if the watcher gave up, or missed a change

    def add(self, step: int, value: Any, rank: int = 0) -> int:
        self.values.append(value)
        self.born.append(step)
        self.died.append(NEVER)
        self.ranks.append(rank)
        return len(self.born) - 1


Holders = dict[int, dict[History, int]]  # for each changeable item, where it is an entry


class Watcher:
    """Keeps one History up to date. Changes at an end of a list, or by heapq, need no scan."""

    def __init__(self, step: int, live: Any, history: History, holders: Holders) -> None:
        self.live, self.history, self.holders = live, history, holders
        self.items: deque[Any] = deque()  # while the order is followed
        self.entries: deque[int] = deque()
        self.bag: dict[Any, list[tuple[Any, int]]] = {}  # or else these, by token
        self.size = self.low = self.high = self.scanned = 0
        self.top: Any = None
        if type(live) is list and len(live) > 1 and all(map(is_, live, repeat(live[0]))):
            self.items, self.entries = deque(live), deque([BLANK]) * len(live)
            self.size = self.high = len(live)
            history.methods.add("blank")
        self.sync(step, "=")

    def sync(self, step: int, how: str, key: Any = None) -> None:
        """Bring the history up to date, whatever has happened. `how` is as in a Probe."""
        history = self.history
        history.methods.add(how)
        if history.shape == "list" and (how[:4] == "heap" or isinstance(self.live, set)):
            self._forget_order("heap" if how[:4] == "heap" else "set")
        if history.shape != "list":
            self._sync_bag(step, how, key)
        elif not self._shifted(step):
            self._compare_in_order(step)

    def matches(self) -> bool:
        """Has every change been seen?"""
        if self.history.shape == "list":
            return len(self.live) == self.size and all(map(is_, self.live, self.items))
        return len(self.live) == self.size and all(self._token(x) in self.bag for x in self.live)

    def _gain(self, step: int, item: Any, rank: int = 0) -> int:
        self.size += 1
        if is_cell(item):
            return self.history.add(step, item, rank)
        entry = self.history.add(step, freeze(item), rank)
        if type(item) is not tuple and type(item) is not int:
            self.holders.setdefault(id(item), {})[self.history] = entry
        return entry

    def _lose(self, step: int, item: Any, entry: int) -> None:
        self.size -= 1
        if entry != BLANK:
            self.history.died[entry] = step
        held = self.holders and self.holders.get(id(item))
        if held and held.get(self.history) == entry:
            del held[self.history]
            if not held:
                del self.holders[id(item)]

    def _append(self, step: int, item: Any) -> None:
        if self.size:
            self.history.methods.add("back")
        self.items.append(item)
        self.entries.append(self._gain(step, item, self.high))
        self.high += 1

    def _prepend(self, step: int, item: Any) -> None:
        self.history.methods.add("front")
        self.low -= 1
        self.items.appendleft(item)
        self.entries.appendleft(self._gain(step, item, self.low))

    def changed_an_end(self, step: int, how: str, key: Any) -> bool:
        """Bring the history up to date if that needs no scan, and say whether it did."""
        live, items, before = self.live, self.items, self.size
        if self.history.shape != "list":
            return False
        self.history.methods.add(how)
        growth = len(live) - before
        if how == "[]" and not growth and type(key) is int and -before <= key < before:
            if live[key] is not items[key] or self.entries[key] == BLANK:
                old = self.entries[key]
                self._lose(step, items[key], old)
                rank = key % before if old == BLANK else self.history.ranks[old]
                items[key], self.entries[key] = live[key], self._gain(step, live[key], rank)
        elif growth == 1 and how == "append" and (not before or live[-2] is items[-1]):
            self._append(step, live[-1])
        elif how not in AT_THE_ENDS or not before or len(live) > MAX_ENTRIES:
            return False
        elif growth == 1 and how == "appendleft" and live[-1] is items[-1]:
            self._prepend(step, live[0])
        elif growth >= 0 and live[before - 1] is items[-1] and live[0] is items[0]:
            for index in range(before, before + growth):
                self._append(step, live[index])
        elif growth == -1 and how == "popleft" and (not live or live[-1] is items[-1]):
            self._lose(step, items.popleft(), self.entries.popleft())
        elif growth == -1 and how == "pop" and (not live or live[-1] is items[-2]):
            self._lose(step, items.pop(), self.entries.pop())
        else:
            return False
        return True

    def _shifted(self, step: int) -> bool:
        """As by `queue[1:] + new` or `new + stack`: at most one item went, and from an end."""
        live, items = self.live, self.items
        for front, back in [(0, 0), (1, 0), (0, 1)]:
            kept = self.size - front - back
            for skip in (0, len(live) - kept) if 0 <= kept <= len(live) else ():
                if all(map(is_, islice(live, skip, None), islice(items, front, front + kept))):
                    gone = items[-back] if front or back else None
                    new = chain(islice(live, skip), islice(live, skip + kept, None))
                    if type(gone) is not int and (front or back) and any(x is gone for x in new):
                        return False  # it has only moved
                    if front:
                        self._lose(step, items.popleft(), self.entries.popleft())
                    if back:
                        self._lose(step, items.pop(), self.entries.pop())
                    self._grow(step, skip, skip + kept)
                    return True
        return False

    def _grow(self, step: int, first_old: int, first_new: int) -> None:
        for item in reversed([*islice(self.live, first_old)]):
            self._prepend(step, item)
        was_empty = not self.size and "back" not in self.history.methods
        for item in islice(self.live, first_new, None):
            self._append(step, item)
        if was_empty:  # then neither end was chosen
            self.history.methods.discard("back")

    def _compare_in_order(self, step: int) -> None:
        self.scanned += len(self.live) + self.size
        places: dict[int, list[int]] = {}
        for place, item in reversed([*enumerate(self.live)]):
            places.setdefault(id(item), []).append(place)
        found = [where.pop() if (where := places.get(id(item))) else -1 for item in self.items]
        kept = [place for place in found if place >= 0]
        if any(b != a + 1 for a, b in pairwise(kept)):
            self._forget_order("bag")
            return self._sync_bag(step, "=", None)
        for place in found:
            item, entry = self.items.popleft(), self.entries.popleft()
            if place < 0:
                self._lose(step, item, entry)
            else:
                self.items.append(item)
                self.entries.append(entry)
        return self._grow(step, kept[0], kept[-1] + 1) if kept else self._grow(step, 0, 0)

    def _forget_order(self, shape: str) -> None:
        self.history.shape = shape
        for item, entry in zip(self.items, self.entries, strict=True):
            self.bag.setdefault(self._token(item), []).append((item, entry))
        self.top = self._token(self.items[0]) if self.items else None
        self.items.clear()

    def _token(self, item: Any) -> Any:
        by_value = self.history.shape == "set" and (is_cell(item) or is_plain(item))
        return item if by_value else ("id", id(item))

    def _sync_bag(self, step: int, how: str, key: Any) -> None:
        live, bag, shape = self.live, self.bag, self.history.shape
        growth, token = len(live) - self.size, self._token(key)
        named = shape == "set" and key is not None and token is key
        if how == "heappush" and growth == 1:  # the new item is on the branch above the last
            place = len(live) - 1
            while place >= 0 and self._token(live[place]) in bag:
                place = (place - 1) // 2
            named, key, token = place >= 0, live[place], self._token(live[place])
        elif how == "heappop" and growth == -1:
            named, token = True, self.top
        if named and growth == 1 and token not in bag:
            bag[token] = [(key, self._gain(step, key))]
        elif named and growth == -1 and len(bag.get(token, ())) == 1:
            self._lose(step, *bag.pop(token)[0])
        elif growth or how not in ("add", "discard"):
            self._compare_as_bags(step)
        self.top = self._token(live[0]) if live and not isinstance(live, set) else None

    def _compare_as_bags(self, step: int) -> None:
        self.scanned += len(self.live) + self.size
        old, self.bag = self.bag, {}
        for item in self.live:
            token = self._token(item)
            held = known.pop() if (known := old.get(token)) else (item, self._gain(step, item))
            self.bag.setdefault(token, []).append(held)
        for gone in old.values():
            for held in gone:
                self._lose(step, *held)
