"""Reads and writes an audit bundle, which is a folder or a zip, within limits on its size."""

import hashlib
import json
import os
import shutil
import stat
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar

from pydantic import BaseModel, ValidationError

from ..core import Case, InputError, InvalidError, Record
from ..core.errors import describe, printable
from ..core.record import Event
from ..core.runs import EpisodeKey, Launch, Spent, StoredEpisode, StoredRun
from .layout import (
    _MOST_EPISODES,
    FORMAT,
    INDEX,
    MANIFEST,
    Attempt,
    BundleIndex,
    Entry,
    Ledger,
    RunFile,
    TraceFile,
    _Format,
    latest,
    ledger_path,
    run_path,
    trace_path,
)

M = TypeVar("M", bound=BaseModel)

MOST_FILES = 2_000_000
MOST_TEXT_BYTES = 128_000_000
MOST_BLOB_BYTES = 2_000_000_000
_MOST_COMPRESSION = 200
"""The highest compression ratio of a zip, or of a file in it, that unpacks to more than `_SMALL_BYTES`."""
_SMALL_BYTES = 20_000_000
_MOST_VALUES, _FEW_VALUES, _BYTES_PER_VALUE = 8_000_000, 200_000, 8
"""The limits on the number of values in a JSON file.

No file may hold more than `_MOST_VALUES`. A file with more than `_FEW_VALUES` may not be denser than dualexam writes
it, which is one value in `_BYTES_PER_VALUE` bytes.
"""
_IGNORED_FILES = (".DS_Store", "Thumbs.db", "desktop.ini")
"""Files that an operating system adds to a folder. They are not part of a bundle."""
_READ_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


class BundleFiles:
    """The files of a bundle, in a folder or a zip.

    Opening it raises `InputError` if the path is not a bundle, is too large, or holds anything but plain files.
    """

    def __init__(self, path: Path, most_gigabytes: float) -> None:
        self.path = path = path.expanduser()
        self._zip: zipfile.ZipFile | None = None
        try:
            listed = self._list(most_gigabytes * 1e9)
        except zipfile.BadZipFile:
            raise self._refusal("is neither a folder nor a whole zip") from None
        except _READ_ERRORS as error:
            raise InputError(f"cannot be read: {describe(error)}", code="missing_file", file=path) from None
        # Zipping or unzipping a folder by hand wraps it in one more.
        roots = {
            name.rpartition("/")[0] for name in listed if name.count("/") < 2 and _file_name(name) in (INDEX, MANIFEST)
        }
        if "" not in roots and len(roots) != 1:
            raise self._refusal(f"is not an audit bundle: it has no {INDEX}")
        self._root = "" if "" in roots else f"{roots.pop()}/"
        self.sizes = {
            name.removeprefix(self._root): size for name, size in listed.items() if name.startswith(self._root)
        }

    def close(self) -> None:
        """Close the zip, if the bundle is one."""
        if self._zip:
            self._zip.close()

    def read(self, name: str) -> bytes:
        """Return a file's bytes. Raises `InvalidError` if it is missing, unreadable or over a limit."""
        most = MOST_BLOB_BYTES if name.startswith("blobs/") else MOST_TEXT_BYTES
        if self.sizes.get(name, 0) > most:
            raise InvalidError(f"{name} is larger than the limit of {most:,} bytes")
        with self._opened(name) as file:
            data = file.read(self.sizes[name])
        most_values = min(_MOST_VALUES, max(_FEW_VALUES, len(data) // _BYTES_PER_VALUE))
        if name.endswith(".json") and not name.startswith("blobs/") and _count_values(data, most_values) > most_values:
            raise InvalidError(f"{name} holds more than the limit of {most_values:,} values")
        return data

    def sha256(self, name: str) -> str:
        """Return a file's hash, without holding the whole file in memory."""
        hashed = hashlib.sha256()
        with self._opened(name) as file:
            while chunk := file.read(1 << 20):
                hashed.update(chunk)
        return hashed.hexdigest()

    @contextmanager
    def _opened(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self.sizes:
            raise InvalidError(f"{name} is missing")
        inside = self._root + name
        try:
            with self._zip.open(inside) if self._zip else (self.path / inside).open("rb") as file:
                yield file
        except _READ_ERRORS as error:
            raise InvalidError(f"{name} cannot be read: {describe(error)}") from None

    def _list(self, most_bytes: float) -> dict[str, int]:
        sizes: dict[str, int] = {}
        for name, size, is_plain in self._in_folder() if self.path.is_dir() else self._in_zip():
            if _file_name(name) in _IGNORED_FILES or name.startswith("__MACOSX/"):
                continue
            if not is_plain or name.startswith("/") or "\\" in name or ".." in PurePosixPath(name).parts:
                raise self._refusal(f"holds {printable(name)!r}, which is not a plain file inside it")
            if name in sizes or len(sizes) == MOST_FILES:
                raise self._refusal(f"holds {printable(name)!r} twice" if name in sizes else "holds too many files")
            sizes[name] = size
        total = sum(sizes.values())
        if total > most_bytes:
            message = f"holds {total / 1e9:.3g} GB, and the limit is {most_bytes / 1e9:g}. --max-gb raises it."
            raise InputError(message, code="too_large", file=self.path)
        packed = [(each.file_size, each.compress_size) for each in self._zip.infolist()] if self._zip else []
        packed += [(total, self.path.stat().st_size)] if self._zip else []
        if any(size > max(_SMALL_BYTES, _MOST_COMPRESSION * small) for size, small in packed):
            raise InputError(f"unpacks to over {_MOST_COMPRESSION} times its size", code="too_large", file=self.path)
        return sizes

    def _in_folder(self) -> Iterator[tuple[str, int, bool]]:
        for folder, folders, files in os.walk(self.path):
            for path in (Path(folder, name) for name in (*folders, *files)):
                if not stat.S_ISDIR((found := path.lstat()).st_mode):
                    yield path.relative_to(self.path).as_posix(), found.st_size, stat.S_ISREG(found.st_mode)

    def _in_zip(self) -> Iterator[tuple[str, int, bool]]:
        self._zip = zipfile.ZipFile(self.path)
        for each in self._zip.infolist():
            # Other compression methods cannot be unpacked piece by piece, so no size limit could be enforced.
            is_usual = each.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if not each.is_dir():
                yield each.filename, each.file_size, is_usual and not stat.S_ISLNK(each.external_attr >> 16)

    def _refusal(self, message: str) -> InputError:
        return InputError(message, code="bad_bundle", file=self.path)


class BundledBlobs:
    """A read-only blob store over the `blobs/` folder of a bundle."""

    def __init__(self, files: BundleFiles) -> None:
        self._files = files
        self.names = {name[6:70]: name for name in sorted(files.sizes) if name.startswith("blobs/")}

    def get(self, sha256: str) -> bytes:
        """Return a blob's bytes. Raises `InvalidError` if it is missing, or does not have this hash."""
        data = self._files.read(self.names.get(sha256, f"blobs/{sha256}"))
        if hashlib.sha256(data).hexdigest() != sha256:
            raise InvalidError(f"{self.names[sha256]} is not the file that was recorded")
        return data

    def put(self, sha256: str, read: Callable[[], bytes]) -> None:
        """Raise `TypeError`, because a bundle is read-only."""
        raise TypeError("a bundle is never written to")


class Bundle:
    """An audit bundle, opened for reading. It is only data: no environment or plugin that it names is loaded.

    A file that is missing or damaged raises `InvalidError` when it is first needed.
    """

    def __init__(self, files: BundleFiles) -> None:
        self.files, self.blobs = files, BundledBlobs(files)
        self._run_files: dict[str, RunFile] = {}
        self._ledgers: dict[str, Ledger] = {}
        self._readings: dict[tuple[str, str], str] = {}
        self._keys = cache(self._keys_by_id)
        self.trace = lru_cache(maxsize=32)(self._trace)

    @cached_property
    def index(self) -> BundleIndex:
        """The bundle's index. Reading it raises `InputError` if a later version of dualexam wrote the bundle."""
        try:
            is_later = _Format.model_validate_json(self.files.read(INDEX)).format > FORMAT
        except ValidationError:
            is_later = False
        if is_later:
            raise InputError("was written by a later dualexam", code="bad_bundle", file=self.files.path)
        return self.load(BundleIndex, INDEX)

    def run_file(self, run: str) -> RunFile:
        """Return a run's configuration, launches and cost."""
        if run not in self._run_files:
            self._run_files[run] = self.load(RunFile, run_path(run))
        return self._run_files[run]

    def entries(self, run: str) -> tuple[Entry, ...]:
        """Return the entry of each case that a run planned."""
        if run not in self._ledgers:
            ledger = self.load(Ledger, ledger_path(run))
            if not 0 < len(ledger.cases) * self.run_file(run).run.info.repeats <= _MOST_EPISODES:
                raise InvalidError(f"run {run} does not have 1 to {_MOST_EPISODES:,} episodes")
            self._ledgers[run] = ledger
        return self._ledgers[run].cases

    def load(self, kind: type[M], name: str) -> M:
        """Parse one of the bundle's JSON files as `kind`."""
        try:
            return kind.model_validate_json(self.files.read(name), context=self.blobs)
        except ValidationError as error:
            raise InvalidError(f"{name} is damaged: {describe(error)}") from None

    def _keys_by_id(self, run: str) -> dict[str, EpisodeKey]:
        return {each.key.id: each.key for entry in self.entries(run) for each in entry.attempts}

    def _trace(self, key: EpisodeKey) -> TraceFile:
        trace = self.load(TraceFile, trace_path(key))
        self._readings |= {(each.evidence, each.reader): json.dumps(each.reading) for each in trace.readings}
        return trace

    # The methods of `Archive`, which let reports read a bundle as they read a store.

    def runs(self) -> list[StoredRun]:
        """Return the runs that the index lists."""
        return [self.run_file(run).run for run in self.index.runs]

    def launches(self, run: str) -> list[Launch]:
        """Return a run's launches, oldest first."""
        return list(self.run_file(run).launches)

    def spent(self, run: str) -> Spent:
        """Return the calls, tokens and cost that the bundle states for a run."""
        return self.run_file(run).spent

    def cases(self, run: str) -> list[Case]:
        """Return the cases that a run planned."""
        return [entry.case for entry in self.entries(run)]

    def episodes(self, run: str) -> list[StoredEpisode]:
        """Return the latest attempt of each episode of a run."""
        return [episode_of(attempt) for entry in self.entries(run) for attempt in latest(entry.attempts)]

    def record(self, key: EpisodeKey, case: Case) -> Record:
        """Return an episode's record, including the steps that it shares with its parent."""
        inherited: list[Event] = []
        if key.parent is not None:
            keys = self._keys(key.run)
            if key.parent not in keys:
                raise InvalidError(f"its parent, episode {key.parent}, is missing")
            inherited = self.record(keys[key.parent], case).prefix(key.shared_steps)
        return Record(case, [*inherited, *self.trace(key).events])

    def reading(self, evidence: str, reader: str, kind: type[M]) -> M | None:
        """Return a stored reading, or None. Only the readings of records that were already loaded are found."""
        found = self._readings.get((evidence, reader))
        return None if found is None else kind.model_validate_json(found)

    def revisions(self) -> dict[str, tuple[int, ...]]:
        """Return no markers of change, because a bundle never changes."""
        return {}


class Writer:
    """Adds files to a folder or a zip, and keeps the hash of each."""

    def __init__(self, target: Path | zipfile.ZipFile) -> None:
        self._target = target
        self.hashes: dict[str, str] = {}

    def add(self, name: str, content: bytes | str) -> None:
        """Write one file. Its name is its path inside the folder or the zip."""
        data = content.encode() if isinstance(content, str) else content
        self.hashes[name] = hashlib.sha256(data).hexdigest()
        if isinstance(self._target, Path):
            (self._target / name).parent.mkdir(parents=True, exist_ok=True)
            (self._target / name).write_bytes(data)
        else:
            self._target.writestr(
                name, data, zipfile.ZIP_DEFLATED if _is_worth_packing(content) else zipfile.ZIP_STORED
            )


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """Yield a writer of a zip if `path` ends in .zip, and otherwise of a folder.

    The output appears whole, or not at all. Raises `InputError` if it cannot be written, or if anything but an empty
    folder is already there.
    """
    path = path.expanduser().absolute()
    is_zip, part = path.suffix.lower() == ".zip", path.parent / f".{path.name}.{uuid.uuid4().hex[:8]}.part"
    try:
        if path.exists() and (is_zip or not path.is_dir() or any(path.iterdir())):
            raise InputError("exists already. Remove it, or give another --out.", code="bad_folder", file=path)
        path.parent.mkdir(parents=True, exist_ok=True)
        if is_zip:
            with zipfile.ZipFile(part, "w") as archive:
                yield Writer(archive)
            part.rename(path)
        else:
            yield Writer(part)
            # An existing folder may be a shell's working folder, so it is filled and not replaced.
            path.mkdir(exist_ok=True)
            for made in part.iterdir():
                made.rename(path / made.name)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", code="bad_folder", file=path) from None
    finally:
        if part.is_file():
            part.unlink()
        shutil.rmtree(part, ignore_errors=True)


def episode_of(attempt: Attempt) -> StoredEpisode:
    """Return an attempt as a stored episode, with its latest grading."""
    last = attempt.gradings[-1] if attempt.gradings else None
    return StoredEpisode(key=attempt.key, grade=last and last.grade, grader=last and last.grader)


def _is_worth_packing(content: bytes | str) -> bool:
    """Return whether to compress a file in a zip.

    Blobs are compressed already. A large text that repeats itself would pass the reader's limit on compression.
    """
    if isinstance(content, bytes):
        return False
    return len(content) < _SMALL_BYTES / 4 or len(zlib.compress(content.encode())) * _MOST_COMPRESSION > 2 * len(
        content
    )


def _count_values(data: bytes, most: int) -> int:
    """Count the commas and brackets of JSON. Only a file that seems to have over `most` is searched for strings."""
    if (count := sum(map(data.count, b",[{"))) <= most or data.count(b'"') > 2 * most:
        return count
    outside_strings = data.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2]
    return sum(map(b"".join(outside_strings).count, b",[{"))


def _file_name(name: str) -> str:
    return name.rpartition("/")[2]
