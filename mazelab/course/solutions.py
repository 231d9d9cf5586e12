"""Tell whether a file would give answers away, so that it is never published."""

import hashlib
import mimetypes
import re
from pathlib import Path
from typing import Any

from .notebooks import read_notebook, title_of

MARKER = re.compile(rb"(?m)^[^\w\n]*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
ANSWERS = "solutions?|solns?|sols?|solved|answers?|key|instructors?|teachers?"
ANSWERS_IN_A_NAME = re.compile(f"(?i)(?<![a-z])({ANSWERS}|answerkey)(?![a-z])|答案|解答|题解")
# "Numerical solutions of equations" is a lesson, but "Sheet 2: solutions" is not.
ANSWERS_IN_A_TITLE = re.compile(
    r"(?i)^\W*(solutions?|answers?) (to|for)\b|\b(solutions|answers|answer key)\W*$"
    r"|[-–—:(]\s*solution\W*$|答案|解答|题解"
)


def why_it_looks_private(file: Path, name: Path) -> str | None:
    """Does it call itself a set of answers? `name` is its path from the course's folder."""
    if (mimetypes.guess_type(file)[0] or "").startswith("image/"):
        return None  # such as maze_solution.png
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", name.as_posix())
    found = ANSWERS_IN_A_NAME.search(words)
    where = "path" if found else "title"
    if not found and file.suffix == ".ipynb":
        found = ANSWERS_IN_A_TITLE.search(title_of(read_notebook(file)) or "")
    word = found and found[0].strip(" -–—:()*")
    return word and f'its {where} has "{word}" in it. If it holds no answers, change the {where}'


def why_private(file: Path) -> str | None:
    if file.suffix != ".ipynb":
        return "it has a solution marker" if MARKER.search(file.read_bytes()) else None
    cells = read_notebook(file).cells
    if any(MARKER.search(cell.source.encode(errors="replace")) for cell in cells):
        return "it has a solution or a hidden test"
    if any("solution" in cell.metadata.get("tags", []) for cell in cells):
        return "a cell is tagged as a solution"
    answers = [cell for cell in cells if cell.metadata.get("nbgrader", {}).get("solution")]
    return None if all(map(_is_blank, answers)) else "an answer cell is not as it was handed out"


def _is_blank(answer: Any) -> bool:
    """Does it match nbgrader's checksum? That is worked out here, as nbgrader is optional."""
    about = answer.metadata.nbgrader
    graded = bool(about.get("grade"))
    text = f"{answer.source}{answer.cell_type}{graded}TrueFalse{about.get('grade_id')}"
    text += str(float(about.get("points", 0))) if graded else ""
    checksum = hashlib.md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()
    return checksum == about.get("checksum") and not answer.get("outputs")
