"""Clips. Each is decoded in one pass, a frame at a time, and timed by its own timestamps: headers miscount."""

import bisect
import io
import itertools
import mimetypes
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from ..core import Clip, Image
from . import images
from .images import Pixels


def read_clip(path: Path) -> Clip:
    return Clip.of(path.read_bytes(), mimetypes.guess_type(path.name.lower())[0] or "video/mp4")


def encode(frames: Iterable[Pixels], fps: float) -> Clip:
    """As H.264 that is close to lossless."""
    buffer = io.BytesIO()
    remaining = iter(frames)
    first = next(remaining)
    with av.open(buffer, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=Fraction(fps).limit_denominator(1001))
        stream.options = {"crf": "12", "preset": "veryfast"}
        stream.height, stream.width = first.shape[:2]
        stream.pix_fmt = "yuv444p" if stream.height % 2 or stream.width % 2 else "yuv420p"
        for pixels in itertools.chain([first], remaining):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")))
        container.mux(stream.encode())
    return Clip.of(buffer.getvalue(), "video/mp4")


def timestamps(clip: Clip) -> list[float]:
    """Seconds since the first frame. Raises `ValueError` if the clip does not decode."""
    times = [frame.time for frame in _decode(clip)]
    if not times:
        raise ValueError("a video with no frames")
    if any(time is None for time in times):  # A bare stream has an order and no clock.
        return [index / 24 for index in range(len(times))]
    return [time - times[0] for time in times]


def frames_at(clip: Clip, indices: Sequence[int]) -> list[Image]:
    """Upright frames, in the order asked for."""
    wanted, found = set(indices), {}
    for index, frame in enumerate(itertools.islice(_decode(clip), max(indices) + 1)):
        if index in wanted:
            upright = np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90))
            found[index] = images.encode(np.ascontiguousarray(upright))
    if missing := wanted - found.keys():
        raise ValueError(f"the clip has no frame {min(missing)}")
    return [found[index] for index in indices]


def step_ends(clip: Clip, seconds: Sequence[float]) -> tuple[int, ...]:
    """The last frame of each step, when the steps share the whole clip in proportion to their seconds.

    Rounding down makes this right whether or not the clip opens with the start frame.
    """
    times = timestamps(clip)
    slack = times[-1] / len(times) / (2 * len(seconds))  # Containers round their timestamps.
    ends = (times[-1] * elapsed / sum(seconds) + slack for elapsed in itertools.accumulate(seconds))
    return tuple(bisect.bisect_right(times, end) - 1 for end in ends)


def sample(clip: Clip, fps: float, most: int) -> list[tuple[float, Image]]:
    """Frames with their times, from the first to the last, at `fps` or as near to it as `most` allows."""
    times = timestamps(clip)
    count = min(most, max(2, round(times[-1] * fps) + 1))
    targets = np.linspace(times[-1], 0, count)
    indices = sorted({int(np.abs(np.asarray(times) - target).argmin()) for target in targets})
    return list(zip((times[index] for index in indices), frames_at(clip, indices), strict=True))


def _decode(clip: Clip) -> Iterator[av.VideoFrame]:
    try:
        with av.open(io.BytesIO(clip.read()), "r") as container:
            if not container.streams.video:
                raise ValueError("a file with no video in it")
            yield from container.decode(video=0)
    except av.FFmpegError as error:
        raise ValueError(f"a video that does not decode ({error.strerror})") from None
