"""Keeps decoded frames on disk, so that a clip is decoded only once and memory does not grow with its length."""

import tempfile
from typing import Self

import numpy as np

from dualexam.media.images import Pixels


class Spool:
    """Frames by index, in a temporary file. All of them must have the same shape."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._offsets: dict[int, int] = {}
        self.shape: tuple[int, ...] = ()

    def __setitem__(self, index: int, pixels: Pixels) -> None:
        self.shape, self._offsets[index] = pixels.shape, self._file.seek(0, 2)
        if self._file.write(np.ascontiguousarray(pixels).data) != pixels.size:
            raise OSError(f"{tempfile.gettempdir()} has no room for a clip's frames. Set TMPDIR to a larger folder")

    def __getitem__(self, index: int) -> Pixels:
        pixels = np.empty(self.shape, np.uint8)
        self._file.seek(self._offsets[index])
        self._file.readinto(pixels.data)
        return pixels

    def __len__(self) -> int:
        return len(self._offsets)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self._file.close()
