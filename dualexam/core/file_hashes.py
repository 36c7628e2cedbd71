"""Identifies weights or data by their contents."""

import hashlib
from pathlib import Path

from .words import digest


def hash_of(path: Path) -> str:
    """A file's SHA-256; for a folder, a hash of the names and contents of all that is not hidden in it."""
    if not path.is_dir():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    inside = (each.relative_to(path) for each in path.rglob("*") if each.is_file())
    shown = (each for each in inside if not any(part.startswith(".") for part in each.parts))
    return digest({each.as_posix(): hash_of(path / each) for each in shown})
