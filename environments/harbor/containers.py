"""Starts containers through Docker or Podman, runs commands in them, and copies archives in and out."""

import io
import os
import re
import shlex
import shutil
import subprocess
import tarfile
import tempfile
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from dualexam.core import InvalidError, UnsupportedError, secrets
from dualexam.core.base import hash_of

from .task_toml import Healthcheck
from .types import ContainerPlan

ENGINE_VARIABLE, OFFLINE_VARIABLE, PASSED_VARIABLE = "DUALEXAM_CONTAINERS", "DUALEXAM_OFFLINE", "DUALEXAM_TASK_ENV"
LABEL = "dualexam.task"
MAX_ARCHIVE_BYTES = 200_000_000

_ENGINE_TIMEOUT_S = 300.0
_GRACE_S = 10.0
_MAX_PROCESSES = 4096
_KEPT_BYTES = 8_000
"""How much of the start of a command's output is kept, and how much of its end."""
_TEMPLATE = re.compile(r"\$\{([^}:]+)(?::-(.*))?\}")
_IN_A_SHELL = """shell=$(command -v bash || echo sh)
if command -v timeout >/dev/null; then exec timeout -s KILL "$1" "$shell" -c "$2"; fi
exec "$shell" -c "$2"
"""
_REMOVE_AT_END = 'read -r _ || { "$@"; sleep 10; }; exec "$@"'
"""A script that removes a container when its input ends, as it does even if this process is killed.

After a kill it tries twice, since the engine may still have been creating the container.
"""
_image_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


class Result(NamedTuple):
    """What a command gave."""

    status: int | None
    """Its exit status, or None if it was stopped for taking too long."""
    output: str


def engine() -> tuple[str, ...]:
    """Return the command of the engine that the user chose, or else of the first that answers. It may be empty."""
    chosen = os.environ.get(ENGINE_VARIABLE)
    return tuple(shlex.split(chosen)) if chosen else _working_engine()


@cache
def _working_engine() -> tuple[str, ...]:
    for name in filter(shutil.which, ("docker", "podman")):
        if _capture([name, "info"], 30.0).status == 0:
            return (name,)
    return ()


class Container:
    """A running container. It shares no folder with this machine, and is removed when it is closed or we die."""

    def __init__(self, plan: ContainerPlan, task: Path) -> None:
        """Get the image, start the container and wait until it is healthy.

        Raises `UnsupportedError` if this machine cannot have the image, and `InvalidError` if the engine fails.
        """
        self._name, self._workdir = f"dualexam-{uuid.uuid4().hex[:16]}", plan.workdir
        variables, image = resolved(plan.variables), image_for(plan, task)
        remove = ["sh", "-c", _REMOVE_AT_END, "sh", *engine(), "rm", "--force", "--volumes", self._name]
        quiet = subprocess.DEVNULL
        self._remover = subprocess.Popen(
            remove, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
        )
        try:
            with _variable_options(variables) as options:
                options += ["--name", self._name, "--label", LABEL, "--stop-timeout", "0", *_limits(plan)]
                _engine("run", "--detach", "--pull", "never", *options, image, "sh", "-c", "sleep infinity")
            folders = shlex.join(["/logs/agent", "/logs/artifacts", "/logs/verifier"])
            self.as_root(f"mkdir -p {folders} {shlex.quote(plan.workdir or '/')} && chmod 777 {folders}")
            for target, source in plan.copies.items():
                self.copy_in(task / source, target)
            if plan.healthcheck:
                self._wait_until_healthy(plan.healthcheck)
        except BaseException:
            self.close()
            raise

    def run(
        self, command: str, seconds: float, user: str | None = None, variables: Mapping[str, str] | None = None
    ) -> Result:
        """Run a command in the working folder, with bash if the image has it."""
        started = time.monotonic()
        with _variable_options(resolved(variables or {})) as options:
            options += [*(["--user", user] if user else []), *(["--workdir", self._workdir] if self._workdir else [])]
            script = ["sh", "-c", _IN_A_SHELL, "sh", str(max(1, round(seconds))), command]
            result = _capture([*engine(), "exec", *options, self._name, *script], seconds + _GRACE_S)
        was_stopped = result.status in (124, 137) and time.monotonic() - started >= round(seconds)
        return Result(None, result.output) if was_stopped else result

    def as_root(self, script: str) -> None:
        """Run one of our own scripts. Raises `InvalidError` if it fails."""
        _engine("exec", "--user", "0", "--workdir", "/", self._name, "sh", "-c", script)

    def absolute(self, path: str) -> PurePosixPath:
        """Return the absolute form of a path in the container."""
        if path.startswith("/") or self._workdir:
            return PurePosixPath(self._workdir or "/", path)
        return PurePosixPath(_engine("inspect", "--format", "{{.Config.WorkingDir}}", self._name).strip() or "/", path)

    def copy_in(self, source: Path, target: str) -> None:
        """Copy a file or a folder of this machine. Links are copied as links, and every user can read the copy."""

        def readable(member: tarfile.TarInfo) -> tarfile.TarInfo:
            is_run = member.isdir() or member.mode & 0o100 or member.name.endswith(".sh")
            member.mode, member.uid, member.gid, member.uname, member.gname = 0o755 if is_run else 0o644, 0, 0, "", ""
            return member

        with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
            for path in sorted(source.iterdir()) if source.is_dir() else [source]:
                archive.add(path, str(self.absolute(target) / path.relative_to(source)).lstrip("/"), filter=readable)
        self.unpack(data.getvalue())

    def unpack(self, archive: bytes) -> None:
        """Unpack a tar archive at the container's root."""
        _engine("cp", "-", f"{self._name}:/", given=archive)

    def pack(self, path: PurePosixPath) -> bytes | None:
        """Return a file or a folder as a tar archive, or None if it is not there.

        Raises `InvalidError` if it is too large, or if the engine fails.
        """
        command = [*engine(), "cp", f"{self._name}:{path}", "-"]
        with tempfile.TemporaryFile() as errors:
            with _limited(command, _ENGINE_TIMEOUT_S, stdout=subprocess.PIPE, stderr=errors.fileno()) as process:
                assert process.stdout
                if len(data := process.stdout.read(MAX_ARCHIVE_BYTES + 1)) > MAX_ARCHIVE_BYTES:
                    raise InvalidError(f"{path} is larger than the limit of {MAX_ARCHIVE_BYTES:,} bytes")
                status = process.wait()
            errors.seek(0)
            said = errors.read(2000).decode(errors="replace")
        if status and not re.search("no such file|could not find the file|not a directory", said, re.IGNORECASE):
            raise InvalidError(f"{path} could not be copied from the container: {said}")
        return None if status else data

    @property
    def is_running(self) -> bool:
        """Whether the container is still running."""
        command = [*engine(), "inspect", "--format", "{{.State.Running}}", self._name]
        return _capture(command, _ENGINE_TIMEOUT_S).output.strip().endswith("true")

    def close(self) -> None:
        """Remove the container."""
        if self._remover.returncode is None:
            self._remover.communicate(b"\n")

    def _wait_until_healthy(self, check: Healthcheck) -> None:
        started, failures = time.monotonic(), 0
        while (result := self.run(check.command, check.timeout_sec)).status != 0:
            is_starting = time.monotonic() - started < check.start_period_sec
            if (failures := failures + (not is_starting)) >= max(check.retries, 1):
                raise InvalidError(f"the container's healthcheck failed: {result.output[-300:]}")
            time.sleep(max(0.0, check.start_interval_sec if is_starting else check.interval_sec))


def resolved(variables: Mapping[str, str]) -> dict[str, str]:
    """Fill in each `${NAME}` and `${NAME:-default}`. Raises `UnsupportedError` if one has no value.

    A task is someone else's code, so it is given only those of this machine's variables that the user has listed.
    """
    passed, filled = os.environ.get(PASSED_VARIABLE, "").replace(",", " ").split(), dict(variables)
    for key, value in variables.items():
        if not (template := _TEMPLATE.fullmatch(value)):
            continue
        name, default = template.groups()
        if name in passed and name in os.environ:
            secrets.remember_exported()
            filled[key] = os.environ[name]
        elif default is not None:
            filled[key] = default
        else:
            raise UnsupportedError(
                f"it asks for the variable {name}. To give it, export it and {PASSED_VARIABLE}={name}"
            )
    return filled


def _limits(plan: ContainerPlan) -> Iterator[str]:
    yield from ("--pids-limit", str(_MAX_PROCESSES))
    if not plan.has_network:
        yield from ("--network", "none")
    if plan.memory_mb:
        yield from ("--memory", f"{plan.memory_mb}m")
    if plan.cpus:  # An engine refuses more processors than the machine has.
        yield from ("--cpus", f"{min(plan.cpus, os.cpu_count() or 1):g}")


def image_for(plan: ContainerPlan, task: Path) -> str:
    """Return the name of a container's image, after pulling or building it if this machine does not have it."""
    image = plan.image or f"localhost/dualexam-task:{hash_of(task / plan.context, hidden=True)[:24]}"
    is_offline = os.environ.get(OFFLINE_VARIABLE, "") not in ("", "0")
    with _image_locks[image]:
        if _capture([*engine(), "image", "inspect", image], _ENGINE_TIMEOUT_S).status == 0:
            return image
        if plan.image and is_offline:
            raise UnsupportedError(f"this machine does not have the image {image}, and {OFFLINE_VARIABLE} is set")
        if plan.image:
            _engine("pull", image, seconds=plan.build_seconds)
            return image
        no_pull = "--pull-never" if any("podman" in word for word in engine()) else "--pull=false"
        options = ["--force-rm", "--tag", image, *([no_pull, "--network", "none"] if is_offline else [])]
        _engine("build", *options, str(task / plan.context), seconds=plan.build_seconds)
    return image


@contextmanager
def _variable_options(variables: Mapping[str, str]) -> Iterator[list[str]]:
    """Yield the options that set variables. They go through a file, since other users can read a command line."""
    lines = {f"{key}={value}" for key, value in variables.items()}
    several = {line for line in lines if "\n" in line}  # Such a file has no way to hold these.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="dualexam-") as file:
        file.write("".join(f"{line}\n" for line in lines - several))
        file.flush()
        yield ["--env-file", file.name, *(word for line in several for word in ("--env", line))]


def _engine(*arguments: str, seconds: float = _ENGINE_TIMEOUT_S, given: bytes = b"") -> str:
    """Run one of the engine's commands, and return its output. Raises `InvalidError` if it fails."""
    result = _capture([*engine(), *arguments], seconds, given)
    if result.status != 0:
        problem = f"took more than {seconds:g} s" if result.status is None else f"failed: {result.output[-400:]}"
        raise InvalidError(f"`{shlex.join([*engine(), arguments[0]])}` {problem}")
    return result.output


def _capture(command: list[str], seconds: float, given: bytes = b"") -> Result:
    """Run a program on this machine, and keep only the start and the end of its output."""
    with tempfile.TemporaryFile() as standard_input:
        standard_input.write(given)
        standard_input.seek(0)
        streams = {"stdin": standard_input.fileno(), "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with _limited(command, seconds, **streams) as process:
            assert process.stdout
            start, end, total = process.stdout.read(_KEPT_BYTES), b"", 0
            while chunk := process.stdout.read(1 << 16):
                end, total = (end + chunk)[-_KEPT_BYTES:], total + len(chunk)
            status = process.wait()
    gap = f"\n[{total - len(end):,} bytes are left out]\n".encode() if total > len(end) else b""
    return Result(None if status < 0 else status, (start + gap + end).decode(errors="replace"))


@contextmanager
def _limited(command: list[str], seconds: float, **streams: int) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a program, and kill it after `seconds` or when the block ends.

    It gets a session of its own, so that Ctrl-C stops the run without looking like a command's own failure.
    """
    options = {"stdin": subprocess.DEVNULL} | streams
    with subprocess.Popen(
        command, stdin=options["stdin"], stdout=options["stdout"], stderr=options["stderr"], start_new_session=True
    ) as process:

        def kill() -> None:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, 9)

        timer = threading.Timer(seconds, kill)
        timer.daemon = True
        timer.start()
        try:
            yield process
        finally:
            timer.cancel()
            kill()
