"""Writes files into a user's folders, and never replaces one that the user made or changed."""

import hashlib
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..core import InputError
from ..core.base import digest, hash_of
from ..core.plugins import cache_folder

_writing = threading.Lock()


def is_ours(path: Path) -> bool:
    """Return whether dualexam wrote this file, and nobody has changed it since."""
    with suppress(OSError):
        return _receipt(path).read_text(encoding="ascii") == hash_of(path)
    return False


def would_change(path: Path, data: bytes) -> bool:
    """Return whether the file exists and has other contents than `data`."""
    return path.exists() and (path.stat().st_size != len(data) or path.read_bytes() != data)


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write all of the files. Raises `InputError`, before writing any, if one would replace a file of the user's."""
    try:
        with _writing:
            due = {path: data for path, data in files.items() if not path.exists() or would_change(path, data)}
            if theirs := [path for path in due if path.is_symlink() or (path.exists() and not is_ours(path))]:
                message = "would be overwritten, so nothing was written. Choose another folder, or move the file"
                raise InputError(message, code="file_exists", file=theirs[0])
            for path, data in due.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
                with suppress(OSError):
                    _receipt(path).parent.mkdir(parents=True, exist_ok=True)
                    _receipt(path).write_text(hashlib.sha256(data).hexdigest(), encoding="ascii")
    except OSError as error:
        raise InputError(f"cannot write to {error.filename}: {error.strerror}", code="bad_folder") from None


def _receipt(path: Path) -> Path:
    """Return where the cache keeps the hash of what was last written there. Without it, a file counts as the user's."""
    name = digest("written", str(path.resolve()))
    return cache_folder() / name[:2] / name
