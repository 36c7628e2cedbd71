"""Prints the output of commands. Results go to stdout. Errors and the progress of a run go to stderr."""

import json
import logging
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    from ..report.summary import Report
    from ..runtime.runner import Progress, Watcher


def console(*, stderr: bool = False) -> "Console":
    """Return a console for plain text. It wraps lines at the screen's width only on a terminal."""
    from rich.console import Console

    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, width=None if is_terminal else 400, markup=False, emoji=False, highlight=False)


def show(parts: Iterable["RenderableType"]) -> None:
    """Print text and tables to stdout, without trailing spaces."""
    out = console()
    with out.capture() as captured:
        for part in parts:
            out.print(part)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def show_json(**fields: object) -> None:
    """Print these fields to stdout as one JSON object, with the version of the format."""
    json.dump({"format": 1, **fields}, sys.stdout, indent=2)
    print()


def show_report(
    report: "Report",
    as_json: bool,
    *,
    failures: bool = True,
    every_line: bool = False,
    brief: bool = False,
    source: tuple[Path, str | None] | None = None,
) -> None:
    """Print a report as JSON or as tables. `failures` lists the failures, and `every_line` lifts the limit on them.

    `brief` shows only the indices, and one failure of each run.
    `source` is the results folder and the store's URL, from which failed checks are explained.
    """
    from ..report import terminal

    if source and failures and not as_json and any(each.failed for run in report.runs for each in run.episodes):
        from ..report.transcript import with_explanations
        from ..store import Store

        with Store(*source, create=False) as store:
            report = with_explanations(report, store, of_control_agents=brief)
    if as_json:
        print(report.model_dump_json(indent=2, ensure_ascii=True))
    elif brief:
        show(terminal.render_brief(report))
    else:
        show(terminal.render(report, failures=failures, most=None if every_line else terminal.MOST_LINES))


def fail(code: str, message: str, file: str | None = None, line: int | None = None, *, as_json: bool) -> int:
    """Print an error to stderr, and also as JSON to stdout if asked. Return the exit status for bad input, 2."""
    from ..core.secrets import scrub_message

    message = scrub_message(message)
    if as_json:
        show_json(error={"code": code, "message": message, "file": file, "line": line})
    place = ":".join(str(part) for part in (file, line) if part is not None)
    print(f"{place or 'dualexam'}: {message}", file=sys.stderr)
    return 2


@contextmanager
def watching() -> Iterator["Watcher"]:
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
        self._task: TaskID
        self._began, self._graded_at_start, self._shown, self._has_shown_stop = 0.0, 0, 0, False

    def emit(self, record: logging.LogRecord) -> None:
        self._print(record.getMessage(), "yellow" if record.levelno >= logging.WARNING else "dim")

    def update(self, progress: "Progress") -> None:
        from ..report import wording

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

    def _start(self, progress: "Progress") -> None:
        from rich.progress import BarColumn, TextColumn
        from rich.progress import Progress as Bars

        from ..report import wording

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

    def _status(self, progress: "Progress") -> str:
        from ..report import wording

        elapsed, done = time.monotonic() - self._began, len(progress.grades) - self._graded_at_start
        left = progress.total - len(progress.grades)
        timing = f"took {timedelta(seconds=round(elapsed))}" if not left else "time left unknown"
        if left and done:
            timing = f"{timedelta(seconds=round(elapsed / done * left))} left"
        return f"score {wording.score(progress.score)}, cost {wording.dollars(progress.budget.usd)}, {timing}"

    def _print(self, text: str, style: str = "") -> None:
        from ..report import wording

        if self._console.is_terminal:
            self._console.print(wording.plain(text, style), soft_wrap=True)
        else:
            print(f"{wording.inert(text)}\n", end="", file=sys.stderr, flush=True)
