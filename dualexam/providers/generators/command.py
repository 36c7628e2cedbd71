"""A user's own script, in its own environment. Each copy of it serves one episode at a time."""

import json
import logging
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core import Abilities, CallError, Cue, Generation, InputError, InvalidError, Start, TransientError
from ...core.base import JsonObject, hash_of
from ..errors import RejectedError
from ..process import Process
from .command_protocol import CommandSettings, ScriptCall
from .frames import last_frames

log = logging.getLogger(__name__)
SLOW_START = 120.0
"""Seconds without a first answer, after which the usual cause is named."""
_MOST_SHOWN = 3
"""Crashes whose whole tail is printed. Each episode's reason has the end of its own."""


@dataclass
class _Copy:
    gpu: int | str | None
    process: Process | None = None
    session: "_Session | None" = None


class CommandGenerator:
    Settings = CommandSettings

    def __init__(self, settings: CommandSettings) -> None:
        settings.check()
        self.settings = settings
        self._copies = [_Copy(gpu) for gpu in settings.gpus] or [_Copy(None)]
        self.abilities = Abilities(
            modality=settings.modality,
            span=settings.span,
            inputs=frozenset(settings.inputs),
            restorable=settings.state != "kept",
            clip_seconds=settings.clip_seconds,
            sessions=len(self._copies),
        )
        self.has_answered = False
        self._failures = 0
        self._changing = threading.Lock()
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def prepare(self, cases: Sequence[str]) -> JsonObject:
        """The script starts at the first call, so that several runs can be prepared beside one GPU."""
        settings = self.settings
        try:
            if settings.log:
                Path(settings.log).open("ab").close()
            weights: JsonObject = {name: hash_of(settings.cwd / Path(name).expanduser()) for name in settings.weights}
        except OSError as error:
            raise InputError(f"cannot open {error.filename}: {error.strerror}", code="missing_file") from None
        return {"weights": weights} if weights else {}

    def open(self, start: Start) -> "_Session":
        with self._changing:
            free = [copy for copy in self._copies if copy.session is None]
            if not free:
                raise InvalidError(f"all {len(self._copies)} copies of the command are in other episodes")
            self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="dualexam-", ignore_cleanup_errors=True)
            copy = next((copy for copy in free if copy.process), free[0])
            copy.session = _Session(self, copy, start, Path(self._scratch.name))
            return copy.session

    def close(self) -> None:
        for copy in self._copies:
            if session := copy.session:
                session.close()
            if process := copy.process:
                process.stop()
            copy.process = None
        with self._changing:
            if self._scratch:
                self._scratch.cleanup()
            self._scratch = None

    def failure(self, what: str, tail: Sequence[str]) -> CallError:
        """A script that has never answered, and keeps failing, would fail every case."""
        self.show(what, tail)
        message = f"the command {what}" + (f": {' | '.join(tail)[-400:]}" if tail else "")
        is_hopeless = not self.has_answered and self._failures > self.settings.retries
        return RejectedError(message) if is_hopeless else TransientError(message)

    def show(self, what: str, tail: Sequence[str]) -> None:
        self._failures += 1
        if self._failures <= _MOST_SHOWN:
            log.warning("The command %s.%s", what, "".join(f"\n  {line}" for line in tail))


class _Session:
    def __init__(self, generator: CommandGenerator, copy: _Copy, start: Start, scratch: Path) -> None:
        self._generator, self._settings, self._copy, self._start = generator, generator.settings, copy, start
        self._folder = Path(tempfile.mkdtemp(dir=scratch))
        self._earlier = list(start.earlier)
        self._served_by: Process | None = None
        self._busy: Process | None = None
        self._is_closed = False
        self._changing = threading.Lock()

    def generate(self, cues: Sequence[Cue]) -> Generation:
        exchange = ScriptCall(self._settings, self._start, cues, self._folder)
        try:
            self._run(exchange)
            generation = exchange.answer(keep_in=self._folder.parent)
        finally:
            shutil.rmtree(exchange.folder, ignore_errors=True)
        self._generator.has_answered = True
        try:
            self._earlier += zip(cues, last_frames(generation), strict=False)
        except ValueError as error:
            raise InvalidError(f"the command's `ends` do not fit its clip: {error}") from None
        return generation

    def close(self) -> None:
        """A call that is still running has been given up, so its process is ended."""
        with self._changing:
            if self._is_closed:
                return
            self._is_closed = True
            if busy := self._busy:
                busy.stop(at_once=True)
                self._copy.process = None
                self._generator.show(f"was stopped in {self._start.case}, before it answered", busy.tail)
            shutil.rmtree(self._folder, ignore_errors=True)
            self._copy.session = None

    def _run(self, exchange: ScriptCall) -> None:
        process, is_new = self._ask(exchange)
        has_answered = self._wait(process, warn=is_new and not self._settings.runs_per_call)
        with self._changing:
            if self._is_closed:
                raise InvalidError("the call was given up")
            self._busy = None
            if not has_answered:
                process.stop(at_once=True)
                self._copy.process = None
        if has_answered or process.answers(0) or (process.status == 0 and exchange.has_answer):
            self._served_by = process
        elif process.status == 0 and not is_new:  # It was already leaving after its last answer.
            shutil.rmtree(exchange.folder)
            self._run(exchange)
        else:
            error = self._generator.failure(_how_it_ended(process.status), process.tail)
            is_lost = self._settings.state == "kept" and self._served_by is not None
            raise InvalidError(f"its state is lost, because {error}") if is_lost else error

    def _ask(self, exchange: ScriptCall) -> tuple[Process, bool]:
        """Gives the process, and whether it was started for this."""
        settings, copy = self._settings, self._copy
        with self._changing:
            if self._is_closed:
                raise InvalidError("the call was given up")
            if copy.process and copy.process.status is not None:
                copy.process.stop(at_once=True)
                copy.process = None
            goes_on = self._served_by is not None and (settings.runs_per_call or self._served_by is copy.process)
            if settings.state == "kept" and self._served_by and not goes_on:
                raise InvalidError("the command ended between two steps, and its state is lost with it")
            request, is_new = exchange.request(self._earlier, is_first=not goes_on), copy.process is None
            try:
                copy.process = self._busy = copy.process or Process(
                    settings.words(request), settings.cwd, settings.environment(copy.gpu), settings.log
                )
            except OSError as error:
                raise RejectedError(f"the command cannot start: {error}") from None
            if settings.runs_per_call:
                copy.process.hang_up()
            else:
                copy.process.ask(json.dumps(request), f"done {exchange.id}")
            return copy.process, is_new

    def _wait(self, process: Process, *, warn: bool) -> bool:
        """Whether it answered while it ran. A timeout closes the session, which ends it."""
        began = time.monotonic()
        while process.status is None:
            if process.answers(0.02):
                return True
            if warn and not self._generator.has_answered and time.monotonic() - began > SLOW_START:
                warn = False
                log.warning("No answer from the command yet. It must read one line, and print `done <id>` or exit.")
        return False


def _how_it_ended(status: int | None) -> str:
    if status is None or status > 0:
        return f"exited with status {status}"
    if status == 0:
        return "exited without writing its `output`"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"
