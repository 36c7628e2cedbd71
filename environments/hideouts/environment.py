"""The hideouts as an environment, with its script and its faults."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Count, Swatch
from dualexam.core.probes import Box
from dualexam.core.reveal import Contents

from .._shared.scenes import ObjectTraits, SceneLayout, Staged, Transition, one_of
from . import rendering, rules, types, wording
from .generation import generate_setup
from .probes import make_probes
from .types import Add, Hide, Open, Remove, Swap, Wipe


class Hideouts(Staged[types.State]):
    """You sit at a table with containers on it, in which things can be hidden."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (Hide, Wipe, Swap, Add, Remove, Open)}
    scene = Path(__file__).with_name("scene.xml")
    here = away = rendering.HERE
    camera_distance = 0.6
    object_traits = ObjectTraits(jointed=["box *", "tin *", "drawer *", "cup *"], has_visitor=True)
    initial: types.Initial

    def begin(self) -> None:
        """Start from the cluster's shared seed.

        Twin cases then have the same room and the same poses, so their frames are equal once everything is hidden.
        """
        own = self.np_random
        self._np_random = np.random.default_rng(self.sharing.seed) if self.sharing else own
        super().begin()
        self._np_random = own

    def generate_state(self, rng: Rng) -> types.State:
        variant = self.sharing.number + self.sharing.place if self.sharing else int(rng.integers(3))
        self._setup = setup = generate_setup(self.initial, rng, variant)
        task = wording.reveal_task(self.initial, setup.asked, setup.answers)
        state = types.State(
            hideouts={},
            in_sight=dict.fromkeys(self.initial.things, "unseen"),
            contents={place: {} for place in self.initial.places},
            asked=setup.asked,
            task=task,
        )
        return rules.changed(state, laid_out=setup.laid_out, opened=self.initial.places)

    def next_state(self, state: types.State, action: Action) -> types.State | str:
        return rules.next_state(state, action)

    def candidate_actions(self, state: types.State) -> Iterable[Action]:
        return Hide(), *(Open(place=place) for place in self.initial.places)

    def pose_scene(self, layout: SceneLayout, transition: Transition[types.State]) -> None:
        rendering.pose_scene(layout, transition, self.initial.container)

    def probes(self) -> Sequence[Count | Swatch]:
        return make_probes(self.initial)

    def moving_regions(self) -> Sequence[Box]:
        return [rendering.moving_regions(self.initial)]

    def describe_action(self, action: Action) -> str:
        return wording.describe_action(self.initial, self.current, action)

    def say(self, path: str, value: JsonValue) -> str:
        return wording.describe_fact(self.initial, path, value)

    def recipe_shots(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Yield the three shots: the setup, the gap and the reveal."""
        return iter((Hide(), self._setup.gap, Open(place=self._setup.asked)))

    # Faults

    def fault_wrong_state(self, action: Action, rng: Rng) -> bool:
        """Reveal one of the wrong answers."""
        return self._open(action, one_of(self._setup.answers[1:], rng))

    def fault_guess(self, action: Action, rng: Rng) -> bool:
        """Reveal a random answer, which may be the right one."""
        return self._open(action, one_of(sorted(self._setup.answers, key=str), rng))

    def fault_unreadable(self, action: Action, rng: Rng) -> bool:
        """Reveal the right answer, but cover it with a cloth."""
        return self._open(action, self._setup.answers[0], draped=True)

    def _open(self, action: Action, inside: Contents, draped: bool = False) -> bool:
        """If the action opens a container, show `inside` in it. Return whether it does."""
        if isinstance(action, Open):
            self.current = rules.changed(
                self.current, contents=self.current.contents | {action.place: inside}, draped=draped
            )
            self.set_state(rules.changed(self.current, opened=(action.place,)), action)
        return isinstance(action, Open)
