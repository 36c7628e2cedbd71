"""Frames, clips and files, named by their SHA-256: in a local folder, or at any fsspec URL."""

import hashlib
import io
import os
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import fsspec

from ..core import InputError, InvalidError
from ..core.base import digest
from ..core.errors import DamagedEvidenceError, describe, install_hint

_CHUNK = 1 << 20
_NAME = re.compile(r"([0-9a-f]{2})/(\1[0-9a-f]{62})")


class Blobs:
    """A content-addressed store of bytes. Every read is checked against the hash."""

    def __init__(self, location: str) -> None:
        try:
            self._files, self._root = fsspec.url_to_fs(location)
        except (ValueError, ImportError) as error:
            hint = f" {install_hint('cluster')}" if location.startswith("s3:") else ""
            raise InputError(f"cannot keep blobs there: {describe(error)}.{hint}", code="bad_store") from None
        self.folder = Path(self._root) if "file" in self._files.protocol else None
        """The local folder, or None if the blobs are remote."""
        self.location = str(self.folder or location)
        self._present: set[str] = set()
        """The blobs that were found intact or were written since the last call of `forget`."""

    def __reduce__(self) -> tuple[type["Blobs"], tuple[str]]:
        """Pickle only the location, so that another process uses its own credentials."""
        return Blobs, (self.location,)

    def put(self, sha256: str, read: Callable[[], bytes]) -> None:
        """Store a blob, unless it is already there. `read` returns its bytes."""
        self._write(sha256, lambda path: self._files.pipe_file(path, read()))

    def put_stream(self, sha256: str, opener: Callable[[], BinaryIO]) -> None:
        """Store a blob from a stream, unless it is already there.

        Raises `InvalidError` if the bytes have another hash.
        """

        def copy(path: str) -> None:
            copied = hashlib.sha256()
            with opener() as source, self._files.open(path, "wb") as target:
                while chunk := source.read(_CHUNK):
                    copied.update(chunk)
                    target.write(chunk)
            if copied.hexdigest() != sha256:
                raise InvalidError(f"{getattr(source, 'name', 'a file')} changed while it was being read")

        self._write(sha256, copy)

    def get(self, sha256: str) -> bytes:
        """Return a blob's bytes. Raises `DamagedEvidenceError` if it is missing or has another hash."""
        path = self._path(sha256)
        try:
            data: bytes = self._files.cat_file(path)
        except FileNotFoundError:
            raise DamagedEvidenceError(f"the blob {path} is missing") from None
        if hashlib.sha256(data).hexdigest() != sha256:
            raise DamagedEvidenceError(f"the blob {path} is damaged")
        return data

    def open(self, sha256: str) -> BinaryIO:
        """Open a blob, and check it as `get` does. A remote blob is copied to a temporary file, since decoders seek."""
        path = self._path(sha256)
        with ExitStack() as stack:
            try:
                if self.folder:
                    file: io.BufferedReader | io.BufferedRandom = stack.enter_context(Path(path).open("rb"))
                else:
                    file = stack.enter_context(tempfile.TemporaryFile())
                    with self._files.open(path, "rb") as remote:
                        shutil.copyfileobj(remote, file, _CHUNK)
            except FileNotFoundError:
                raise DamagedEvidenceError(f"the blob {path} is missing") from None
            file.seek(0)
            if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
                raise DamagedEvidenceError(f"the blob {path} is damaged")
            file.seek(0)
            stack.pop_all()
        return file

    def claim(self, sha256: str) -> bool:
        """Return whether a blob is there and intact.

        In a folder, also mark it as just written, to keep it from removal.
        """
        if self.folder:
            try:
                os.utime(self._path(sha256))
            except OSError:  # One that belongs to another user is written again.
                return False
        return self.is_intact(sha256)

    def is_intact(self, sha256: str) -> bool:
        """Return whether a blob is there with the right bytes. A power cut or a bad disk may have damaged it."""
        if sha256 not in self._present:
            try:
                self.open(sha256).close()
            except DamagedEvidenceError:
                return False
            self._present.add(sha256)
        return True

    def forget(self) -> None:
        """Forget which blobs are known to be there, since they may have been removed."""
        self._present.clear()
        self._files.invalidate_cache()

    def sizes(self) -> dict[str, int]:
        """Return the size in bytes of every blob, by hash. Files with any other kind of name are ignored."""
        found = self._files.find(self._root, detail=True)
        named = ((_NAME.fullmatch(path.removeprefix(f"{self._root}/")), info) for path, info in found.items())
        return {name[2]: info["size"] for name, info in named if name}

    def remove(self, sha256: str, unless_within: float | None = None) -> bool:
        """Remove a blob, and return whether it was removed.

        With `unless_within`, it is kept if it may have been written or claimed within that many seconds. Only a local
        folder can rule that out.
        """
        path = self._path(sha256)
        if unless_within is None:
            self._files.rm_file(path)
            return True
        if not self.folder or Path(path).stat().st_mtime > time.time() - unless_within:
            return False
        aside = Path(path).rename(_temporary_name(path))  # From now on a claim fails, and the blob is written again.
        if aside.stat().st_mtime > time.time() - unless_within:
            aside.replace(path)
            return False
        aside.unlink()
        return True

    def sign(self, store: str) -> None:
        """Record that the store of this name keeps its blobs here."""
        if not self._files.exists(path := f"{self._root}/stores/{digest(store)[:16]}"):
            self._files.makedirs(f"{self._root}/stores", exist_ok=True)
            self._files.pipe_file(path, store.encode())

    def signatures(self) -> dict[str, str]:
        """Return the name of each store that keeps its blobs here, with the file that records it."""
        return {self._files.cat_file(path).decode(): path for path in self._files.find(f"{self._root}/stores")}

    def _write(self, sha256: str, write: Callable[[str], None]) -> None:
        if self.claim(sha256):
            return
        path = self._path(sha256)
        self._files.makedirs(path.rpartition("/")[0], exist_ok=True)
        # A blob that exists must be complete. Object stores guarantee that, but a disk needs a rename.
        written = _temporary_name(path) if self.folder else path
        try:
            write(written)
        except (OSError, InvalidError):
            if self._files.exists(written):
                self._files.rm_file(written)
            raise
        if self.folder:
            Path(written).replace(path)
        self._present.add(sha256)

    def _path(self, sha256: str) -> str:
        return f"{self._root}/{sha256[:2]}/{sha256}"


def _temporary_name(path: str) -> str:
    return f"{path}.{uuid.uuid4().hex}.part"
