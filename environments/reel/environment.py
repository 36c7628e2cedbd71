"""The reel as an environment. The agent sees all the clips once, and gives one answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from dualexam.core import Action, Clip, Environment, Image, Observation, Text
from dualexam.core.base import seed_from
from dualexam.core.observations import Part

from .._shared.briefing import rules_beside
from .._shared.scenes import Snapshot, StagedSeen, render_clip, renderer
from . import types
from .generation import FilmedStep, generate_tasks
from .types import WORLDS, Answer, Orders

_TIMES = (0.0, 0.33, 0.66, 1.0)
"""The fractions of a step at which the frames of its clip are taken."""
_FPS = 1.0
_CAMERA_SHAKE = 0.02
"""The largest random offset of a clip's camera, as a fraction of its distance from the scene.

It stops an agent from ordering the clips by matching pixels.
"""


class Reel(Environment):
    """A sequencing task. The agent sorts shuffled clips into two tasks, and puts each task's clips in order."""

    version = 1
    caches = True
    Initial, State = types.Initial, types.State
    finish = Answer
    initial: types.Initial

    @classmethod
    def missing(cls) -> list[str]:
        return renderer.missing()

    def begin(self) -> None:
        rng = self.np_random
        self._seed, self.world = int(rng.integers(2**31)), WORLDS[self.initial.world]()
        self.world.start(self._seed)
        self.tasks = generate_tasks(self.world, self.initial, rng)
        steps = [step for task in self.tasks for step in task]
        letters = [ascii_uppercase[index] for index in rng.permutation(len(steps))]
        self.clips: dict[str, FilmedStep] = dict(sorted(zip(letters, steps, strict=True), key=lambda pair: pair[0]))
        self._orders = letters[: len(self.tasks[0])], letters[len(self.tasks[0]) :]

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        return {}

    def observe(self, seat: str) -> Observation:
        parts: list[Part] = []
        for title, state in self._ends().items():
            parts += [Text(text=f"{title}:"), self._still(title, state)]
        for letter in self.clips:
            parts += [Text(text=f"Clip {letter}:"), self._clip(letter)]
        return tuple(parts)

    def state(self) -> types.State:
        position = {letter: index for order in self._orders for index, letter in enumerate(order)}
        return types.State(tasks={"task_1": self._orders[0], "task_2": self._orders[1]}, position=position)

    def rules(self, seat: str) -> str:
        return rules_beside(__file__)

    def unfair(self) -> list[str]:
        """Check that the probes read the right facts at both ends of each clip, since the order follows from those."""
        from dualexam.media.video import every_frame

        shown = [(title, self._still(title, state), state) for title, state in self._ends().items()]
        for letter, step in self.clips.items():
            (_, first), *_, (_, last) = every_frame(self._clip(letter))
            shown += [(f"clip {letter}'s start", first, step.before), (f"clip {letter}'s end", last, step.after)]
        return [
            f"{title} does not show {path} as it is"
            for title, frame, state in shown
            for path in self.world.misread_facts(frame, state)
        ]

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return _split([str(each) for each in rng.permutation(list(self.clips))], int(rng.integers(1, len(self.clips))))

    def play_oracle(self, seat: str) -> Iterator[Action]:
        yield Answer(answer=Orders(task_1=tuple(self._orders[0]), task_2=tuple(self._orders[1])))

    def play_by_letter(self, seat: str) -> Iterator[Action]:
        """Guess alphabetical order. Like the guess by size, it is even told the lengths of the tasks."""
        yield _split(list(self.clips), len(self.tasks[0]))

    def play_by_size(self, seat: str) -> Iterator[Action]:
        """Guess the order from the sizes of the clips' files."""
        yield _split(sorted(self.clips, key=lambda letter: len(self._clip(letter).read())), len(self.tasks[0]))

    def play_dump(self, seat: str) -> Iterator[Action]:
        """List every clip in both tasks."""
        yield Answer(answer=Orders(task_1=tuple(self.clips), task_2=tuple(self.clips)))

    def _ends(self) -> dict[str, StagedSeen]:
        """Return the first and last state of each task, by the title of its picture."""
        return {
            f"Task {number}, {end}": state
            for number, task in enumerate(self.tasks, 1)
            for end, state in (("at its start", task[0].before), ("at its end", task[-1].after))
        }

    def _still(self, title: str, state: StagedSeen) -> Image:
        return self._snapshot(title, state, None, state, 1.0).photo()

    def _clip(self, letter: str) -> Clip:
        step = self.clips[letter]
        return render_clip(
            [self._snapshot(f"Clip {letter}", step.before, step.action, step.after, time) for time in _TIMES], _FPS
        )

    def _snapshot(
        self, title: str, before: StagedSeen, action: Action | None, after: StagedSeen, time: float
    ) -> Snapshot:
        shake = (
            np.random.default_rng(seed_from(self._seed, title)).uniform(-_CAMERA_SHAKE, _CAMERA_SHAKE, 3)
            * self.world.camera_distance
        )
        return replace(self.world.snapshot(before, action, after, time, shake), caption=title)


def _split(letters: Sequence[str], first: int) -> Answer:
    """Return the answer that gives the `first` letters to task 1, and the rest to task 2."""
    return Answer(answer=Orders(task_1=tuple(letters[:first]), task_2=tuple(letters[first:])))
