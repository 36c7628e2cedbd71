"""Reads and writes a folder inside a sandbox.

Whatever is in the folder may be hostile, so no link is followed and every read is bounded.
"""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from itertools import islice

MAX_ENTRIES = 500
MAX_FILE_BYTES = 8 << 20
"""The size of the largest file that is read."""
MAX_TOTAL_BYTES = 64 << 20
_MAX_DEPTH = 12
_FOLDER = os.O_RDONLY | getattr(os, "O_DIRECTORY", 0) | getattr(os, "O_NOFOLLOW", 0)  # Windows lacks these flags.


class Folder:
    """An open folder of a sandbox. It can still be read after the sandbox's command has ended."""

    def __init__(self, path: str, owner: int = -1) -> None:
        """Open the folder. Files that are written to it belong to the user `owner`, or by default to this process's."""
        self.descriptor, self._owner = os.open(path, _FOLDER), owner

    def write(self, files: Mapping[str, bytes], mode: int = 0o644) -> None:
        """Add new files, by relative path. A path that ends in a slash is an empty folder."""
        for path, data in files.items():
            with ExitStack() as opened:
                parent, name = self._parent(path, opened, make=True)
                if name:
                    made = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode, dir_fd=parent)
                    with os.fdopen(made, "wb") as file:
                        os.fchown(made, self._owner, self._owner)
                        file.write(data)

    def read(self, path: str) -> bytes | None:
        """Return the content of a regular file of at most `MAX_FILE_BYTES`, or None for anything else."""
        with suppress(OSError), ExitStack() as opened:
            return _read(*self._parent(path, opened, make=False), MAX_FILE_BYTES)
        return None

    def read_all(self, *, folders: bool = False) -> dict[str, bytes | None]:
        """Return the files among the first `MAX_ENTRIES` entries, by path, with None for one that cannot be read.

        With `folders`, each folder is listed too, with a path that ends in a slash.
        """
        found: dict[str, bytes | None] = {}
        bytes_left = MAX_TOTAL_BYTES
        for path, parent, name in islice(_walk(self.descriptor, ""), MAX_ENTRIES):
            if not path.endswith("/"):
                found[path] = data = _read(parent, name, min(bytes_left, MAX_FILE_BYTES))
                bytes_left -= len(data or b"")
            elif folders:
                found[path] = b""
        return found

    def close(self) -> None:
        """Close the folder's descriptor."""
        os.close(self.descriptor)

    def _parent(self, path: str, opened: ExitStack, *, make: bool) -> tuple[int, str]:
        *folders, name = path.split("/")
        if {"", ".."} & set(folders):
            raise ValueError(f"{path!r} is not a path within the folder")
        parent = self.descriptor
        for folder in folders:
            if make:
                with suppress(FileExistsError):
                    os.mkdir(folder, dir_fd=parent)
                    os.chown(folder, self._owner, self._owner, dir_fd=parent)
            parent = os.open(folder, _FOLDER, dir_fd=parent)
            opened.callback(os.close, parent)
        return parent, name


def _walk(parent: int, prefix: str) -> Iterator[tuple[str, int, str]]:
    """Yield the path, parent descriptor and name of each entry.

    A folder's own files come before its subfolders, so that a flood of files below it cannot hide them.
    """
    try:
        with os.scandir(parent) as entries:
            names = sorted((each.is_dir(follow_symlinks=False), each.name) for each in islice(entries, MAX_ENTRIES))
    except OSError:
        return
    for is_folder, name in names:
        path = prefix + os.fsencode(name).decode(errors="backslashreplace")
        yield f"{path}/" if is_folder else path, parent, name
        if is_folder and prefix.count("/") < _MAX_DEPTH:
            with suppress(OSError), ExitStack() as opened:
                inner = os.open(name, _FOLDER, dir_fd=parent)
                opened.callback(os.close, inner)
                yield from _walk(inner, f"{path}/")


def _read(parent: int, name: str, max_bytes: int) -> bytes | None:
    with suppress(OSError), ExitStack() as opened:
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
        opened.callback(os.close, descriptor)
        status = os.fstat(descriptor)
        if stat.S_ISREG(status.st_mode) and status.st_size <= max_bytes:
            return os.read(descriptor, status.st_size)
    return None
