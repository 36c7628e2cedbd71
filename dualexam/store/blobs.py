"""Frames, clips and files, named by their SHA-256: in a local folder, or at any fsspec URL."""

import hashlib
import io
import shutil
import tempfile
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import fsspec

from ..core import InputError, InvalidError
from ..core.errors import describe

_CHUNK = 1 << 20


class Blobs:
    def __init__(self, location: str) -> None:
        try:
            self._files, self._root = fsspec.url_to_fs(location)
        except (ValueError, ImportError) as error:
            raise InputError(f"cannot keep blobs there: {describe(error)}", code="bad_store") from None
        self._is_local = "file" in self._files.protocol
        self._present: set[str] = set()

    def put(self, sha256: str, read: Callable[[], bytes]) -> None:
        self._write(sha256, lambda path: self._files.pipe_file(path, read()))

    def put_stream(self, sha256: str, opener: Callable[[], BinaryIO]) -> None:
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
        path = self._path(sha256)
        try:
            data: bytes = self._files.cat_file(path)
        except FileNotFoundError:
            raise InvalidError(f"the blob {path} is missing") from None
        if hashlib.sha256(data).hexdigest() != sha256:
            raise InvalidError(f"the blob {path} is damaged")
        return data

    def open(self, sha256: str) -> BinaryIO:
        """Checked as `get` checks. A remote blob is first copied to a temporary file, since decoders seek."""
        path = self._path(sha256)
        with ExitStack() as stack:
            try:
                if self._is_local:
                    file: io.BufferedReader | io.BufferedRandom = stack.enter_context(Path(path).open("rb"))
                else:
                    file = stack.enter_context(tempfile.TemporaryFile())
                    with self._files.open(path, "rb") as remote:
                        shutil.copyfileobj(remote, file, _CHUNK)
            except FileNotFoundError:
                raise InvalidError(f"the blob {path} is missing") from None
            file.seek(0)
            if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
                raise InvalidError(f"the blob {path} is damaged")
            file.seek(0)
            stack.pop_all()
        return file

    def _write(self, sha256: str, write: Callable[[str], None]) -> None:
        path = self._path(sha256)
        if sha256 not in self._present and not self._files.exists(path):
            self._files.makedirs(path.rpartition("/")[0], exist_ok=True)
            # A blob that exists must be whole. Object stores see to that; a disk needs a rename.
            written = f"{path}.{uuid.uuid4().hex}.part" if self._is_local else path
            try:
                write(written)
            except (OSError, InvalidError):
                if self._files.exists(written):
                    self._files.rm_file(written)
                raise
            if written != path:
                self._files.mv(written, path)
        self._present.add(sha256)

    def _path(self, sha256: str) -> str:
        return f"{self._root}/{sha256[:2]}/{sha256}"
