"""Reads and writes video clips, and finds the frame at which each step ends.

A clip is decoded in one pass, a frame at a time. It is timed by its own timestamps, because headers miscount.
"""

import bisect
import io
import itertools
import math
import mimetypes
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from statistics import fmean
from typing import BinaryIO

import av
import numpy as np
import PIL.Image
from av.video.reformatter import VideoReformatter

from ..core import Clip, Image, Shadow
from ..core.record import Shot
from . import containers, images
from .containers import animation_frames
from .images import Pixels

_COVER_ART = av.stream.Disposition.attached_pic
_SELF_CONTAINED = {"format_whitelist": "mov,matroska,avi,mpegts,h264,hevc", "protocol_whitelist": "none"}
"""The options that keep FFmpeg in one file. It goes by content, and would follow a playlist to files and addresses."""
_NO_HUGE_FRAME = {"max_pixels": str(containers.MAX_FRAME_PIXELS + 1_000_000)}
"""FFmpeg's own limit. It decodes a frame as it opens a file, and a later frame may be larger than the header says."""
_QUICK = {"qp": "10", "preset": "ultrafast", "threads": "1"}
"""The options of x264 for a quick clip. Episodes already run in parallel, so more threads would only use more CPU."""
_HELD_FRAME_RATIO = 1.6
"""A frame that lasts over this many times as long as the shortest is a held frame, and stands for several."""
_MAX_EXPANDED_FRAMES = 5000
"""The most frames that a clip's held frames are expanded to, however uneven its timestamps are."""


def read_clip(path: Path, *, temporary: bool = False) -> Clip:
    """Return a video or an animated image as a clip that stays on disk.

    Raises `ValueError` if the file is truncated.
    """
    if containers.is_truncated(path):
        raise ValueError("cut short, or still being written")
    guessed = mimetypes.guess_type(path.name.lower())[0] or ""
    media_type = containers.animation_type(path) or (guessed if guessed.startswith("video/") else "video/mp4")
    return Clip.of_file(path, media_type, temporary=temporary)


def encode(frames: Iterable[Pixels], fps: float, crf: int = 12, *, exact: bool = False, quick: bool = False) -> Clip:
    """Return the frames as an H.264 clip. The default `crf` is close to lossless, and `exact` keeps every pixel.

    A `quick` clip ignores `crf`. It is closer still to lossless, takes half the time, and is up to twice as large.
    """
    buffer = io.BytesIO()
    remaining = iter(frames)
    first = next(remaining)
    with av.open(buffer, "w", format="mp4") as container:
        stream = container.add_stream("libx264rgb" if exact else "libx264", rate=Fraction(fps).limit_denominator(1001))
        lossy = _QUICK if quick else {"crf": str(crf), "preset": "veryfast"}
        stream.options = {"crf": "0", "preset": "ultrafast"} if exact else dict(lossy)
        stream.height, stream.width = first.shape[:2]
        stream.pix_fmt = "rgb24" if exact else "yuv444p" if stream.height % 2 or stream.width % 2 else "yuv420p"
        converter, last = VideoReformatter(), None
        for index, pixels in enumerate(itertools.chain([first], remaining)):
            if pixels is not last or pixels.flags.writeable:  # A frame that is held is converted only once.
                images.check_finite(last := pixels)
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")
                frame = converter.reformat(frame, format=stream.pix_fmt)
            frame.pts = index
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return Clip.of(buffer.getvalue(), "video/mp4")


def true_pixels(shadow: Shadow, count: int) -> Iterator[Pixels]:
    """Yield the pixels of `shadow.frames(count)`. A shadow that has a method `arrays` gives them without a PNG."""
    if hasattr(shadow, "arrays"):
        yield from shadow.arrays(count)
        return
    for frame, same in itertools.groupby(shadow.frames(count)):
        pixels = images.decode(frame)
        yield from (pixels for _ in same)


def timestamps(clip: Clip) -> list[float]:
    """Return each frame's time, in seconds since the first. Raises `ValueError` if the clip does not decode."""
    _check_length(clip)
    times = [frame.time for frame in _decode(clip)]
    if not times:
        raise ValueError("a video with no frames")
    if any(time is None for time in times):  # A raw stream has no timestamps.
        return [index / 24 for index in range(len(times))]
    return [time - times[0] for time in times]


def frames_at(clip: Clip, indices: Sequence[int]) -> list[Image]:
    """Return the upright frames at these indices, in the order given. Raises `ValueError` if one is missing."""
    wanted, found = set(indices), {}
    for index, frame in enumerate(itertools.islice(_decode(clip), max(indices) + 1)):
        if index in wanted:
            found[index] = images.encode(_pixels(frame))
    if missing := wanted - found.keys():
        raise ValueError(f"the clip has no frame {min(missing)}")
    return [found[index] for index in indices]


def pixels_between(clip: Clip, first: int, last: int) -> Iterator[Pixels]:
    """Yield the upright frames from index `first` to index `last`, including both."""
    return map(_pixels, itertools.islice(_decode(clip), first, last + 1))


class Playhead:
    """Decodes parts of one clip. It moves forward to a later part without starting again from the beginning."""

    def __init__(self, clip: Clip) -> None:
        self._clip, self._next, self._frames, self._scaler = clip, 0, _decode(clip), VideoReformatter()

    def play(self, first: int, last: int, longest: int) -> Iterator[tuple[int, float, Pixels]]:
        """Yield each frame's index, time and upright pixels, both ends included, with no side over `longest`."""
        if first < self._next:
            self._next, self._frames = 0, _decode(self._clip)
        while self._next <= last and (frame := next(self._frames, None)):
            index, self._next = self._next, self._next + 1
            if index >= first:
                yield index, index / 24 if frame.time is None else frame.time, _pixels(frame, longest, self._scaler)


def pixels_at(clip: Clip, indices: Collection[int]) -> Iterator[tuple[int, Pixels]]:
    """Yield the upright frames that have these indices, each with its index, in the order of the clip."""
    for index, frame in enumerate(itertools.islice(_decode(clip), max(indices, default=-1) + 1)):
        if index in indices:
            yield index, _pixels(frame)


def at_constant_rate(times: Sequence[float]) -> tuple[int, ...]:
    """Return the frames that a copy of the clip with a constant rate would show. A frame that is held is repeated."""
    count = min(_constant_rate_count(times), max(len(times), _MAX_EXPANDED_FRAMES))
    return planned_ends(times, range(count), count) if count > len(times) else tuple(range(count))


def step_ends(clip: Clip, seconds: Sequence[float]) -> tuple[int, ...]:
    """Return the last frame of each step, when the steps share the whole clip in proportion to their seconds."""
    return shared_ends(timestamps(clip), seconds)


def shared_ends(times: Sequence[float], seconds: Sequence[float]) -> tuple[int, ...]:
    """Return the same as `step_ends`, from a clip's timestamps.

    Rounding down is correct whether or not the clip opens with the start frame.
    """
    tolerance = times[-1] / _constant_rate_count(times) / (2 * len(seconds))  # Containers round their timestamps.
    ends = (times[-1] * elapsed / sum(seconds) + tolerance for elapsed in itertools.accumulate(seconds))
    return tuple(bisect.bisect_right(times, end) - 1 for end in ends)


def planned_ends(times: Sequence[float], ends: Sequence[int], planned: int) -> tuple[int, ...]:
    """Map frame indices from a plan of `planned` frames to a clip, which may have more, fewer or held frames."""
    ticks = _constant_rate_count(times)
    scaled = [round(end * (ticks - 1) / (planned - 1)) for end in ends]
    if ticks == len(times):
        return tuple(scaled)
    return tuple(bisect.bisect_right(times, (tick + 0.5) * times[-1] / (ticks - 1)) - 1 for tick in scaled)


def can_show(times: Sequence[float], ends: Sequence[int]) -> bool:
    """Return whether each step ends at a moment of its own. Only a held frame can end two steps."""
    gaps = _gaps(times)
    shared = (end for end, following in itertools.pairwise(ends) if end >= following)
    is_ordered = list(ends) == sorted(ends)
    return is_ordered and all(
        0 <= end < len(gaps) and gaps[end] > _HELD_FRAME_RATIO * _shortest(gaps) for end in shared
    )


def sample(clip: Clip, fps: float, most: int) -> list[tuple[float, Image]]:
    """Return frames with their times, from the first to the last, at `fps` or as near to it as `most` allows."""
    times = timestamps(clip)
    count = min(most, max(2, round(times[-1] * fps) + 1))
    targets = np.linspace(times[-1], 0, count)
    indices = sorted({int(np.abs(np.asarray(times) - target).argmin()) for target in targets})
    return list(zip((times[index] for index in indices), frames_at(clip, indices), strict=True))


def every_frame(clip: Clip) -> list[tuple[float, Image]]:
    """Return every frame as a JPEG, with its time."""
    return [(frame.time or 0.0, images.encode_jpeg(_pixels(frame))) for frame in _decode(clip)]


def playable(shot: Shot) -> Clip:
    """Return one step of a generated clip as a video that any browser plays, and that does not reveal its maker."""
    times = timestamps(shot.clip)[shot.first : shot.last + 1]
    fps = (len(times) - 1) / (times[-1] - times[0]) if times and times[-1] > times[0] else 1.0
    frames = pixels_between(shot.clip, shot.first, shot.last)
    return encode((pixels[: len(pixels) // 2 * 2, : pixels.shape[1] // 2 * 2] for pixels in frames), fps)


def _gaps(times: Sequence[float]) -> list[float]:
    return [later - earlier for earlier, later in itertools.pairwise(times)]


def _shortest(gaps: Sequence[float]) -> float:
    return min((gap for gap in gaps if gap > 0), default=math.inf)


def _constant_rate_count(times: Sequence[float]) -> int:
    """Return the number of frames that the clip would have at a constant rate."""
    gaps = _gaps(times)
    shortest = _shortest(gaps)
    single = [gap for gap in gaps if 0 < gap <= _HELD_FRAME_RATIO * shortest]
    return max(len(times), round(times[-1] / fmean(single)) + 1) if single else len(times)


def _pixels(frame: av.VideoFrame, longest: int | None = None, scaler: VideoReformatter | None = None) -> Pixels:
    """Return a frame's pixels: upright, in 8 bits, and with any transparency laid over white.

    A `scaler` that serves all the frames of a clip saves the time to set one up for each.
    """
    scale = min(1.0, longest / max(frame.width, frame.height)) if longest else 1.0
    width, height = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
    if any(component.is_alpha for component in frame.format.components):
        pixels = images.flatten(PIL.Image.fromarray(frame.to_ndarray(format="rgba", width=width, height=height)))
    else:
        pixels = (scaler or VideoReformatter()).reformat(frame, width, height, "rgb24").to_ndarray()
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)))


def _opened(file: BinaryIO) -> "av.container.InputContainer":
    try:
        return av.open(file, "r", container_options=_SELF_CONTAINED, options=_NO_HUGE_FRAME)
    except av.ArgumentError:
        raise ValueError("not an MP4, MOV, WebM, MKV or AVI video") from None


def _check_length(clip: Clip) -> None:
    """Raise `TooLargeError` for a clip that is too long, even if its container does not state its frames.

    This counts packets, which is far quicker than decoding them.
    """
    if clip.media_type.startswith("image/"):
        return
    with suppress(av.FFmpegError), clip.open() as file, _opened(file) as container:
        for stream in (each for each in container.streams.video[:1] if each.codec_context and not each.frames):
            packets = itertools.islice(container.demux(stream), containers.MAX_FRAMES + 2)
            containers.check_size(stream.width, stream.height, sum(packet.size > 0 for packet in packets))


def _decode(clip: Clip) -> Iterator[av.VideoFrame]:
    try:
        with clip.open() as file:
            if clip.media_type.startswith("image/"):
                yield from animation_frames(file)
                return
            with _opened(file) as container:
                streams = [each for each in container.streams.video if not each.disposition & _COVER_ART]
                if not streams:
                    raise ValueError("a file with no video in it")
                stream, codec = streams[0], streams[0].codec_context
                if codec is None:
                    raise ValueError("a video in a codec that cannot be decoded")
                codec.options = dict(_NO_HUGE_FRAME)
                containers.check_size(codec.width, codec.height, stream.frames)
                for count, frame in enumerate(container.decode(stream), 1):
                    containers.check_size(frame.width, frame.height, count)
                    yield frame
    except av.FFmpegError as error:
        raise ValueError(f"a video that does not decode ({error.strerror})") from None
