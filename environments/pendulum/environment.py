"""The pendulum as an environment: its rules, words, scripts and faults."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Period, Swatch, Zones

from .._shared.scenes import Cast, Layout, LookAway, LookBack, Moment, Staged, Wait, one_of
from . import staging, types
from .types import (
    BOBS,
    DEGREES,
    GRAVITIES,
    KILOGRAMS,
    METRES,
    NOWHERE,
    RACK,
    Bob,
    Hang,
    SetGravity,
    SetLength,
    Swing,
    named,
    period,
)

_OPTIONS = (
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
    here, away, elsewhere = staging.HERE, staging.AWAY, "the side of the room"
    cast = Cast(
        jointed=["string", *GRAVITIES],
        instant=list(GRAVITIES),
        names=dict.fromkeys(GRAVITIES, "lamp of {}") | {f"{bob} *": "ball" for bob in BOBS},
    )
    reach = 2.9
    initial: types.Initial

    def deal(self, rng: Rng) -> types.State:
        length, hung, planet = one_of(list(METRES), rng), one_of(BOBS, rng), one_of(list(GRAVITIES), rng)
        return types.State(
            bobs={bob: length if bob == hung else RACK for bob in BOBS},
            lamps={each: "on" if each == planet else "off" for each in GRAVITIES},
            period="still",
            gravity=planet,
            last_gravity=planet,
            length=length,
        )

    def after(self, state: types.State, action: Action) -> types.State | str:
        if isinstance(action, SetGravity):
            lamps = {each: "on" if each == action.planet else "off" for each in GRAVITIES}
            return state.model_copy(update={"gravity": action.planet, "last_gravity": state.gravity, "lamps": lamps})
        if isinstance(action, SetLength | Hang):
            length = action.length if isinstance(action, SetLength) else state.length
            hung = action.bob if isinstance(action, Hang) else _hung(state)
            return state.model_copy(
                update={"length": length, "bobs": {bob: length if bob == hung else RACK for bob in BOBS}}
            )
        return _swinging(state, period(state.length, state.gravity))

    def options(self, state: types.State) -> Iterable[Action]:
        return _OPTIONS

    def arrange(self, layout: Layout, moment: Moment[types.State]) -> None:
        staging.arrange(layout, moment, self.initial.seconds)

    def probes(self) -> Sequence[Zones | Swatch | Period]:
        return (*staging.probes(), staging.timer()) if self.is_timed else staging.probes()

    @property
    def is_timed(self) -> bool:
        return isinstance(self.last_action, Swing)

    def tell(self, action: Action) -> str:
        now, hung = self.now, _hung(self.now)
        match action:
            case SetGravity():
                return f"Gravity is set to {action.planet}'s: its lamp alone lights up green. The ball hangs still."
            case SetLength():
                mark = action.length.upper()
                return f"The string is wound to {METRES[action.length]} m. The ball hangs still at the {mark} mark."
            case Hang():
                return f"The {action.bob} ball is hung on the string, at rest, and the {hung} one is put in the rack."
        return (
            f"The {KILOGRAMS[hung]} kg ball is let go from {DEGREES} degrees to the left, on {METRES[now.length]} m "
            f"of string, under {now.gravity}'s gravity of {GRAVITIES[now.gravity]} m/s². "
            "It swings freely, in real time, to the end of the shot."
        )

    def say(self, path: str, value: JsonValue) -> str:
        group, _, name = path.partition(".")
        place = "lies in the rack" if value == RACK else f"hangs as low as the {str(value).upper()} mark"
        return {
            "view": f"the pendulum is {'in' if value == 'here' else 'out of'} view",
            "bobs": f"the {name} ball {place}",
            "lamps": f"the lamp of {name} is {value}",
            "period": "the ball swings from side to side",
        }[group]

    # Scripts

    def recipe_gravity(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self._between_swings(steps, rng, [SetGravity], [Hang, SetGravity])

    def recipe_length(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self._between_swings(steps, rng, [SetLength], [Hang, SetGravity])

    def recipe_mass(self, steps: int, rng: Rng) -> Iterator[Action]:
        """A heavier ball swings no faster."""
        return self._between_swings(steps, rng, [Hang], [Hang])

    def _between_swings(self, steps: int, rng: Rng, *turns: Sequence[type[Action]]) -> Iterator[Action]:
        for step in range(steps):
            yield Swing() if step % 3 == 1 else self.pick(rng, *turns[step % 3 == 0])

    # Faults

    def fault_wrong_period(self, action: Action, rng: Rng) -> bool:
        """By a quarter, either way."""
        return self._swings_in(action, period(self.now.length, self.now.gravity) * one_of((0.75, 1.25), rng))

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        return self.now.last_gravity != self.now.gravity and self._swings_in(
            action, period(self.now.length, self.now.last_gravity)
        )

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """The ball on the string is in the rack too."""
        return self._misplaces(action, rng, lambda state: [{_hung(state): " and ".join(sorted((state.length, RACK)))}])

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        return self._misplaces(action, rng, lambda state: [{bob: NOWHERE} for bob in BOBS])

    def _misplaces(self, action: Action, rng: Rng, changes: Callable[[types.State], list[dict[Bob, str]]]) -> bool:
        def wrongly(state: types.State) -> list[types.State]:
            return [state.model_copy(update={"bobs": state.bobs | change}) for change in changes(state)]

        return not isinstance(action, Swing) and self.slip(action, rng, wrongly)

    def _swings_in(self, action: Action, seconds: float) -> bool:
        if isinstance(action, Swing):
            self.become(_swinging(self.now, seconds), action)
        return isinstance(action, Swing)


def _hung(state: types.State) -> Bob:
    return next(bob for bob in BOBS if state.bobs[bob] != RACK)


def _swinging(state: types.State, seconds: float) -> types.State:
    return state.model_copy(update={"period": named(seconds), "seconds": round(seconds, 4)})
