"""Read a notebook, and run it."""

import os
import re
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from ..maze import MazeError
from ..system.depth import run_deep

SECONDS_A_CELL = 300


def run_notebook(notebook: Any, path: Path) -> None:
    """Fill in the outputs. An error is allowed only in a cell tagged raises-exception."""
    if not any(cell.cell_type == "code" for cell in notebook.cells):
        return
    client = NotebookClient(
        notebook,
        timeout=SECONDS_A_CELL,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
    )
    options = {"cwd": path.parent, "env": os.environ | {"TQDM_DISABLE": "1"}, "stderr": DEVNULL}
    try:
        # On the main thread, nbclient would take over Ctrl+C and end in a traceback.
        run_deep(lambda: client.execute(**options), 0, stop=lambda thread: _kill_kernel(client))
    except CellExecutionError as error:
        raise MazeError(f"{path}: a cell raised {error.ename}: {error.evalue}") from None
    except (CellTimeoutError, DeadKernelError):
        why = f"took over {SECONDS_A_CELL} s or killed the kernel"
        raise MazeError(f"{path}: a cell {why}.") from None
    notebook.metadata.pop("widgets", None)  # which would be dead without the kernel


def _kill_kernel(client: Any) -> None:
    with suppress(AttributeError):  # it has not started yet, and will go when this process does
        client.km.provisioner.process.kill()


def read_notebook(path: Path) -> Any:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise MazeError(f"{path} is not a notebook: {str(error)[:80]}") from None


def title_of(notebook: Any) -> str | None:
    prose = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return next((found[1] for text in prose if (found := re.search(r"(?m)^# (.+)", text))), None)
