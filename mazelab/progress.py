"""A progress bar that appears only when the work turns out to be long."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    from tqdm import tqdm  # slow to import, and most commands never get here

    # In a notebook, standard error is shown in red and makes nbgrader fail the cell.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return tqdm(items, label, total, leave=False, file=stream, ascii=True, delay=2)
