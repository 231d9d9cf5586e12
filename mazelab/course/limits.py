"""In a live notebook, end a cell that would freeze the tab or kill the kernel.

Nobody can interrupt a cell in a browser. The kernel loads a copy of this file as it starts, so the
file imports nothing from mazelab.
"""

import builtins
import math
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from traceback import walk_stack
from types import FrameType
from typing import Any, NoReturn

MAX_SECONDS = 60
MAX_PRINTED = 500_000  # characters
MAX_MEGABYTES = 1200  # well short of 2,048, where printing went wrong
MAX_C_STACK = 160_000  # bytes; Chromium's own stack overflows at about 270,000
# The page draws each message. After a burst, text is sent in batches, and other output waits.
BURST, SECONDS_A_MESSAGE = 100, 0.02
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
        self.printed = self.stops = 0
        self.page_is_free_at = -math.inf
        self.held: list[str] = []
        self.stream: Any = None
        kernel = import_module("pyodide_kernel")
        self.usual_write: Callable[[Any, str], None] = kernel.LiteStream.write
        _wrap(shell, "run_cell_async", self.run_cell)  # with `await`, no event marks its end
        _wrap(shell.kernel.comm_manager, "comm_msg", self.run_callback)
        _wrap(kernel.LiteStream, "write", self.write)
        _wrap(kernel.comm.Comm, "publish_msg", self.tell_widget)
        _wrap(shell.display_pub, "publish", self.send)
        _wrap(shell.display_pub, "clear_output", self.clear)
        _wrap(shell.displayhook, "finish_displayhook", self.send)
        _wrap(time, "sleep", self.sleep)
        signal.signal(signal.SIGINT, self.take_stock)
        pyodide.setInterruptBuffer(self.alarm)

    async def run_cell(self, usual: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        with self.in_force():
            return await usual(*arguments, **options)

    def run_callback(self, usual: Callable[..., Any], *arguments: Any) -> Any:
        with self.in_force() if self.deadline == math.inf else nullcontext():
            return usual(*arguments)

    @contextmanager
    def in_force(self) -> Iterator[None]:
        self.deadline, self.printed, self.stops = time.monotonic() + MAX_SECONDS, 0, 0
        self.most_memory = max(MAX_MEGABYTES, self.alarm.megabytes())  # which never shrinks
        usual_input = builtins.input  # which the kernel sets anew for each cell
        _wrap(builtins, "input", self.ask)
        self.alarm.start()
        try:
            yield
        finally:
            self.deadline = self.most_memory = self.alarm.tick = math.inf
            builtins.input = usual_input
            if self.stops > 1:
                sys.settrace(None)
            self.flush()

    def take_stock(self, *_: Any) -> None:
        if self.alarm.isDeep:
            self.alarm.isDeep = False
            raise RecursionError("too many nested calls for a browser")
        self.flush()
        if {Limits.run_cell.__code__, Limits.run_callback.__code__}.isdisjoint(
            frame.f_code for frame in _frames()
        ):
            return  # the cell is asleep, and an error in the event loop would never wake it
        if self.alarm.megabytes() > self.most_memory:
            self.most_memory = self.alarm.megabytes()
            self.stop("this cell is filling the memory. Restart the kernel to free it")
        if time.monotonic() > self.deadline:
            self.deadline = time.monotonic() + 1  # time to show the message
            self.stop(f"this cell was still running after {MAX_SECONDS} seconds")

    def stop(self, reason: str) -> NoReturn:
        def raise_again(frame: FrameType, event: str, arg: Any) -> None:
            if event == "line":
                raise CellStopped(reason)

        self.stops += 1
        if self.stops > 1 and not sys.gettrace():  # a bare `except:` caught the last one
            sys.settrace(lambda *_: None)
            for frame in _frames():
                if frame.f_globals.get("__name__") == "__main__":
                    frame.f_trace = raise_again
        raise CellStopped(reason)

    def write(self, usual: Callable[[Any, str], None], stream: Any, text: str) -> None:
        if self.deadline == math.inf:  # no cell is running, so no tick would send it
            return usual(stream, text)
        self.printed += len(text)
        if self.printed > MAX_PRINTED:
            self.stop(f"this cell has printed over {MAX_PRINTED:,} characters")
        if stream is not self.stream:
            self.flush()
        self.stream = stream
        self.held.append(text)
        return self.flush() if time.monotonic() > self.page_is_free_at + SECONDS_A_MESSAGE else None

    def flush(self) -> None:
        held, self.held = self.held, []
        if held:
            self.usual_write(self.stream, "".join(held))
            self.wait_for_the_page()

    def send(self, usual: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        self.flush()
        self.wait_for_the_page()
        return usual(*arguments, **options)

    def tell_widget(self, usual: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        self.flush()  # an Output widget is told when to begin and end catching text
        return usual(*arguments, **options)

    def wait_for_the_page(self) -> None:
        rested = time.monotonic() - BURST * SECONDS_A_MESSAGE
        self.page_is_free_at = max(self.page_is_free_at, rested) + SECONDS_A_MESSAGE
        while time.monotonic() < self.page_is_free_at:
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
        self.deadline = sys.float_info.max  # not infinity, which means that no cell is running
        try:
            return usual(*prompt)
        finally:
            self.deadline = time.monotonic() + MAX_SECONDS


def _wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """From now on `wrapper` is called instead, with the usual function as its first argument."""
    usual = getattr(owner, name)
    setattr(owner, name, lambda *arguments, **options: wrapper(usual, *arguments, **options))


def _frames() -> Iterator[FrameType]:
    return (frame for frame, _ in walk_stack(sys._getframe()))
