"""The control generators of the revisit suite. Each has a known fault, and draws one video for the whole script."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dualexam.core import Abilities, Case, Clip, Cue, Generation, Start, UnsupportedError
from dualexam.core.actions import parse_action
from dualexam.core.environment import Filmable, Memory
from dualexam.media import images
from dualexam.media.poses import plain
from dualexam.runtime.script import start_shadow

CONTROLS = ("reference", "forgetful", "new-room", "slow", "backward", "frozen", "noise")
FPS = 16
_MEMORIES: dict[str, Memory] = {"forgetful": "forgetful", "new-room": "new-room"}
_SLOW_REACH = 0.25
"""The share of the commanded motion that the `slow` control makes."""
_CRF = 18


class Control:
    """The control of one of the names in `CONTROLS`. `reach` is the share of the commanded motion that it makes."""

    abilities = Abilities(modality="video", span="script", restorable=False)

    def __init__(self, name: str, cases: Mapping[str, Case], fps: float = FPS, reach: float = 1.0) -> None:
        self._name, self._cases, self._fps, self._reach = name, cases, fps, _SLOW_REACH if name == "slow" else reach

    def open(self, start: Start) -> "_Session":
        """Begin an episode of the case that `start` names."""
        return _Session(self._name, self._cases[start.case], start, self._fps, self._reach)


@dataclass(frozen=True)
class _Session:
    """One episode of a control."""

    name: str
    case: Case
    start: Start
    fps: float
    reach: float

    def generate(self, cues: Sequence[Cue]) -> Generation:
        """Draw the whole script as one clip."""
        ends = plain(self.fps).ends([cue.seconds for cue in cues])
        return Generation(clip=self._clip(cues, ends), ends=ends)

    def _clip(self, cues: Sequence[Cue], ends: Sequence[int]) -> Clip:
        from dualexam.media import video

        from .spool import Spool

        first, last = self.start.frame, ends[-1]
        if self.name == "frozen":
            still = images.resize(images.decode(first), 416, max(32, round(208 * first.height / first.width) * 2))
            return video.encode([still] * (last + 1), self.fps, _CRF)
        if self.name == "noise":
            rng = np.random.default_rng(self.start.seed)
            return video.encode((rng.integers(0, 256, (60, 104, 3), np.uint8) for _ in range(last + 1)), self.fps, _CRF)
        with start_shadow(self.case) as shadow:
            if not isinstance(shadow, Filmable):
                raise UnsupportedError(f"{self.name} needs an environment that can film itself, such as scenery")
            counts = (end - start for start, end in itertools.pairwise([0, *ends]))
            legs = [(parse_action(cue.action, self.case.actions), next(counts)) for cue in cues]
            clip = shadow.film(legs, self.fps, reach=self.reach, memory=_MEMORIES.get(self.name, "whole"))
        if self.name != "backward":
            return clip
        with Spool() as half:
            for index, pixels in enumerate(video.pixels_between(clip, 0, last // 2)):
                half[index] = pixels
            return video.encode((half[min(index, last - index)] for index in range(last + 1)), self.fps, _CRF)
