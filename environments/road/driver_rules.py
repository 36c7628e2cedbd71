"""The rules for driving on a road of two lanes. Other cars keep pace, and their places are relative to the driver."""

from collections.abc import Iterator

from dualexam.core import Action

from .junction_rules import placed
from .types import (
    CARS_AHEAD,
    INDICATOR_SIDES,
    NOWHERE,
    SPEEDS,
    AtWheel,
    AwaitGreen,
    ChangeLane,
    Indicate,
    Lane,
    Leave,
    Merge,
    Overtake,
    SetSpeed,
    State,
    StopAtLight,
)

_STEP_SECONDS = 4


def other_lane(state: State) -> Lane:
    """Return the lane that the driver is not in. That is also the name of the place of a car in that lane."""
    return "left" if state.lane == "right" else "right"


def candidate_actions() -> Iterator[Action]:
    """Yield every action that may be possible, in a fixed order."""
    yield from (ChangeLane(), StopAtLight(), AwaitGreen())
    yield from (Indicate(side=side) for side in INDICATOR_SIDES)
    yield from (SetSpeed(to=speed) for speed in SPEEDS)
    for car in CARS_AHEAD:
        yield from (Overtake(car=car), Merge(car=car), Leave(car=car))


def next_state(state: State, action: Action) -> State | str:
    """Return the state after an action, or the reason why the action is refused."""
    changed = _changed(state, action)
    return changed if isinstance(changed, str) else driven(state, changed)


def driven(before: State, state: State) -> State:
    """Return `state` with the distance of one step added, at the mean of the speeds before and after it."""
    mean = ((before.speed or 0) + (state.speed or 0)) / 2
    return state.model_copy(update={"metres": before.metres + mean / 3.6 * _STEP_SECONDS})


def _changed(state: State, action: Action) -> State | str:
    if not isinstance(action, AtWheel):
        return "that can be done only at the junction."
    match action:
        case Indicate():
            return state.model_copy(update={"indicator": action.side})
        case AwaitGreen():
            return state.model_copy(update={"light": "green"}) if state.light == "red" else "there is no red light."
        case SetSpeed():
            moving = state.model_copy(update={"speed": action.to, "light": "none"})
            return "the light is red." if state.light == "red" else moving
    if not state.speed:
        return "the traffic is standing."
    if isinstance(action, StopAtLight):
        return state.model_copy(update={"speed": 0, "light": "red"})
    other = other_lane(state)
    if isinstance(action, ChangeLane):
        if state.indicator != other:
            return f"indicate {other} first."
        cars = {car: {"ahead": state.lane, other: "ahead"}.get(place, place) for car, place in state.cars.items()}
        return state.model_copy(update={"lane": other, "indicator": "off", "cars": cars})
    if (place := state.cars.get(action.car)) is None:
        return f"there is no {action.car} car on this road."
    if isinstance(action, Overtake):
        return placed(state, action.car, other) if place == NOWHERE else "it is ahead already."
    if place == NOWHERE:
        return "it is not in sight."
    return placed(state, action.car, NOWHERE if isinstance(action, Leave) else other if place == "ahead" else "ahead")
