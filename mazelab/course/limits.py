"""In a live notebook, end a cell that would freeze the tab or kill the kernel.

Nobody can interrupt a cell in a browser. The kernel loads a copy of this file as it starts, so the
file imports nothing from mazelab.
"""

import builtins
import math
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from traceback import walk_stack
from typing import Any

MAX_SECONDS = 60
MAX_PRINTED = 500_000  # characters
MAX_MEGABYTES = 1200  # well short of 2,048, where printing went wrong
MAX_C_STACK = 160_000  # bytes; Chromium's own stack overflows at about 270,000
# The page draws each message. After a burst, text is sent at each tick, and other output waits.
BURST, SECONDS_A_MESSAGE = 100, 0.03
# Pyodide keeps reading item 0 of its interrupt buffer, and 2 there is Ctrl+C.
ALARM = """(module, room) => ({
  tick: Infinity,
  floor: module.stackSave() - room,
  isDeep: false,
  start() { this.tick = Date.now() + 500; },
  megabytes: () => module.HEAP8.length / 2 ** 20,
  get 0() {
    if (module.stackSave() < this.floor && !this.isDeep) return (this.isDeep = true), 2;
    return Date.now() > this.tick ? (this.start(), 2) : 0;
  },
  set 0(_) {},
})"""


class CellStopped(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return [
            f"Stopped, because {self}.",
            "It may have an endless loop. To see where, try play(maze, your_solver).",
        ]


class Limits:
    """Puts itself between a cell and the browser."""

    def __init__(self) -> None:
        shell, pyodide = import_module("IPython").get_ipython(), import_module("pyodide_js")
        self.alarm = import_module("pyodide.code").run_js(ALARM)(pyodide._module, MAX_C_STACK)
        self.deadline = self.most_memory = math.inf
        self.printed = self.sent = 0
        self.held: list[str] = []
        self.stream: Any = None
        streams = import_module("pyodide_kernel.display").LiteStream
        self.usual_write: Callable[[Any, str], None] = streams.write
        streams.write = lambda stream, text: self.write(stream, text)
        for owner, name, wrapper in [
            (shell, "run_cell_async", self.run),  # a cell with `await` has no event for its end
            (shell.display_pub, "publish", self.send),
            (shell.display_pub, "clear_output", self.clear),
            (shell.displayhook, "finish_displayhook", self.send),
            (time, "sleep", self.sleep),
        ]:
            setattr(owner, name, partial(wrapper, getattr(owner, name)))
        signal.signal(signal.SIGINT, self.take_stock)
        pyodide.setInterruptBuffer(self.alarm)

    async def run(self, usual: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        self.deadline, self.printed, self.sent = time.monotonic() + MAX_SECONDS, 0, 0
        self.most_memory = max(MAX_MEGABYTES, self.alarm.megabytes())  # which never shrinks
        usual_input, builtins.input = builtins.input, partial(self.ask, builtins.input)
        self.alarm.start()
        try:
            return await usual(*arguments, **options)
        finally:
            self.deadline = self.most_memory = self.alarm.tick = math.inf
            builtins.input = usual_input
            self.flush()

    def take_stock(self, *_: Any) -> None:
        if self.alarm.isDeep:
            self.alarm.isDeep = False
            raise RecursionError("too many nested calls for a browser")
        self.flush()
        if all(frame.f_code is not Limits.run.__code__ for frame, _ in walk_stack(sys._getframe())):
            return  # the cell is asleep, and an error in the event loop would never wake it
        if self.alarm.megabytes() > self.most_memory:
            self.most_memory = self.alarm.megabytes()
            raise CellStopped("this cell is filling the memory. Restart the kernel to free it")
        if time.monotonic() > self.deadline:
            self.deadline = time.monotonic() + 1  # time to show the message
            raise CellStopped(f"this cell was still running after {MAX_SECONDS} seconds")

    def write(self, stream: Any, text: str) -> None:
        if self.deadline == math.inf:  # no cell is running, so no tick would send it
            return self.usual_write(stream, text)
        self.printed += len(text)
        if self.printed > MAX_PRINTED:
            raise CellStopped(f"this cell has printed over {MAX_PRINTED:,} characters")
        if stream is not self.stream:
            self.flush()
        self.stream = stream
        self.held.append(text)
        return self.flush() if self.sent < BURST else None

    def flush(self) -> None:
        held, self.held = self.held, []
        if held:
            self.usual_write(self.stream, "".join(held))
            self.wait_for_the_page()

    def send(self, usual: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        self.flush()
        self.wait_for_the_page()
        return usual(*arguments, **options)

    def wait_for_the_page(self) -> None:
        self.sent += 1
        until = time.monotonic() + SECONDS_A_MESSAGE
        while self.sent > BURST and time.monotonic() < until < self.deadline < math.inf:
            pass  # sleeping would let other messages go first

    def clear(self, usual: Callable[..., Any], *arguments: Any, **options: Any) -> None:
        self.send(usual, *arguments, **options)
        self.printed = 0

    def sleep(self, usual: Callable[[float], None], seconds: float) -> None:
        """The alarm is seldom heard in a loop that mostly sleeps."""
        self.flush()
        usual(min(seconds, max(self.deadline - time.monotonic(), 0) + 0.1))
        self.take_stock()

    def ask(self, usual: Callable[..., Any], *prompt: Any) -> Any:
        """The time that a person takes to answer does not count."""
        self.flush()
        self.deadline = math.inf
        try:
            return usual(*prompt)
        finally:
            self.deadline, self.sent = time.monotonic() + MAX_SECONDS, 0
