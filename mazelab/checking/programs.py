"""Examine a program, in any language, that speaks the classic input and output."""

import os
import re
import shlex
import signal
import sys
import tempfile
import time
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from subprocess import PIPE, Popen
from typing import Any

import psutil

from ..maze import Maze, MazeError, Path
from ..running.classic import PROGRAMS, Program
from ..running.guard import MAX_MEGABYTES, Stopped
from ..running.paths import is_path
from ..system.files import decode
from .examiner import MAX_EFFORT, Examiner, Failure, Fault
from .tasks import Problem, Wrong, task_of

MAX_OUTPUT = 4_000_000
PROBES = "000 000 000", "000 110 110"
WINDOWS_ACCESS_VIOLATION = 0xC0000005

# Compilers on Chinese Windows leave string literals in GBK.
_SAYS_YES = {
    word.lower().encode(encoding): word == program.yes
    for program in PROGRAMS.values()
    for word in (program.yes, program.no)
    for encoding in ("utf-8", "gbk")
}
_VERDICT = re.compile(b"(?i)(?<![a-z])(%s)(?![a-z])" % b"|".join(map(re.escape, _SAYS_YES)))
_CELL = re.compile(rb"\(\s*(-?\d{1,18})\s*,\s*(-?\d{1,18})\s*\)")


class ProgramExaminer(Examiner):
    classic = True

    def __init__(self, command: str, program: Program, seconds: float) -> None:
        super().__init__(program.solver, task_of(program))
        if not seconds > 0:
            raise MazeError("--timeout is a number of seconds above 0.")
        self.command, self.program, self.seconds = _words(command), program, seconds
        self.first_index, self.counts_mazes = program.first_index, True
        self._known: dict[Maze, Path | None] = {}

    def examine(self, mazes: list[Maze], wanted: Collection[str]) -> None:
        # The line with the count is optional, so see which form the program understands better.
        with_count = self._understanding(True)
        if with_count[0] < len(PROBES):
            self.counts_mazes = self._understanding(False) <= with_count
        # One process for a whole part is far quicker. Any mazes that go wrong are run again alone.
        groups = ([m for m in mazes if self.part_of(m) == part] for part in wanted)
        wrong_together = [self._run_together(group) for group in groups if group]
        super().examine(mazes, wanted)
        for failure in filter(None, wrong_together):
            if failure.part not in self.failures and failure.maze in self.passed:
                kind, text = failure.problem
                text += (
                    " It gets this maze right alone, and wrong after other mazes in the same input:"
                    " something is kept from one maze to the next."
                )
                self.failures[failure.part] = replace(failure, problem=Problem(kind, text))

    def run(self, maze: Maze, extra_steps: int) -> tuple[Any, BaseException | None]:
        if maze in self._known:
            return self._known[maze], None
        self.effort += MAX_EFFORT // 2000
        output, fault = self._execute([maze], self.seconds)
        if isinstance(fault, Stopped):
            self.effort += MAX_EFFORT // 6
        answers = self._answers(output)
        if not fault and (len(answers) != 1 or answers[0] == []):
            printed = repr(decode(output[:200]).strip()) if output.strip() else "nothing"
            wanted = f"{self.program.yes} and a path, or {self.program.no}"
            fault = Fault(f"printed {printed} instead of {wanted}")
        return (None, fault) if fault else (answers[0], None)

    def trace(self, maze: Maze) -> None:
        return None

    def _understanding(self, counts_mazes: bool) -> tuple[int, ...]:
        """On how many easy mazes it gives a path, some cells, and any answer. It may have bugs."""
        self.counts_mazes = counts_mazes
        mazes = [Maze(rows.split(), moves=8) for rows in PROBES]
        runs = [(maze, *self.run(maze, 0)) for maze in mazes]
        signs = [(is_path(maze, answer), bool(answer), not fault) for maze, answer, fault in runs]
        return tuple(map(sum, zip(*signs, strict=True)))

    def _run_together(self, mazes: list[Maze]) -> Failure | None:
        """Keep the answers up to the first wrong one, and return that."""
        output, fault = self._execute(mazes, 2 * self.seconds)
        answers = self._answers(output)
        for at, (maze, answer) in enumerate(zip(mazes, answers, strict=False)):
            expected, _ = self.task.expected(maze)
            problem = self.task.fault(maze, answer, expected, self.first_index)
            if answer == []:
                problem = Problem(Wrong.NOT_AN_ANSWER, "It printed no path.")
            if problem and fault and at == len(answers) - 1:
                return None  # the crash may only have cut the last answer short
            if problem:
                return Failure(maze, self.part_of(maze), problem, expected, answer)
            self._known[maze] = answer
        return None

    def _answers(self, output: bytes) -> list[Path | None]:
        parts, first = _VERDICT.split(output), self.program.first_index
        return [
            [(int(r) - first, int(c) - first) for r, c in _CELL.findall(cells)]
            if _SAYS_YES[word.lower()]
            else None
            for word, cells in zip(parts[1::2], parts[2::2], strict=True)
        ]

    def _execute(self, mazes: list[Maze], seconds: float) -> tuple[bytes, BaseException | None]:
        lines = [str(len(mazes))] if self.counts_mazes else []
        for maze in mazes:
            lines += ["{} {}".format(*maze.grid.shape), *map(" ".join, maze.rows())]
        with tempfile.TemporaryFile() as given:
            given.write("\n".join([*lines, ""]).encode())
            given.seek(0)
            try:
                process = Popen(
                    self.command, stdin=given, stdout=PIPE, stderr=PIPE, start_new_session=True
                )
            except OSError as error:
                raise MazeError(f"Cannot run {self.command[0]}: {error.strerror}.") from None
            return _supervise(process, seconds)


def _words(command: str) -> list[str]:
    if os.path.isfile(command):
        return [os.path.abspath(command)]
    try:  # backslashes are part of Windows paths, not escapes
        return shlex.split(command.replace(os.sep, "/")) or [command]
    except ValueError as error:
        raise MazeError(f"--program: {error}.") from None


def _supervise(process: Popen[bytes], seconds: float) -> tuple[bytes, BaseException | None]:
    """Read what it prints, and end it and its children if it takes too long or too much."""
    deadline, output = time.monotonic() + seconds, bytearray()
    pipe: Any = process.stdout
    errors: Any = process.stderr
    complaint = bytearray()
    family: set[psutil.Process] = set()
    with suppress(psutil.NoSuchProcess):  # on Windows, a quick program has already gone
        family.add(psutil.Process(process.pid))

    def read() -> None:
        with pipe:
            while len(output) <= MAX_OUTPUT and (chunk := pipe.read1()):
                output.extend(chunk)
        if len(output) <= MAX_OUTPUT:
            process.wait()

    def read_errors() -> None:
        with errors:
            while chunk := errors.read1():
                complaint[:] = (complaint + chunk)[-2000:]

    reader = ThreadPoolExecutor(2)
    complaining = reader.submit(read_errors)
    reading, reason = reader.submit(read), ""
    try:
        while not reason and not wait([reading], 0.05).done:
            if _memory_of(family) > MAX_MEGABYTES * 2**20:
                reason = f"it had taken more than {MAX_MEGABYTES:,} MB of memory"
            if time.monotonic() > deadline:
                reason = f"it was still running after {seconds:g} seconds"
    finally:
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        if sys.platform != "win32":  # psutil cannot find the children of a launcher that has ended
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        reader.shutdown(wait=False)
    status = process.wait()
    if reason or len(output) > MAX_OUTPUT:
        return bytes(output), Stopped(reason or "it printed without end")
    wait([complaining], 0.5)
    last_words = bytes(complaint or output[-2000:])
    return bytes(output), _crash(status, last_words) if status else None


def _memory_of(family: set[psutil.Process]) -> int:
    """A launcher such as java.exe or a script leaves the work to children. They join `family`."""
    total = 0
    for member in list(family):
        with suppress(psutil.Error):  # any of them may end at any moment
            total += member.memory_info().rss
            family.update(member.children(recursive=True))
    return total


def _crash(status: int, last_words: bytes) -> Fault:
    how = f"exit status {status}"
    with suppress(ValueError):
        how = signal.Signals(-status).name
    if status in (-signal.SIGSEGV, 128 + signal.SIGSEGV, WINDOWS_ACCESS_VIOLATION):
        how = "a segmentation fault: it used memory that is not its own"
    lines = last_words.decode(errors="replace").strip().splitlines()[-5:]
    quoted = "".join("\n    " + "".join(filter(str.isprintable, line))[:200] for line in lines)
    return Fault(f"crashed with {how}" + (quoted and f". Its last lines were:{quoted}"))
