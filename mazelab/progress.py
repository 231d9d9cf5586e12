"""Signs of progress, which appear only when the work turns out to be long."""

import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")
PATIENCE = 3  # seconds


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    from tqdm import tqdm  # slow to import, and most commands never get here

    # In a notebook, standard error is shown in red and makes nbgrader fail the cell.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    look: dict[str, Any] = {"leave": False, "ascii": True, "mininterval": 0.5}
    return tqdm(items, label, total, file=stream, delay=PATIENCE, **look)


@contextmanager
def working(label: str) -> Iterator[None]:
    """A running clock, for work that cannot say how far along it is."""
    done = threading.Event()

    def tick() -> None:
        if not done.wait(0.5):
            clock: Any = progress(iter(lambda: done.wait(0.5), True), label)
            clock.bar_format = "{desc}: {elapsed}"
            for _ in clock:
                pass

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
