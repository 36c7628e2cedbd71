"""Frames, clips and files, named by their SHA-256: in a local folder, or at any fsspec URL."""

import hashlib
import uuid
from collections.abc import Callable

import fsspec

from ..core import InputError, InvalidError
from ..core.errors import describe


class Blobs:
    def __init__(self, location: str) -> None:
        try:
            self._files, self._root = fsspec.url_to_fs(location)
        except (ValueError, ImportError) as error:
            raise InputError(f"cannot keep blobs there: {describe(error)}", code="bad_store") from None
        self._is_local = "file" in self._files.protocol
        self._present: set[str] = set()

    def put(self, sha256: str, read: Callable[[], bytes]) -> None:
        path = self._path(sha256)
        if sha256 not in self._present and not self._files.exists(path):
            self._files.makedirs(path.rpartition("/")[0], exist_ok=True)
            # A blob that exists must be whole. Object stores see to that; a disk needs a rename.
            written = f"{path}.{uuid.uuid4().hex}.part" if self._is_local else path
            try:
                self._files.pipe_file(written, read())
            except OSError:
                if self._files.exists(written):
                    self._files.rm_file(written)
                raise
            if written != path:
                self._files.mv(written, path)
        self._present.add(sha256)

    def get(self, sha256: str) -> bytes:
        path = self._path(sha256)
        try:
            data: bytes = self._files.cat_file(path)
        except FileNotFoundError:
            raise InvalidError(f"the blob {path} is missing") from None
        if hashlib.sha256(data).hexdigest() != sha256:
            raise InvalidError(f"the blob {path} is damaged")
        return data

    def _path(self, sha256: str) -> str:
        return f"{self._root}/{sha256[:2]}/{sha256}"
