"""The road as an environment: its two views, scripts and faults."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import get_args

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Camera, Pose
from dualexam.core.probes import Box, Probe
from dualexam.core.words import JsonObject

from .._shared.scenes import Cast, Differing, Layout, LookAway, LookBack, Moment, Staged, Wait, one_of
from . import cockpit, driver_rules, junction, junction_rules, types, wording
from . import types as do
from .junction_rules import BY_THE_BAYS, OTHER_SIGNAL, PLACES, line_of, placed, switched
from .types import ARMS, BAYS, CARS, CARS_AHEAD, LAMPS, NOWHERE, SPEEDS, Car, State

_AT_JUNCTION, _AT_WHEEL = tuple(junction_rules.options()), tuple(driver_rules.options())
_SIGNALS = {"none": (), "lights": ("red", "green"), "signs": ("stop", "none")}


class Road(Staged[State]):
    """You direct traffic that keeps to the right. Over the junction, its roads are named left, top, right and bottom,
    as in the picture. In the driver's seat, you are on a one-way street of two lanes."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (*get_args(do.AtJunction | do.AtWheel), LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    elsewhere = "the houses at the side"
    cast = Cast(
        jointed=["speed", "gantry", "* light", "* post"],
        instant=["* arrow", "* sign", "* light", "* post", "gantry"],
        passing=["street"],
        names={"speed": "speed bar"},
    )
    actor = "car"
    reach = 36.0
    initial: types.Initial

    @property
    def _drives(self) -> bool:
        return self.initial.camera == "driver"

    def begin(self) -> None:
        staging = cockpit if self._drives else junction
        self.here, self.away = staging.HERE, staging.AWAY
        if self._drives:
            self.scene, self.reach = Path(__file__).with_name("cockpit.xml"), 0.8
        super().begin()

    def deal(self, rng: Rng) -> types.State:
        if self._drives:
            cars = dict.fromkeys(CARS_AHEAD, NOWHERE) | {one_of(CARS_AHEAD, rng): "ahead"}
            lane, speed = one_of(get_args(types.Lane), rng), one_of(SPEEDS, rng)
            return types.State(cars=cars, lane=lane, light="none", indicator="off", speed=speed)
        lines = [f"{one_of(ARMS[street::2], rng)} line" for street in (0, 1)]
        bay = f"bay {one_of(BAYS, rng)}" if self.initial.control == "none" else NOWHERE
        spare = [f"{arm} line" for arm in ARMS if f"{arm} line" not in lines]
        places = map(str, rng.permutation([*lines, one_of(spare, rng), bay]))
        signals = 2 * rng.permutation(_SIGNALS[self.initial.control]).tolist()
        return types.State(cars=dict(zip(CARS, places, strict=True)), signals=dict(zip(ARMS, signals, strict=False)))

    def after(self, state: types.State, action: Action) -> types.State | str:
        return (driver_rules if self._drives else junction_rules).after(state, action)  # type: ignore[no-any-return]

    def meanwhile(self, state: types.State) -> types.State:
        return driver_rules.driven(state, state)

    def options(self, state: types.State) -> Iterable[Action]:
        return _AT_WHEEL if self._drives else _AT_JUNCTION

    def fewest(self, state: types.State, differing: Differing) -> int:
        """Two cars may go at once, and a driver's action may change all that is seen."""
        cars = sum(path.startswith("cars.") for path in differing)
        signals = any(path.startswith("signals.") for path in differing)
        return 1 if self._drives else signals + ((cars + 1) // 2 if "go" in self.initial.means else cars)

    def premise(self) -> str:
        return "" if self._drives else super().premise()

    def arrange(self, layout: Layout, moment: Moment[types.State]) -> None:
        (cockpit.arrange if self._drives else junction.arrange)(layout, moment)

    def probes(self) -> Sequence[Probe]:
        return cockpit.probes() if self._drives else junction.probes(self.initial.control)

    def busy(self) -> Sequence[Box]:
        return (cockpit.WINDSCREEN,) if self._drives else ()

    def free(self) -> Sequence[Box]:
        return self.busy()

    def tell(self, action: Action) -> str:
        return (wording.at_wheel if self._drives else wording.at_junction)(self.now, action)

    def say(self, path: str, value: JsonValue) -> str:
        return wording.fact(path, value)

    def controls(self, action: Action) -> JsonObject:
        """For what the driver does. A press of `w` or `s` is one mark of the speedometer."""
        match action if self._drives else None:
            case do.ChangeLane():
                return {"keys": ["a" if self.now.lane == "right" else "d"]}
            case do.Indicate(side=side):
                return {"keys": [{"left": "q", "right": "e", "off": "x"}[side]]}
            case do.SetSpeed(to=speed) if marks := (speed - (self.now.speed or 0)) // SPEEDS[0]:
                return {"keys": ["w" if marks > 0 else "s" for _ in range(abs(marks))]}
        return {}

    def camera(self) -> Camera | None:
        """A driver's camera has no poses, since no prompt fixes the distance driven."""
        return None if self._drives else super().camera()

    def camera_path(self, action: Action) -> Sequence[Pose]:
        return () if self._drives else super().camera_path(action)

    # Scripts

    def recipe_turns(self, steps: int, rng: Rng) -> Iterator[Action]:
        return (self._either(rng, do.Cross, do.Cross, do.Cross, do.Arrive, do.Leave) for _ in range(steps))

    def recipe_parking(self, steps: int, rng: Rng) -> Iterator[Action]:
        for _ in range(steps):
            blocking = [do.Leave(car=car) for car in self._cars_at(self.now, BY_THE_BAYS)]
            towards = [each for each in self.possible(do.Arrive) if getattr(each, "road", "") != "right"]
            parks, unparks = self.possible(do.Park), self.possible(do.Unpark)
            choices = blocking or (unparks if rng.random() < 0.25 else []) or parks or towards or unparks
            yield one_of(choices, rng) if choices else self.pick(rng)

    def recipe_visit(self, steps: int, rng: Rng) -> Iterator[Action]:
        return self.with_a_visit(steps, rng, self._traffic)

    def _traffic(self, steps: int, rng: Rng) -> Iterator[Action]:
        kinds = do.Cross, do.Cross, do.Park, do.Arrive, do.Leave, do.Unpark
        return (do.Switch() if step % 5 == 3 else self._either(rng, *kinds) for step in range(steps))

    def recipe_priority(self, steps: int, rng: Rng) -> Iterator[Action]:
        """The right of way changes, something else happens, and only then do cars go, with others left waiting."""
        return islice(self._rounds(rng), steps)

    def _rounds(self, rng: Rng) -> Iterator[Action]:
        while True:
            yield do.Switch()
            if self.possible(do.Arrive, do.Leave):
                yield self.pick(rng, do.Arrive, do.Leave)
            while not (self.now.held and self.possible(do.Go)):
                yield one_of(
                    self._towards_a_contest()
                    or self.possible(do.Leave)
                    or self.possible(do.Go, do.Cross)
                    or [do.Switch()],
                    rng,
                )
            yield do.Go()

    def _towards_a_contest(self) -> list[Action]:
        """Arrivals on a street where no car waits."""
        waiting = {self.now.signals[arm] for car in CARS if (arm := line_of(self.now, car))}
        arrivals = (each for each in self.possible(do.Arrive) if isinstance(each, do.Arrive))
        return [each for each in arrivals if self.now.signals[each.road] not in waiting]

    def recipe_lanes(self, steps: int, rng: Rng) -> Iterator[Action]:
        for step in range(steps):
            if step % 4 == 0:
                yield do.Indicate(side=driver_rules.other_lane(self.now))
            elif step % 4 == 2:
                yield do.ChangeLane()
            else:
                yield self._either(rng, do.Overtake, do.Overtake, do.Merge, do.Merge, do.Leave)

    def recipe_stops(self, steps: int, rng: Rng) -> Iterator[Action]:
        for step in range(steps):
            kinds = (
                [do.SetSpeed],
                [do.StopAtLight],
                [do.Indicate],
                [do.AwaitGreen],
                [do.SetSpeed],
                [do.Overtake, do.Merge, do.Leave],
            )
            yield self._either(rng, *kinds[step % len(kinds)])

    def _either(self, rng: Rng, *kinds: type[Action]) -> Action:
        """Draws the kind first, so that one with many arguments does not crowd out the rest."""
        possible = [each for kind in kinds if (each := self.possible(kind))]
        return one_of(one_of(possible, rng), rng) if possible else self.pick(rng)

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        def added(state: types.State) -> list[types.State | str]:
            places = ("ahead", driver_rules.other_lane(state)) if self._drives else PLACES
            return [placed(state, car, place) for car in self._cars_at(state, NOWHERE) for place in places]

        return self.slip(action, rng, added)

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        return self.slip(action, rng, lambda state: (placed(state, car, NOWHERE) for car in state.cars))

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        def recoloured(state: types.State) -> Iterator[types.State]:
            for new in self._cars_at(state, NOWHERE):
                for old, place in state.cars.items():
                    yield state.model_copy(update={"cars": state.cars | {old: NOWHERE, new: place}})

        return self.slip(action, rng, recoloured)

    def fault_object_doubled(self, action: Action, rng: Rng) -> bool:
        """The car drives off, and is still where it was."""
        if not isinstance(action, do.Cross | do.Park | do.Unpark):
            return False
        car, left = action.car, self.now.cars[action.car]
        return self.slip(action, rng, lambda state: [placed(state, car, " and ".join(sorted([left, state.cars[car]])))])

    def fault_wrong_signal(self, action: Action, rng: Rng) -> bool:
        """One light, sign or instrument shows something else."""

        def wrong(state: types.State) -> Iterator[types.State]:
            for arm, signal in state.signals.items():
                yield state.model_copy(update={"signals": state.signals | {arm: OTHER_SIGNAL[signal]}})
            if state.speed is not None:
                speeds = [speed for speed in (0, *SPEEDS) if abs(speed - state.speed) == SPEEDS[0]]
                for name, values in {"speed": speeds, "indicator": LAMPS, "light": ("red", "green", "none")}.items():
                    yield from (state.model_copy(update={name: value}) for value in values)

        return self.slip(action, rng, wrong)

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """The signals are right, and the cars go as they would have before the change."""
        if not isinstance(action, do.Go):
            return False
        by_old_rule = junction_rules.after(switched(self.now), action)
        return not isinstance(by_old_rule, str) and self.slip(action, rng, lambda state: [switched(by_old_rule)])

    @staticmethod
    def _cars_at(state: types.State, place: str) -> list[Car]:
        return [car for car, where in state.cars.items() if where == place]
