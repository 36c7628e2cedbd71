"""A generator that is a user's own script, run in its own environment. Each copy serves one episode at a time."""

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
from .inputs import last_frames

log = logging.getLogger(__name__)
SLOW_START_S = 120.0
"""After this many seconds without a first answer, a warning names the usual cause."""
_MAX_LOGGED_CRASHES = 3
"""The number of crashes whose last lines are logged in full. Each episode's reason still has the end of its own."""


@dataclass
class _Copy:
    """One copy of the script: its GPU, its process if it is running, and the session that is using it."""

    gpu: int | str | None
    process: Process | None = None
    session: "_Session | None" = None


class CommandGenerator:
    """A generator that runs a user's script, with one copy for each GPU."""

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
        self._lock = threading.Lock()
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def prepare(self, cases: Sequence[str]) -> JsonObject:
        """Check the log file, and return the hashes of the weights.

        The script starts only at the first call, so that several runs can be prepared on one GPU.
        """
        settings = self.settings
        try:
            if settings.log:
                Path(settings.log).open("ab").close()
            weights: JsonObject = {name: hash_of(settings.cwd / Path(name).expanduser()) for name in settings.weights}
        except OSError as error:
            raise InputError(f"cannot open {error.filename}: {error.strerror}", code="missing_file") from None
        return {"weights": weights} if weights else {}

    def open(self, start: Start) -> "_Session":
        """Return a session on a free copy, preferably one that is running. Raises `InvalidError` if none is free."""
        with self._lock:
            free = [copy for copy in self._copies if copy.session is None]
            if not free:
                raise InvalidError(f"all {len(self._copies)} copies of the command are in other episodes")
            self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="dualexam-", ignore_cleanup_errors=True)
            copy = next((copy for copy in free if copy.process), free[0])
            copy.session = _Session(self, copy, start, Path(self._scratch.name))
            return copy.session

    def close(self) -> None:
        """Stop every copy, and delete the temporary files."""
        for copy in self._copies:
            if session := copy.session:
                session.close()
            if process := copy.process:
                process.stop()
            copy.process = None
        with self._lock:
            if self._scratch:
                self._scratch.cleanup()
            self._scratch = None

    def error_for_failure(self, what: str, tail: Sequence[str]) -> CallError:
        """Log a failure of the script, and return its error.

        A script that has never answered and keeps failing would fail every case, so its error is not retried.
        """
        self.log_failure(what, tail)
        message = f"the command {what}" + (f": {' | '.join(tail)[-400:]}" if tail else "")
        is_hopeless = not self.has_answered and self._failures > self.settings.retries
        return RejectedError(message) if is_hopeless else TransientError(message)

    def log_failure(self, what: str, tail: Sequence[str]) -> None:
        """Count a failure, and log it with the script's last lines if it is among the first few."""
        self._failures += 1
        if self._failures <= _MAX_LOGGED_CRASHES:
            log.warning("The command %s.%s", what, "".join(f"\n  {line}" for line in tail))


class _Session:
    """One episode's use of a copy of the script."""

    def __init__(self, generator: CommandGenerator, copy: _Copy, start: Start, scratch: Path) -> None:
        self._generator, self._settings, self._copy, self._start = generator, generator.settings, copy, start
        self._folder = Path(tempfile.mkdtemp(dir=scratch))
        self._earlier = list(start.earlier)
        self._served_by: Process | None = None
        self._busy: Process | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def generate(self, cues: Sequence[Cue]) -> Generation:
        """Send these steps to the script, and return what it generated."""
        script_call = ScriptCall(self._settings, self._start, cues, self._folder)
        try:
            self._run(script_call)
            generation = script_call.answer(keep_in=self._folder.parent)
        finally:
            shutil.rmtree(script_call.folder, ignore_errors=True)
        self._generator.has_answered = True
        try:
            self._earlier += zip(cues, last_frames(generation), strict=False)
        except ValueError as error:
            raise InvalidError(f"the command's `ends` do not fit its clip: {error}") from None
        return generation

    def close(self) -> None:
        """Free the copy. A call that is still running has been abandoned, so its process is stopped."""
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
            if busy := self._busy:
                busy.stop(at_once=True)
                self._copy.process = None
                self._generator.log_failure(f"was stopped in {self._start.case}, before it answered", busy.tail)
            shutil.rmtree(self._folder, ignore_errors=True)
            self._copy.session = None

    def _run(self, script_call: ScriptCall) -> None:
        process, is_new = self._ask(script_call)
        has_answered = self._wait(process, warn=is_new and not self._settings.runs_per_call)
        with self._lock:
            if self._is_closed:
                raise InvalidError("the call was given up")
            self._busy = None
            if not has_answered:
                process.stop(at_once=True)
                self._copy.process = None
        if has_answered or process.answers(0) or (process.status == 0 and script_call.has_answer):
            self._served_by = process
        elif process.status == 0 and not is_new:  # The script was already exiting after its last answer.
            shutil.rmtree(script_call.folder)
            self._run(script_call)
        else:
            error = self._generator.error_for_failure(_how_it_ended(process.status), process.tail)
            is_lost = self._settings.state == "kept" and self._served_by is not None
            raise InvalidError(f"its state is lost, because {error}") if is_lost else error

    def _ask(self, script_call: ScriptCall) -> tuple[Process, bool]:
        """Send a request to the script. Return its process, and whether that was started for this request."""
        settings, copy = self._settings, self._copy
        with self._lock:
            if self._is_closed:
                raise InvalidError("the call was given up")
            if copy.process and copy.process.status is not None:
                copy.process.stop(at_once=True)
                copy.process = None
            is_continuing = self._served_by is not None and (settings.runs_per_call or self._served_by is copy.process)
            if settings.state == "kept" and self._served_by and not is_continuing:
                raise InvalidError("the command ended between two steps, and its state is lost with it")
            request, is_new = script_call.request(self._earlier, is_first=not is_continuing), copy.process is None
            try:
                copy.process = self._busy = copy.process or Process(
                    settings.words(request), settings.cwd, settings.environment(copy.gpu), settings.log
                )
            except OSError as error:
                raise RejectedError(f"the command cannot start: {error}") from None
            if settings.runs_per_call:
                copy.process.hang_up()
            else:
                copy.process.ask(json.dumps(request), f"done {script_call.id}")
            return copy.process, is_new

    def _wait(self, process: Process, *, warn: bool) -> bool:
        """Return whether the script answered before it exited. A timeout closes the session, which stops the script."""
        began = time.monotonic()
        while process.status is None:
            if process.answers(0.02):
                return True
            if warn and not self._generator.has_answered and time.monotonic() - began > SLOW_START_S:
                warn = False
                log.warning("No answer from the command yet. It must read one line, and print `done <id>` or exit.")
        return False


def _how_it_ended(status: int | None) -> str:
    if status is None or status > 0:
        return f"exited with status {status}"
    if status == 0:
        return "exited without writing its `output`"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"
