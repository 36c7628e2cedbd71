"""Generated frames that have the very pixels of the true frame, or of the frame before."""

import hashlib
from collections.abc import Sequence

from ...core import Image, Record
from ...media.images import decode
from .layout import Flags


class Flagger:
    def __init__(self) -> None:
        self._pixels: dict[str, bytes] = {}

    def flags(self, record: Record, truth: Sequence[Image | None]) -> Flags:
        frames, steps = record.frames, range(1, len(record.frames))
        true = {step: frame for step, frame in enumerate(truth) if frame}
        same = tuple(step for step in steps if step in true and self._same(frames[step], true[step]))
        carried = tuple(step for step in steps if self._same(frames[step], frames[step - 1]))
        return Flags(same_as_truth=same if true or not steps else None, carried_over=carried)

    def learn(self, frame: Image) -> bytes:
        """The hash of its pixels. From then on its bytes are not needed."""
        if frame.sha256 not in self._pixels:
            self._pixels[frame.sha256] = hashlib.sha256(decode(frame).tobytes()).digest()
        return self._pixels[frame.sha256]

    def _same(self, one: Image, other: Image) -> bool:
        has_its_size = (one.width, one.height) == (other.width, other.height)
        return one == other or (has_its_size and self.learn(one) == self.learn(other))
