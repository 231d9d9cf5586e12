"""Rebuild everything that is generated: notebook outputs, student problem sets and the README's GIF.

Give the names of notebooks to refresh only those.
"""

import base64
import sys
from pathlib import Path

import nbformat
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearOutput,
    ClearSolutions,
    ComputeChecksums,
    LockCells,
)

import mazelab
from mazelab.site import WIDGET, run_notebook

ROOT = Path(__file__).parent.parent
NOTEBOOKS = ROOT / "notebooks"
GIF = ROOT / "docs" / "compare.gif"


def refresh(path):
    """Keep pictures and text. A saved widget would be dead, and a saved script is not trusted."""
    notebook = nbformat.read(path, as_version=4)
    run_notebook(notebook, path)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if "attachment:compare.gif" in cell.source:
            data = base64.b64encode(GIF.read_bytes()).decode()
            cell.attachments = {"compare.gif": {"image/gif": data}}
        for output in cell.get("outputs", []):
            for live in ("text/html", WIDGET):
                output.get("data", {}).pop(live, None)
    nbformat.write(notebook, path)


def student_version(source):
    """What nbgrader's generate_assignment makes, without needing a gradebook."""
    notebook = nbformat.read(source, as_version=4)
    for step in (LockCells, ClearSolutions, ClearOutput, ClearHiddenTests, ComputeChecksums):
        notebook, _ = step().preprocess(notebook, {})
    return notebook


if __name__ == "__main__":
    names = sys.argv[1:] or [""]
    if not sys.argv[1:]:
        mazelab.compare(mazelab.gallery["lecture"], mazelab.stack_dfs, mazelab.bfs).save(GIF)
    for path in sorted([*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("homework/source/*/*.ipynb")]):
        if any(name in path.name for name in names):
            print(path.relative_to(ROOT), flush=True)
            refresh(path)
            if "source" in path.relative_to(NOTEBOOKS).parts:
                nbformat.write(student_version(path), NOTEBOOKS / "homework" / path.name)
