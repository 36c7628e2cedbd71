"""Takes a task's artifacts from the agent's container, runs its tests, and reads the reward."""

import gzip
import io
import json
import math
import posixpath
import shlex
import tarfile
from collections.abc import Iterator, Mapping
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from statistics import fmean

from dualexam.core import InvalidError

from .containers import Container
from .task_toml import Artifact
from .types import Rewards, Task

_ARTIFACT_PREFIX = "artifacts/"
_LOGS = PurePosixPath("/logs/verifier")


def artifacts_of(container: Container, task: Task) -> Iterator[tuple[str, bytes]]:
    """Run the task's hooks, and yield a name and an archive for each of its artifacts that is there.

    As in Harbor, a hook that fails is no error: the agent may have broken what the hook reads.
    """
    for hook in task.hooks:
        container.run(hook.command, hook.timeout_sec, hook.user)
    for artifact in task.artifacts:
        path = container.absolute(artifact.source)
        if (packed := container.pack(path)) is not None:
            yield f"{_ARTIFACT_PREFIX}{str(path).lstrip('/')}.tar.gz", _cleaned(packed, path, artifact)


def verify_apart(task: Task, folder: Path, files: Mapping[str, bytes]) -> Rewards:
    """Run the tests in a new container that has the agent's artifacts, each in place of what was at its path."""
    assert task.verifier.container is not None
    container = Container(task.verifier.container, folder)
    try:
        for name in sorted(name for name in files if name.startswith(_ARTIFACT_PREFIX)):
            path = shlex.quote(f"/{name.removeprefix(_ARTIFACT_PREFIX).removesuffix('.tar.gz')}")
            container.as_root(f"if [ -d {path} ]; then rm -rf {path}/* {path}/.[!.]* {path}/..?*; fi")
            container.unpack(gzip.decompress(files[name]))
        return verify(container, task, folder)
    finally:
        container.close()


def verify(container: Container, task: Task, folder: Path) -> Rewards:
    """Run the tests in a container. Raises `InvalidError` if they take too long, or write no usable reward."""
    verifier = task.verifier
    container.as_root(f"rm -rf {_LOGS}/reward.json {_LOGS}/reward.txt && mkdir -p {_LOGS} && chmod 777 {_LOGS}")
    if not verifier.has_tests:
        container.copy_in(folder / "tests", "/tests")
    container.as_root("chmod +x /tests/test.sh")
    result = container.run("/tests/test.sh", verifier.seconds, verifier.user, verifier.variables)
    if result.status is None:
        raise InvalidError(f"the verifier took more than its {verifier.seconds:g} s")
    as_json = _read(container, _LOGS / "reward.json")
    written = _read(container, _LOGS / "reward.txt") if as_json is None else as_json
    if written is None:
        raise InvalidError(f"the verifier wrote no reward, and exited with {result.status}: {result.output[-300:]}")
    try:
        given = {"reward": float(written)} if as_json is None else json.loads(written)
        # A verifier may write a summary beside its reward, so values that are not numbers are passed over.
        rewards = {name: float(value) for name, value in given.items() if isinstance(value, int | float)}
        reward = rewards["reward"] if "reward" in given else fmean(rewards.values())
    except (ValueError, AttributeError, KeyError, OverflowError, RecursionError):
        rewards, reward = {}, math.nan
    if not all(map(math.isfinite, (reward, *rewards.values()))):
        raise InvalidError(f"the verifier's reward is not a number: {written[:100].decode(errors='replace')!r}")
    return Rewards(reward=reward, rewards=rewards, output=result.output)


def _read(container: Container, path: PurePosixPath) -> bytes | None:
    if (packed := container.pack(path)) is None:
        return None
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        member = archive.next()
        file = archive.extractfile(member) if member and member.isfile() else None
        return file.read() if file else None


def _cleaned(packed: bytes, path: PurePosixPath, artifact: Artifact) -> bytes:
    """Return an artifact under its full path, without what is excluded, special files, and links that leave it."""
    cleaned = io.BytesIO()
    with tarfile.open(fileobj=io.BytesIO(packed)) as source, tarfile.open(fileobj=cleaned, mode="w") as target:
        for member in source:
            inner = PurePosixPath(member.name).parts[1:]
            tails = ("/".join(inner[start:end]) for end in range(1, len(inner) + 1) for start in range(end))
            if any(fnmatch(tail, pattern.strip("/")) for tail in tails for pattern in artifact.exclude):
                continue
            kept = tarfile.TarInfo(str(path.joinpath(*inner)).lstrip("/"))
            kept.mode, kept.mtime = (0o777 if member.isdir() else member.mode & 0o755 | 0o644), member.mtime
            if member.isdir():
                kept.type = tarfile.DIRTYPE
                target.addfile(kept)
            elif member.issym():
                aim = PurePosixPath(posixpath.normpath(path.joinpath(*inner).parent / member.linkname))
                if inner and aim.is_relative_to(path):
                    kept.type, kept.linkname = tarfile.SYMTYPE, str(aim)
                    target.addfile(kept)
            elif (member.isfile() or member.islnk()) and (file := source.extractfile(member)):
                kept.size = len(data := file.read())
                target.addfile(kept, io.BytesIO(data))
    return gzip.compress(cleaned.getvalue(), 6, mtime=0)
