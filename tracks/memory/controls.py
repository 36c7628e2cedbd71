"""The control generators of reveal and persist. Each draws the true frames, except for one known fault."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dualexam.core import PLAYER, Abilities, Case, Cue, Generation, Image, Settings, Shadow, Start, UnsupportedError
from dualexam.core.actions import parse_action
from dualexam.core.base import seed_from
from dualexam.core.reveal import GAP, REVEAL, Task
from dualexam.media import images
from dualexam.runtime.script import script_of, start_shadow

_FRAMES_PER_STEP = 6
"""The number of frames in each step's clip."""
BY_EDITING = ("never-opens", "leaks")
"""The faults that only put true frames in the wrong place. Any other needs a `fault_` method of the environment."""


@dataclass(frozen=True)
class Faulty:
    """A control generator with one fault, or with none if `fault` is None."""

    fault: str | None
    settings: Settings
    cases: Mapping[str, Case]
    takes_hints: bool = False
    """Whether the fault disappears when the prompt names the target."""

    @property
    def abilities(self) -> Abilities:
        """It makes clips if its model is `video`, and otherwise stills."""
        return Abilities(modality="video" if self.settings.model == "video" else "image")

    def open(self, start: Start) -> "_Session":
        """Begin an episode. Raises `UnsupportedError` if the case has no environment that offers the fault."""
        case, name = self.cases[start.case], self.settings.provider
        if case.photo:
            raise UnsupportedError(f"{name} needs an environment, and this case starts from a photo")
        if self.fault not in (None, *BY_EDITING, *case.environment.offers("fault")):
            raise UnsupportedError(f"{name} needs an environment that has the fault {self.fault}")
        return _Session(self, case, start)


class _Session:
    """One episode of a `Faulty` generator."""

    def __init__(self, control: Faulty, case: Case, start: Start) -> None:
        self._control, self._case, self._seed = control, case, start.seed
        self._cues = [cue for cue, _ in start.earlier]

    def generate(self, cues: Sequence[Cue]) -> Generation:
        """Draw the next step with the control's fault, as a still or as a clip."""
        self._cues.append(cue := cues[0])
        count, fault = _FRAMES_PER_STEP if self._control.abilities.modality == "video" else 1, self._control.fault
        if (fault, cue.step) == ("never-opens", REVEAL):
            frames = self._frames(self._cues[:GAP], 1) * count
        else:
            frames = self._frames(self._cues, count)
        if (fault, cue.step) == ("leaks", GAP):
            frames[count // 2] = self._frames(script_of(self._case), 1)[0]
        if count == 1:
            return Generation(clip=frames[0])
        from dualexam.media import video

        return Generation(clip=video.encode(map(images.decode, frames), count / cue.seconds), ends=(count - 1,))

    def _frames(self, cues: Sequence[Cue], count: int) -> list[Image]:
        """Take the steps in a new environment, and return `count` frames of the last one."""
        with start_shadow(self._case) as world:
            for cue in cues:
                self._take(world, cue)
            return list(world.frames(count))

    def _take(self, world: Shadow, cue: Cue) -> None:
        action = parse_action(cue.action, self._case.actions)
        method = world.offers("fault").get(self._control.fault or "")
        task = Task.model_validate(world.state().model_dump()["task"])
        is_told = self._control.takes_hints and task.named_in(cue.prompt)
        rng = np.random.default_rng(seed_from(self._seed, cue.step))
        if is_told or method is None or not getattr(world, method)(action, rng):
            world.apply({PLAYER: action})
