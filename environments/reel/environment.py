"""The reel as an environment. The agent sees all the clips once, and gives one answer."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from dualexam.core import Action, Clip, Image
from dualexam.core.base import seed_from

from .._shared.briefing import rules_beside
from .._shared.scenes import Snapshot, StagedSeen, render_clip
from .._shared.sequencing import FPS, ShuffledClips
from . import types
from .generation import FilmedStep, generate_tasks
from .types import WORLDS

_TIMES = (0.0, 0.33, 0.66, 1.0)
"""The fractions of a step at which the frames of its clip are taken."""
_CAMERA_SHAKE = 0.02
"""The largest random offset of a clip's camera, as a fraction of its distance from the scene.

It stops an agent from ordering the clips by matching pixels.
"""


class Reel(ShuffledClips):
    """A sequencing task. The agent sorts shuffled clips into two tasks, and puts each task's clips in order."""

    version = 1
    Initial = types.Initial
    initial: types.Initial

    def begin(self) -> None:
        rng = self.np_random
        self._seed, self.world = int(rng.integers(2**31)), WORLDS[self.initial.world]()
        self.world.start(self._seed)
        self.tasks = generate_tasks(self.world, self.initial, rng)
        steps = [step for task in self.tasks for step in task]
        letters = [ascii_uppercase[index] for index in rng.permutation(len(steps))]
        self.clips: dict[str, FilmedStep] = dict(sorted(zip(letters, steps, strict=True), key=lambda pair: pair[0]))
        self.orders = letters[: len(self.tasks[0])], letters[len(self.tasks[0]) :]

    def stills(self) -> dict[str, Image]:
        return {title: self._still(title, state) for title, state in self._ends().items()}

    def rules(self, seat: str) -> str:
        return rules_beside(__file__)

    def unfair(self) -> list[str]:
        """Check that the probes read the right facts at both ends of each clip, since the order follows from those."""
        from dualexam.media.video import every_frame

        shown = [(title, self._still(title, state), state) for title, state in self._ends().items()]
        for letter, step in self.clips.items():
            (_, first), *_, (_, last) = every_frame(self.clip(letter))
            shown += [(f"clip {letter}'s start", first, step.before), (f"clip {letter}'s end", last, step.after)]
        return [
            f"{title} does not show {path} as it is"
            for title, frame, state in shown
            for path in self.world.misread_facts(frame, state)
        ]

    def _ends(self) -> dict[str, StagedSeen]:
        """Return the first and last state of each task, by the title of its picture."""
        return {
            f"Task {number}, {end}": state
            for number, task in enumerate(self.tasks, 1)
            for end, state in (("at its start", task[0].before), ("at its end", task[-1].after))
        }

    def _still(self, title: str, state: StagedSeen) -> Image:
        return self._snapshot(title, state, None, state, 1.0).photo()

    def clip(self, letter: str) -> Clip:
        step = self.clips[letter]
        return render_clip(
            [self._snapshot(f"Clip {letter}", step.before, step.action, step.after, time) for time in _TIMES], FPS
        )

    def _snapshot(
        self, title: str, before: StagedSeen, action: Action | None, after: StagedSeen, time: float
    ) -> Snapshot:
        shake = (
            np.random.default_rng(seed_from(self._seed, title)).uniform(-_CAMERA_SHAKE, _CAMERA_SHAKE, 3)
            * self.world.camera_distance
        )
        return replace(self.world.snapshot(before, action, after, time, shake), caption=title)
