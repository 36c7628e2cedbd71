"""A session for generators whose only memory is the frames that they are given."""

from collections.abc import Callable, Sequence
from typing import Literal

from ...core import Cue, Generation, Image, Start
from ...core.prompts import in_template
from ...core.words import seed_from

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
