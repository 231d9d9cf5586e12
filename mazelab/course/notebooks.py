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
    begun: list[Any] = []
    client = NotebookClient(
        notebook,
        timeout=SECONDS_A_CELL,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        on_cell_execute=lambda cell, **_: begun.append(cell),
    )
    options = {"cwd": path.parent, "env": os.environ | {"TQDM_DISABLE": "1"}, "stderr": DEVNULL}
    try:
        # On the main thread, nbclient would take over Ctrl+C and end in a traceback.
        run_deep(lambda: client.execute(**options), 0, stop=lambda thread: _kill_kernel(client))
    except CellExecutionError as error:
        first_line = begun[-1].source.strip().splitlines()[0]
        raise MazeError(
            f"{path}: a cell raised {error.ename}: {error.evalue}\nIt begins with `{first_line}`. "
            "If it is meant to fail, give it the tag raises-exception."
        ) from None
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
    """Its first heading of the top level, or else of the second."""
    prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    prose = re.sub(r"(?s)```.*?```", "", prose)  # where # begins a comment
    found = re.search(r"(?m)^# (.+)|^(.+)\n=+ *$", prose) or re.search(r"(?m)^## (.+)", prose)
    return found and found[found.lastindex or 0].strip()


def files_named_in(notebook: Any, folder: Path) -> list[Path]:
    """Those that its code imports, or has in quotes."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    modules = re.findall(r"(?m)^\s*(?:import|from) ([\w.]+)", code)
    names = [f"{module.replace('.', '/')}.py" for module in modules]
    names += re.findall(r"""(?<=["'])[\w.][^"'\n]*(?=["'])""", code)
    return [folder / name for name in dict.fromkeys(names) if os.path.isfile(folder / name)]
