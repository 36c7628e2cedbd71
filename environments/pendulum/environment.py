"""The pendulum as an environment, with its scripts and faults."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Period, Swatch, Zones

from .._shared.scenes import LookAway, LookBack, ObjectTraits, SceneLayout, Staged, Transition, Wait, one_of
from . import rendering, rules, types, wording
from .probes import make_probes, period_probe
from .rules import after_swing, hanging_bob, period
from .types import (
    BOBS,
    GRAVITIES,
    METRES,
    NOWHERE,
    RACK,
    Bob,
    Hang,
    SetGravity,
    SetLength,
    Swing,
)

_CANDIDATE_ACTIONS = (
    Swing(),
    *(SetGravity(planet=planet) for planet in GRAVITIES),
    *(SetLength(length=length) for length in METRES),
    *(Hang(bob=bob) for bob in BOBS),
)


class Pendulum(Staged[types.State]):
    """You run a pendulum in a chamber whose gravity can be that of Mars, Earth or Jupiter."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (SetGravity, SetLength, Hang, Swing, LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    here, away = rendering.HERE, rendering.AWAY
    away_description = "the side of the room"
    object_traits = ObjectTraits(
        jointed=["string", *GRAVITIES],
        instant=list(GRAVITIES),
        names=dict.fromkeys(GRAVITIES, "lamp of {}") | {f"{bob} *": "ball" for bob in BOBS},
    )
    camera_distance = 2.9
    initial: types.Initial

    def generate_state(self, rng: Rng) -> types.State:
        length, hung, planet = one_of(list(METRES), rng), one_of(BOBS, rng), one_of(list(GRAVITIES), rng)
        return types.State(
            bobs={bob: length if bob == hung else RACK for bob in BOBS},
            lamps={each: "on" if each == planet else "off" for each in GRAVITIES},
            period="still",
            gravity=planet,
            last_gravity=planet,
            length=length,
        )

    def next_state(self, state: types.State, action: Action) -> types.State | str:
        return rules.next_state(state, action)

    def candidate_actions(self, state: types.State) -> Iterable[Action]:
        return _CANDIDATE_ACTIONS

    def pose_scene(self, layout: SceneLayout, transition: Transition[types.State]) -> None:
        rendering.pose_scene(layout, transition, self.initial.seconds)

    def probes(self) -> Sequence[Zones | Swatch | Period]:
        return (*make_probes(), period_probe()) if self.is_timed else make_probes()

    @property
    def is_timed(self) -> bool:
        return isinstance(self.last_action, Swing)

    def describe_action(self, action: Action) -> str:
        return wording.describe_action(self.current, action)

    def say(self, path: str, value: JsonValue) -> str:
        return wording.describe_fact(path, value)

    # Scripts

    def recipe_gravity(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Change the gravity between swings, and sometimes the ball."""
        return self._between_swings(steps, rng, [SetGravity], [Hang, SetGravity])

    def recipe_length(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Change the length of the string between swings, and also the ball or the gravity."""
        return self._between_swings(steps, rng, [SetLength], [Hang, SetGravity])

    def recipe_mass(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Change only the ball between swings. A heavier ball swings no faster."""
        return self._between_swings(steps, rng, [Hang], [Hang])

    def _between_swings(self, steps: int, rng: Rng, *turns: Sequence[type[Action]]) -> Iterator[Action]:
        """Swing in every third step. `turns` gives the kinds of action after a swing, and those before one."""
        for step in range(steps):
            yield Swing() if step % 3 == 1 else self.pick_action(rng, *turns[1 if step % 3 == 0 else 0])

    # Faults

    def fault_wrong_period(self, action: Action, rng: Rng) -> bool:
        """Swing with a period that is a quarter too long or too short."""
        return self._swing_with_period(
            action, period(self.current.length, self.current.gravity) * one_of((0.75, 1.25), rng)
        )

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """Swing with the period of the previous gravity."""
        return self.current.last_gravity != self.current.gravity and self._swing_with_period(
            action, period(self.current.length, self.current.last_gravity)
        )

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """Show the ball that is on the string in the rack too."""
        return self._misplace(
            action, rng, lambda state: [{hanging_bob(state): " and ".join(sorted((state.length, RACK)))}]
        )

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        """Leave out a ball."""
        return self._misplace(action, rng, lambda state: [{bob: NOWHERE} for bob in BOBS])

    def _misplace(self, action: Action, rng: Rng, changes: Callable[[types.State], list[dict[Bob, str]]]) -> bool:
        def corrupt(state: types.State) -> list[types.State]:
            return [state.model_copy(update={"bobs": state.bobs | change}) for change in changes(state)]

        return not isinstance(action, Swing) and self.apply_wrongly(action, rng, corrupt)

    def _swing_with_period(self, action: Action, seconds: float) -> bool:
        """If the action is a swing, take it with a period of `seconds`. Return whether it is one."""
        if isinstance(action, Swing):
            self.set_state(after_swing(self.current, seconds), action)
        return isinstance(action, Swing)
