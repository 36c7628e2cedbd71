"""Shows the progress of a run: a live bar on a terminal, and plain lines anywhere else."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from datetime import timedelta

from rich.progress import BarColumn, TaskID, TextColumn
from rich.progress import Progress as Bars

from ..report import wording
from ..runtime.runner import Progress, Watcher
from .output import console


@contextmanager
def watching() -> Iterator[Watcher]:
    """Yield a watcher that shows a run's progress on stderr.

    Meanwhile the engine's log is shown too, and whatever a plugin prints is redirected away from stdout.
    """
    display, logger = _Display(), logging.getLogger("dualexam")
    logger.addHandler(display)
    logger.setLevel(logging.INFO)
    try:
        with redirect_stdout(sys.stderr), display.stack:
            yield display.update
    finally:
        logger.removeHandler(display)


class _Display(logging.Handler):
    """Shows progress updates and log records on stderr."""

    def __init__(self) -> None:
        super().__init__()
        self.stack = ExitStack()
        self._console = console(stderr=True)
        self._bars: Bars | None = None
        self._run: str | None = None
        self._task = TaskID(0)
        self._began, self._graded_at_start, self._shown, self._has_shown_stop = 0.0, 0, 0, False

    def emit(self, record: logging.LogRecord) -> None:
        self._print(record.getMessage(), "yellow" if record.levelno >= logging.WARNING else "dim")

    def update(self, progress: Progress) -> None:
        if progress.run != self._run:
            self._start(progress)
        if progress.budget.reason and not self._has_shown_stop:
            self._has_shown_stop = True
            self._print(f"Stopping, because {progress.budget.reason}", "yellow")
        status = self._status(progress)
        if self._bars:
            self._bars.update(self._task, completed=len(progress.grades), status=status)
        lines = []
        for number, grade in enumerate(progress.grades[self._shown :], self._shown + 1):
            result = wording.score(grade.score) if grade.outcome == "scored" else f"{grade.outcome}: {grade.reason}"
            name = f"{grade.case} {grade.variant}" if grade.variant else grade.case
            if not self._bars:
                lines.append(wording.inert(f"{progress.name} {number}/{progress.total} {name} {result} | {status}\n"))
            elif grade.outcome != "scored":
                self._print(f"{name} is {result}", "yellow")
        if lines:
            print("".join(lines), end="", file=sys.stderr, flush=True)
        self._shown = len(progress.grades)

    def _start(self, progress: Progress) -> None:
        self._run, self._began, self._has_shown_stop = progress.run, time.monotonic(), False
        self._graded_at_start = self._shown = len(progress.grades)
        if not self._console.is_terminal:
            self._print(f"Run {progress.run}: {progress.name}, {wording.counted(progress.total, 'episode')}")
            return
        if self._bars is None:
            name, status = (TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[status]}"))
            count = TextColumn("{task.completed}/{task.total}", justify="right")
            self._bars = self.stack.enter_context(Bars(name, BarColumn(16), count, status, console=self._console))
        self._task = self._bars.add_task(progress.name, total=progress.total, status="")

    def _status(self, progress: Progress) -> str:
        elapsed, done = time.monotonic() - self._began, len(progress.grades) - self._graded_at_start
        left = progress.total - len(progress.grades)
        timing = f"took {timedelta(seconds=round(elapsed))}" if not left else "time left unknown"
        if left and done:
            timing = f"{timedelta(seconds=round(elapsed / done * left))} left"
        return f"score {wording.score(progress.score)}, cost {wording.dollars(progress.budget.usd)}, {timing}"

    def _print(self, text: str, style: str = "") -> None:
        if self._console.is_terminal:
            self._console.print(wording.plain(text, style), soft_wrap=True)
        else:
            print(f"{wording.inert(text)}\n", end="", file=sys.stderr, flush=True)
