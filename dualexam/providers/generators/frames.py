"""Prepares the frames that a generator is given: which earlier frames it sees, and in what shape."""

import math
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from ...core import Cue, Generation, Image, Start
from ...core.base import JsonObject, seed_from
from ...media import images
from .prompts import in_template

Draw = Callable[[Sequence[Image], Cue, int], Generation]
"""Generates one step from the frames so far (the true first frame, then the generator's own), a cue and a seed."""
History = Literal["last", "first_and_last", "all"]

_ACCEPTED_TYPES = ("image/png", "image/jpeg")
_RATIO_TOLERANCE = 0.03
"""Aspect ratios this close count as equal. Services round their sizes: a 16:9 image may come back as 1376 × 768."""


def frames_and_prompt(frames: Sequence[Image], cue: Cue, history: History, most: int) -> tuple[Sequence[Image], str]:
    """Return the frames that an edit is given, at most `most`, and the prompt that says what they are."""
    latest = {"last": 0, "first_and_last": 1, "all": most - 1}[history]
    shown = [frames[0], *frames[1:][-latest:]] if latest else frames[-1:]
    return shown, cue.prompt if len(shown) == 1 else in_template("history", cue, count=len(shown))


class FrameHistorySession:
    """A session for a generator whose only memory is the frames that it is given."""

    def __init__(self, start: Start, draw: Draw) -> None:
        self._seed, self._draw = start.seed, draw
        self._frames = [start.frame, *(frame for _, frame in start.earlier)]

    def generate(self, cues: Sequence[Cue]) -> Generation:
        """Generate the first of these steps, and add its last frame to the history."""
        generation = self._draw(self._frames, cues[0], seed_from(self._seed, cues[0].step))
        self._frames += last_frames(generation)
        return generation


def last_frames(generation: Generation) -> list[Image]:
    """Return the last frame of each step. Raises `ValueError` if the clip lacks one."""
    if isinstance(generation.clip, Image):
        return [generation.clip]
    from ...media.video import frames_at

    return frames_at(generation.clip, generation.ends)


def nearest_ratio(frame: Image, offered: Sequence[str]) -> str:
    """Return the offered aspect ratio, such as `16:9`, that is nearest to a frame's."""
    return min(offered, key=lambda ratio: _ratio_distance(frame, ratio))


def pad_to_ratio(frame: Image, ratio: str, *, longest: int, shortest: int = 1) -> tuple[Image, JsonObject | None]:
    """Return a frame padded to an aspect ratio and scaled to fit, and a note of the change if there was one.

    The frame is padded because the service would otherwise crop the scene.
    """
    width, height = frame.width, frame.height
    if _ratio_distance(frame, ratio) > _RATIO_TOLERANCE:
        width, height = max(width, round(height * _ratio_value(ratio))), max(height, round(width / _ratio_value(ratio)))
    scale = min(max(1.0, shortest / min(width, height)), longest / max(width, height))
    if scale == 1 and (width, height) == (frame.width, frame.height):
        return images.upright(frame) if frame.media_type in _ACCEPTED_TYPES else images.encode(
            images.decode(frame)
        ), None
    inner = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
    across, down = max(0, round(width * scale) - inner[0]), max(0, round(height * scale) - inner[1])
    left, top, right, bottom = across // 2, down // 2, across - across // 2, down - down // 2
    pixels = np.pad(images.resize(images.decode(frame), *inner), ((top, bottom), (left, right), (0, 0)))
    change: JsonObject = {"from": [frame.width, frame.height], "to": [*inner], "padding": [left, top, right, bottom]}
    return images.encode(pixels), change


def _ratio_value(ratio: str) -> float:
    across, down = ratio.split(":")
    return int(across) / int(down)


def _ratio_distance(frame: Image, ratio: str) -> float:
    return abs(math.log(frame.width / frame.height / _ratio_value(ratio)))
