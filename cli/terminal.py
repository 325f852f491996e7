"""What a person sees while the pipeline runs: a line a stage and a progress bar. Library output goes to a log."""

import logging
import os
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ..pipeline import exit_status
from ..schema.errors import StageError

_STEPS_LOGGER = "misheard.steps"
_PLAIN_PROGRESS_SECONDS = 20


def plain_console(file: Any = None) -> Console:
    """Labels and paths are the user's text, so nothing is read as markup."""
    return Console(file=file, markup=False, emoji=False, highlight=False, soft_wrap=True)


class StageDisplay(logging.Handler):
    """Follows LocalDagRunner through its log messages, which are the only hook it has."""

    def __init__(self, console: Console) -> None:
        super().__init__()
        self.console, self.stage = console, "Start-up"
        self._reused, self._started = False, time.monotonic()
        self._first_step: tuple[float, int] | None = None
        self._last_line = 0.0
        columns = (TextColumn("  {task.description:<18}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
        self.bar = Progress(
            *columns,
            console=console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            refresh_per_second=2,
            disable=not console.is_terminal,
        )
        self._task = self.bar.add_task(self.stage, total=None)

    def emit(self, record: logging.LogRecord) -> None:
        arguments: Any = record.args
        if record.name == _STEPS_LOGGER:
            self._step(*arguments)
        elif record.msg == "Component %s is running.":
            self.begin(arguments[0])
        elif record.msg == "A cached execution %d is used.":
            self._reused = True
        elif record.msg == "Component %s is finished.":
            self.end()

    def begin(self, stage: str) -> None:
        self.stage, self._reused, self._started = stage, False, time.monotonic()
        self._first_step = None
        self.bar.remove_task(self._task)
        self._task = self.bar.add_task(self.stage, total=None)

    def end(self) -> None:
        status = "reused" if self._reused else f"done in {time.monotonic() - self._started:.0f} s"
        self.console.print(f"  {self.stage:<18} {status}")

    def _step(self, done: int, steps: int) -> None:
        now = time.monotonic()
        self.bar.update(self._task, completed=done, total=steps)
        if self._first_step is None:
            self._first_step, self._last_line = (now, done), now
        elif self.bar.disable and now - self._last_line >= _PLAIN_PROGRESS_SECONDS:
            started, first = self._first_step
            left = timedelta(seconds=round((steps - done) * (now - started) / (done - first)))
            self.console.print(f"  {self.stage:<18} {done / steps:.0%}, {left} left")
            self._last_line = now


@contextmanager
def stages_shown(log: Path) -> Iterator[StageDisplay]:
    """Points the process's output at the log, since native libraries write to the descriptors themselves."""
    sys.stdout.flush()
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with log.open("a") as file, open(saved[2], "w", closefd=False, errors="replace") as terminal:
        print(f"--- {datetime.now():%Y-%m-%d %H:%M:%S}", file=file, flush=True)
        display = StageDisplay(plain_console(terminal))

        def stop_at_once(*_: object) -> None:
            # Every write is safe against a kill, and unwinding through Beam's and TensorFlow's threads can hang.
            display.bar.stop()
            display.console.print("Interrupted. The served model is intact; the same command carries on from here.")
            os._exit(exit_status.INTERRUPTED)

        previous_handler = signal.signal(signal.SIGINT, stop_at_once)
        for descriptor in saved:
            os.dup2(file.fileno(), descriptor)
        try:
            with display.bar, _logging_to(display):
                yield display
        except Exception as error:
            with suppress(OSError):  # the log may be on a disk that is full
                traceback.print_exc()
            cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:300]
            raise StageError(f"{display.stage} failed: {cause}\nThe details are in {log}") from None
        finally:
            with suppress(OSError):
                sys.stdout.flush()
            for descriptor, original in saved.items():
                os.dup2(original, descriptor)
            signal.signal(signal.SIGINT, previous_handler)


@contextmanager
def stage_shown(stage: str, log: Path) -> Iterator[None]:
    """One stage that is not TFX's."""
    with stages_shown(log) as display:
        display.begin(stage)
        yield
        display.end()


@contextmanager
def _logging_to(display: StageDisplay) -> Iterator[None]:
    import absl.logging

    to_log = logging.StreamHandler()
    to_log.setLevel(logging.INFO)
    # TFX prints whole protos at this level, pages of them a stage.
    to_log.addFilter(lambda record: record.levelno > logging.INFO or "\n" not in record.getMessage())
    to_log.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    absl.logging.set_verbosity(absl.logging.INFO)
    logging.getLogger("misheard").setLevel(logging.DEBUG)
    for handler in (display, to_log):
        logging.root.addHandler(handler)
    try:
        yield
    finally:
        for handler in (display, to_log):
            logging.root.removeHandler(handler)
