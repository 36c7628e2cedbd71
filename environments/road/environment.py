"""The road as an environment, with its two views, its scripts and its faults."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import get_args

from numpy.random import Generator as Rng
from pydantic import JsonValue

from dualexam.core import Action, Camera, Pose
from dualexam.core.base import JsonObject
from dualexam.core.probes import Box, Probe

from .._shared.scenes import (
    Differences,
    LookAway,
    LookBack,
    ObjectTraits,
    SceneLayout,
    Staged,
    Transition,
    Wait,
    one_of,
)
from . import driver_rendering, driver_rules, junction_rendering, junction_rules, types, wording
from .junction_rules import BY_THE_BAYS, OTHER_SIGNAL, PLACES, placed, stop_line_of, switched
from .types import BAYS, CARS, CARS_AHEAD, INDICATOR_SIDES, NOWHERE, ROADS, SPEEDS, Car, State

_AT_JUNCTION, _AT_WHEEL = tuple(junction_rules.candidate_actions()), tuple(driver_rules.candidate_actions())
_SIGNALS = {"none": (), "lights": ("red", "green"), "signs": ("stop", "none")}


class Road(Staged[State]):
    """You direct traffic that keeps to the right. Over the junction, its roads are named left, top, right and bottom,
    as in the picture. In the driver's seat, you are on a one-way street of two lanes."""

    version = 1
    Initial, State, Seen = types.Initial, types.State, types.Seen
    action_sets = {"default": (*get_args(types.AtJunction | types.AtWheel), LookAway, LookBack, Wait)}
    scene = Path(__file__).with_name("scene.xml")
    away_description = "the houses at the side"
    object_traits = ObjectTraits(
        jointed=["speed", "gantry", "* light", "* post"],
        instant=["* arrow", "* sign", "* light", "* post", "gantry"],
        background=["street"],
        names={"speed": "speed bar"},
    )
    actor_field = "car"
    camera_distance = 36.0
    initial: types.Initial

    @property
    def _is_driver(self) -> bool:
        """True in the driver's seat, and False above the junction."""
        return self.initial.camera == "driver"

    def begin(self) -> None:
        rendering = driver_rendering if self._is_driver else junction_rendering
        self.here, self.away = rendering.HERE, rendering.AWAY
        if self._is_driver:
            self.scene, self.camera_distance = Path(__file__).with_name("cockpit.xml"), 0.8
        super().begin()

    def generate_state(self, rng: Rng) -> types.State:
        if self._is_driver:
            cars = dict.fromkeys(CARS_AHEAD, NOWHERE) | {one_of(CARS_AHEAD, rng): "ahead"}
            lane, speed = one_of(get_args(types.Lane), rng), one_of(SPEEDS, rng)
            return types.State(cars=cars, lane=lane, light="none", indicator="off", speed=speed)
        lines = [f"{one_of(ROADS[street::2], rng)} line" for street in (0, 1)]
        bay = f"bay {one_of(BAYS, rng)}" if self.initial.control == "none" else NOWHERE
        spare = [f"{arm} line" for arm in ROADS if f"{arm} line" not in lines]
        places = map(str, rng.permutation([*lines, one_of(spare, rng), bay]))
        signals = 2 * rng.permutation(_SIGNALS[self.initial.control]).tolist()
        return types.State(cars=dict(zip(CARS, places, strict=True)), signals=dict(zip(ROADS, signals, strict=False)))

    def next_state(self, state: types.State, action: Action) -> types.State | str:
        return (driver_rules if self._is_driver else junction_rules).next_state(state, action)  # type: ignore[no-any-return]

    def idle_step(self, state: types.State) -> types.State:
        return driver_rules.driven(state, state)

    def candidate_actions(self, state: types.State) -> Iterable[Action]:
        return _AT_WHEEL if self._is_driver else _AT_JUNCTION

    def min_steps(self, state: types.State, differences: Differences) -> int:
        """Return a lower bound, allowing that two cars may go at once and a driver's action may change every fact."""
        cars = sum(path.startswith("cars.") for path in differences)
        signals = any(path.startswith("signals.") for path in differences)
        return 1 if self._is_driver else signals + ((cars + 1) // 2 if "go" in self.initial.means else cars)

    def premise(self) -> str:
        return "" if self._is_driver else super().premise()

    def pose_scene(self, layout: SceneLayout, transition: Transition[types.State]) -> None:
        (driver_rendering.pose_scene if self._is_driver else junction_rendering.pose_scene)(layout, transition)

    def probes(self) -> Sequence[Probe]:
        return (
            driver_rendering.make_probes() if self._is_driver else junction_rendering.make_probes(self.initial.control)
        )

    def moving_regions(self) -> Sequence[Box]:
        return (driver_rendering.WINDSCREEN,) if self._is_driver else ()

    def free_regions(self) -> Sequence[Box]:
        return self.moving_regions()

    def describe_action(self, action: Action) -> str:
        return (wording.at_wheel if self._is_driver else wording.at_junction)(self.current, action)

    def say(self, path: str, value: JsonValue) -> str:
        return wording.describe_fact(path, value)

    def controls(self, action: Action) -> JsonObject:
        """Return the keys for the driver's own actions. One press of `w` or `s` is one mark of the speedometer."""
        match action if self._is_driver else None:
            case types.ChangeLane():
                return {"keys": ["a" if self.current.lane == "right" else "d"]}
            case types.Indicate(side=side):
                return {"keys": [{"left": "q", "right": "e", "off": "x"}[side]]}
            case types.SetSpeed(to=speed) if marks := (speed - (self.current.speed or 0)) // SPEEDS[0]:
                return {"keys": ["w" if marks > 0 else "s" for _ in range(abs(marks))]}
        return {}

    def camera(self) -> Camera | None:
        """Return no camera for the driver, since no prompt fixes the distance that is driven."""
        return None if self._is_driver else super().camera()

    def camera_path(self, action: Action) -> Sequence[Pose]:
        return () if self._is_driver else super().camera_path(action)

    # Scripts

    def recipe_turns(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Have cars arrive, cross the junction and leave."""
        return (
            self._pick_kind_first(rng, types.Cross, types.Cross, types.Cross, types.Arrive, types.Leave)
            for _ in range(steps)
        )

    def recipe_parking(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Have cars park and back out, and clear the lane by the bays when it is blocked."""
        for _ in range(steps):
            blocking = [types.Leave(car=car) for car in self._cars_at(self.current, BY_THE_BAYS)]
            towards = [each for each in self.possible_actions(types.Arrive) if getattr(each, "road", "") != "right"]
            parks, unparks = self.possible_actions(types.Park), self.possible_actions(types.Unpark)
            choices = blocking or (unparks if rng.random() < 0.25 else []) or parks or towards or unparks
            yield one_of(choices, rng) if choices else self.pick_action(rng)

    def recipe_visit(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Run mixed traffic at the junction, with a look away in the second half."""
        return self.with_look_away(steps, rng, self._traffic)

    def _traffic(self, steps: int, rng: Rng) -> Iterator[Action]:
        kinds = types.Cross, types.Cross, types.Park, types.Arrive, types.Leave, types.Unpark
        return (types.Switch() if step % 5 == 3 else self._pick_kind_first(rng, *kinds) for step in range(steps))

    def recipe_priority(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Change the right of way, do something else, and only then let some cars go while others must wait."""
        return islice(self._rounds(rng), steps)

    def _rounds(self, rng: Rng) -> Iterator[Action]:
        while True:
            yield types.Switch()
            if self.possible_actions(types.Arrive, types.Leave):
                yield self.pick_action(rng, types.Arrive, types.Leave)
            while not (self.current.held and self.possible_actions(types.Go)):
                yield one_of(
                    self._competing_arrivals()
                    or self.possible_actions(types.Leave)
                    or self.possible_actions(types.Go, types.Cross)
                    or [types.Switch()],
                    rng,
                )
            yield types.Go()

    def _competing_arrivals(self) -> list[Action]:
        """Return the possible arrivals on a street where no car is waiting."""
        waiting = {self.current.signals[arm] for car in CARS if (arm := stop_line_of(self.current, car))}
        arrivals = (each for each in self.possible_actions(types.Arrive) if isinstance(each, types.Arrive))
        return [each for each in arrivals if self.current.signals[each.road] not in waiting]

    def recipe_lanes(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Indicate and change lanes, while other cars overtake, merge and leave."""
        for step in range(steps):
            if step % 4 == 0:
                yield types.Indicate(side=driver_rules.other_lane(self.current))
            elif step % 4 == 2:
                yield types.ChangeLane()
            else:
                yield self._pick_kind_first(rng, types.Overtake, types.Overtake, types.Merge, types.Merge, types.Leave)

    def recipe_stops(self, steps: int, rng: Rng) -> Iterator[Action]:
        """Change speed, stop at red lights and drive on at green ones."""
        for step in range(steps):
            kinds = (
                [types.SetSpeed],
                [types.StopAtLight],
                [types.Indicate],
                [types.AwaitGreen],
                [types.SetSpeed],
                [types.Overtake, types.Merge, types.Leave],
            )
            yield self._pick_kind_first(rng, *kinds[step % len(kinds)])

    def _pick_kind_first(self, rng: Rng, *kinds: type[Action]) -> Action:
        """Choose a possible action. The kind is chosen first, so that a kind with many arguments is no more likely."""
        possible = [each for kind in kinds if (each := self.possible_actions(kind))]
        return one_of(one_of(possible, rng), rng) if possible else self.pick_action(rng)

    # Faults

    def fault_object_added(self, action: Action, rng: Rng) -> bool:
        """Show a car that should not be in view."""

        def added(state: types.State) -> list[types.State | str]:
            places = ("ahead", driver_rules.other_lane(state)) if self._is_driver else PLACES
            return [placed(state, car, place) for car in self._cars_at(state, NOWHERE) for place in places]

        return self.apply_wrongly(action, rng, added)

    def fault_object_lost(self, action: Action, rng: Rng) -> bool:
        """Leave out a car."""
        return self.apply_wrongly(action, rng, lambda state: (placed(state, car, NOWHERE) for car in state.cars))

    def fault_object_recoloured(self, action: Action, rng: Rng) -> bool:
        """Show a car in another colour."""

        def recoloured(state: types.State) -> Iterator[types.State]:
            for new in self._cars_at(state, NOWHERE):
                for old, place in state.cars.items():
                    yield state.model_copy(update={"cars": state.cars | {old: NOWHERE, new: place}})

        return self.apply_wrongly(action, rng, recoloured)

    def fault_object_doubled(self, action: Action, rng: Rng) -> bool:
        """Show the car that drove both at its new place and at its old one."""
        if not isinstance(action, types.Cross | types.Park | types.Unpark):
            return False
        car, left = action.car, self.current.cars[action.car]
        return self.apply_wrongly(
            action, rng, lambda state: [placed(state, car, " and ".join(sorted([left, state.cars[car]])))]
        )

    def fault_wrong_signal(self, action: Action, rng: Rng) -> bool:
        """Show one light, sign or instrument in a wrong state."""

        def wrong(state: types.State) -> Iterator[types.State]:
            for arm, signal in state.signals.items():
                yield state.model_copy(update={"signals": state.signals | {arm: OTHER_SIGNAL[signal]}})
            if state.speed is not None:
                speeds = [speed for speed in (0, *SPEEDS) if abs(speed - state.speed) == SPEEDS[0]]
                for name, values in {
                    "speed": speeds,
                    "indicator": INDICATOR_SIDES,
                    "light": ("red", "green", "none"),
                }.items():
                    yield from (state.model_copy(update={name: value}) for value in values)

        return self.apply_wrongly(action, rng, wrong)

    def fault_old_rule_kept(self, action: Action, rng: Rng) -> bool:
        """Show the signals correctly, but let the cars go as they would have before the change."""
        if not isinstance(action, types.Go):
            return False
        by_old_rule = junction_rules.next_state(switched(self.current), action)
        return not isinstance(by_old_rule, str) and self.apply_wrongly(
            action, rng, lambda state: [switched(by_old_rule)]
        )

    @staticmethod
    def _cars_at(state: types.State, place: str) -> list[Car]:
        return [car for car, where in state.cars.items() if where == place]
