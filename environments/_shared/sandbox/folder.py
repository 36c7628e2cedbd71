"""A folder inside a sandbox. Whatever is in it may be hostile, so no link is followed and every read is bounded."""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from itertools import islice

MOST_ENTRIES = 500
MOST_BYTES = 8 << 20
"""Of one file."""
MOST_BYTES_IN_ALL = 64 << 20
_DEEPEST = 12
_FOLDER = os.O_RDONLY | getattr(os, "O_DIRECTORY", 0) | getattr(os, "O_NOFOLLOW", 0)  # It must import on Windows.


class Folder:
    """It can still be read when its sandbox's command has ended."""

    def __init__(self, path: str, owner: int = -1) -> None:
        """What is written belongs to `owner`, or by default to us."""
        self.descriptor, self._owner = os.open(path, _FOLDER), owner

    def write(self, files: Mapping[str, bytes], mode: int = 0o644) -> None:
        """Adds new files, by relative path. A path that ends in a slash is an empty folder."""
        for path, data in files.items():
            with ExitStack() as opened:
                parent, name = self._parent(path, opened, make=True)
                if name:
                    made = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode, dir_fd=parent)
                    with os.fdopen(made, "wb") as file:
                        os.fchown(made, self._owner, self._owner)
                        file.write(data)

    def read(self, path: str) -> bytes | None:
        """None for anything but a plain file of at most `MOST_BYTES`."""
        with suppress(OSError), ExitStack() as opened:
            return _read(*self._parent(path, opened, make=False), MOST_BYTES)
        return None

    def read_all(self, *, folders: bool = False) -> dict[str, bytes | None]:
        """What is within the first `MOST_ENTRIES` entries, by path. None is what could not be read."""
        found: dict[str, bytes | None] = {}
        room = MOST_BYTES_IN_ALL
        for path, parent, name in islice(_walk(self.descriptor, ""), MOST_ENTRIES):
            if not path.endswith("/"):
                found[path] = data = _read(parent, name, min(room, MOST_BYTES))
                room -= len(data or b"")
            elif folders:
                found[path] = b""
        return found

    def close(self) -> None:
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
    """Level by level within a folder, so that its own files are seen before a flood of others below it."""
    try:
        with os.scandir(parent) as entries:
            names = sorted((each.is_dir(follow_symlinks=False), each.name) for each in islice(entries, MOST_ENTRIES))
    except OSError:
        return
    for is_folder, name in names:
        path = prefix + os.fsencode(name).decode(errors="backslashreplace")
        yield path + "/" * is_folder, parent, name
        if is_folder and prefix.count("/") < _DEEPEST:
            with suppress(OSError), ExitStack() as opened:
                inner = os.open(name, _FOLDER, dir_fd=parent)
                opened.callback(os.close, inner)
                yield from _walk(inner, f"{path}/")


def _read(parent: int, name: str, most: int) -> bytes | None:
    with suppress(OSError), ExitStack() as opened:
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
        opened.callback(os.close, descriptor)
        status = os.fstat(descriptor)
        if stat.S_ISREG(status.st_mode) and status.st_size <= most:
            return os.read(descriptor, status.st_size)
    return None
