"""The built-in generators, whose behaviour is known. They are labelled as controls, and are never ranked."""

from collections.abc import Mapping, Sequence

import numpy as np

from dualexam.core import PLAYER, Abilities, Case, Cue, Generation, Image, Settings, Shadow, Start, UnsupportedError
from dualexam.core.actions import parse_action
from dualexam.core.base import seed_from
from dualexam.core.models import NOTHING
from dualexam.media import images
from dualexam.runtime.script import start_shadow

MEMORY = 4
"""The number of steps that `forgetful` remembers."""
_FPS = 8
GENERATORS = ("reference", "frozen", "forgetful", "noise")
_WITHOUT_WORLD = ("frozen", "noise")
"""The controls that draw without an environment."""


class ControlGenerator:
    """One of the built-in generators. With the model `video`, it draws each step as a clip.

    `reference` draws the true frames, `frozen` repeats the first frame, `forgetful` takes only the last few steps, and
    `noise` draws noise.
    """

    def __init__(
        self, settings: Settings, cases: Mapping[str, Case], session: "type[ControlSession] | None" = None
    ) -> None:
        self._name, self._cases, self._session = settings.provider, cases, session or ControlSession
        self.abilities = Abilities(modality="video" if settings.model == "video" else "image")

    def open(self, start: Start) -> "ControlSession":
        """Begin an episode. Raises `UnsupportedError` if the control needs an environment, and the case has none."""
        case = self._cases[start.case]
        if case.photo and self._name not in _WITHOUT_WORLD:
            raise UnsupportedError(f"{self._name} needs an environment, and this case starts from a photo")
        return self._session(self._name, case, start, self.abilities.modality == "video")


class ControlSession:
    """One episode of a control generator."""

    def __init__(self, name: str, case: Case, start: Start, is_video: bool) -> None:
        self._name, self._case, self._start, self._is_video = name, case, start, is_video
        self._cues = [cue for cue, _ in start.earlier]
        self._world: Shadow | None = None

    def generate(self, cues: Sequence[Cue]) -> Generation:
        """Draw the next step, as a still or as a clip."""
        self._cues.append(cues[0])
        if not self._is_video:
            return Generation(clip=self._frames(1)[0])
        from dualexam.media import video

        count = max(1, round(cues[0].seconds * _FPS))
        if self._name in _WITHOUT_WORLD:
            return Generation(clip=video.encode(map(images.decode, self._frames(count)), _FPS), ends=(count - 1,))
        clip = video.encode(video.true_pixels(self._caught_up(), count), _FPS, quick=True)
        return Generation(clip=clip, ends=(count - 1,))

    def _frames(self, count: int) -> list[Image]:
        first = self._start.frame
        if self._name == "frozen":
            return [first] * count
        if self._name == "noise":
            rng = np.random.default_rng(seed_from(self._start.seed, len(self._cues)))
            shape = (max(first.height // 8, 16), max(first.width // 8, 16), 3)  # At full size, noise fills a disk.
            return [images.encode(rng.integers(0, 256, shape, dtype=np.uint8)) for _ in range(count)]
        return list(self._caught_up().frames(count))

    def _caught_up(self) -> Shadow:
        """Return the environment, after it has taken the steps that this control remembers."""
        if self._name == "forgetful":
            self.close()
        if self._world is None:
            self._world = start_shadow(self._case)
            self._taken = len(self._cues[:-MEMORY]) if self._name == "forgetful" else 0
        for cue in self._cues[self._taken :]:
            self.take(self._world, cue)
        self._taken = len(self._cues)
        return self._world

    def take(self, world: Shadow, cue: Cue) -> None:
        """Apply a step's action to the environment. A subclass overrides this to inject a fault."""
        world.apply({} if cue.action["name"] == NOTHING else {PLAYER: parse_action(cue.action, self._case.actions)})

    def close(self) -> None:
        """Close the environment, if one was started."""
        if world := self._world:
            self._world = None
            world.close()
