"""A session for generators whose only memory is the frames that they are given.

Fits a frame to the shapes that a service offers. It is padded, since the service would crop the scene.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from ...core import Cue, Generation, Image, Start
from ...core.base import JsonObject, seed_from
from ...media import images
from .prompts import in_template

Draw = Callable[[Sequence[Image], Cue, int], Generation]
"""From the frames so far (the true first frame, then the generator's own), a step and a sampling seed."""
History = Literal["last", "first_and_last", "all"]


def recalled(frames: Sequence[Image], cue: Cue, history: History, most: int) -> tuple[Sequence[Image], str]:
    """The frames that an edit is given, and the prompt that says what they are."""
    latest = {"last": 0, "first_and_last": 1, "all": most - 1}[history]
    shown = [frames[0], *frames[1:][-latest:]] if latest else frames[-1:]
    return shown, cue.prompt if len(shown) == 1 else in_template("history", cue, count=len(shown))


class Chain:
    def __init__(self, start: Start, draw: Draw) -> None:
        self._seed, self._draw = start.seed, draw
        self._frames = [start.frame, *(frame for _, frame in start.earlier)]

    def generate(self, cues: Sequence[Cue]) -> Generation:
        generation = self._draw(self._frames, cues[0], seed_from(self._seed, cues[0].step))
        self._frames += last_frames(generation)
        return generation


def last_frames(generation: Generation) -> list[Image]:
    """Of each step. Raises `ValueError` if the clip lacks one."""
    if isinstance(generation.clip, Image):
        return [generation.clip]
    from ...media.video import frames_at

    return frames_at(generation.clip, generation.ends)


_TAKEN = ("image/png", "image/jpeg")
_SLACK = 0.03
"""Services round their sizes: a 16:9 image may come back as 1376 × 768."""


def nearest_ratio(frame: Image, offered: Sequence[str]) -> str:
    return min(offered, key=lambda ratio: _distance(frame, ratio))


def framed(frame: Image, ratio: str, *, longest: int, shortest: int = 1) -> tuple[Image, JsonObject | None]:
    """The frame to send, and what was done to it, if anything."""
    width, height = frame.width, frame.height
    if _distance(frame, ratio) > _SLACK:
        width, height = max(width, round(height * _value(ratio))), max(height, round(width / _value(ratio)))
    scale = min(max(1.0, shortest / min(width, height)), longest / max(width, height))
    if scale == 1 and (width, height) == (frame.width, frame.height):
        return images.upright(frame) if frame.media_type in _TAKEN else images.encode(images.decode(frame)), None
    inner = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
    across, down = max(0, round(width * scale) - inner[0]), max(0, round(height * scale) - inner[1])
    left, top, right, bottom = across // 2, down // 2, across - across // 2, down - down // 2
    pixels = np.pad(images.resize(images.decode(frame), *inner), ((top, bottom), (left, right), (0, 0)))
    change: JsonObject = {"from": [frame.width, frame.height], "to": [*inner], "padding": [left, top, right, bottom]}
    return images.encode(pixels), change


def _value(ratio: str) -> float:
    across, down = ratio.split(":")
    return int(across) / int(down)


def _distance(frame: Image, ratio: str) -> float:
    return abs(math.log(frame.width / frame.height / _value(ratio)))
