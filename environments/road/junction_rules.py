"""What cars may do at the junction. Each road has a stop line on the way in, and an exit lane on the way out."""

from collections.abc import Iterator

from dualexam.core import Action

from .types import (
    BAYS,
    CARS,
    NOWHERE,
    ROADS,
    Arrive,
    AtJunction,
    Car,
    Cross,
    Go,
    Leave,
    Park,
    RoadName,
    State,
    Switch,
    Unpark,
)

PLACES = (*(f"{arm} {part}" for part in ("line", "exit") for arm in ROADS), *(f"bay {bay}" for bay in BAYS))
OTHER_SIGNAL = {"red": "green", "green": "red", "stop": "none", "none": "stop"}
BY_THE_BAYS = "right exit"
"""The exit lane that runs past the parking bays."""


def opposite(arm: RoadName) -> RoadName:
    """Return the road on the other side of the junction."""
    return ROADS[ROADS.index(arm) - 2]


def stop_line_of(state: State, car: Car) -> RoadName | None:
    """Return the road at whose stop line a car waits, or None."""
    return next((arm for arm in ROADS if state.cars[car] == f"{arm} line"), None)


def free_to_go(state: State) -> dict[Car, RoadName]:
    """Return the waiting cars that have the right of way, each with its road."""
    return {car: arm for car in state.cars if (arm := stop_line_of(state, car)) and car not in state.held}


def placed(state: State, car: Car, place: str) -> State | str:
    """Return the state with a car at a place, or the reason why it cannot be there."""
    if place != NOWHERE and place in state.cars.values():
        return f"there is a car at {place!r}."
    return state.model_copy(update={"cars": state.cars | {car: place}})


def switched(state: State) -> State:
    """Return the state with the right of way given to the other street."""
    return state.model_copy(update={"signals": {arm: OTHER_SIGNAL[signal] for arm, signal in state.signals.items()}})


def candidate_actions() -> Iterator[Action]:
    """Yield every action that may be possible, in a fixed order."""
    yield from (Switch(), Go())
    for car in CARS:
        yield from (Leave(car=car), Unpark(car=car))
        yield from (Park(car=car, bay=bay) for bay in BAYS)
        for arm in ROADS:
            yield from (Arrive(car=car, road=arm), Cross(car=car, to=arm))


def next_state(state: State, action: Action) -> State | str:
    """Return the state after an action, or the reason why the action is refused."""
    if not isinstance(action, AtJunction):
        return "only a driver can do that."
    if isinstance(action, Switch | Go):
        if not state.signals:
            return "this junction has no lights or signs."
        return switched(state) if isinstance(action, Switch) else _after_go(state)
    car, place = action.car, state.cars[action.car]
    match action:
        case Arrive():
            return placed(state, car, f"{action.road} line") if place == NOWHERE else "it is here already."
        case Leave():
            return placed(state, car, NOWHERE) if place.endswith("exit") else "it is not in an exit lane."
        case Unpark():
            return placed(state, car, BY_THE_BAYS) if place.startswith("bay") else "it is not parked."
    if (arm := stop_line_of(state, car)) is None:
        return "it is not at a stop line."
    if car in state.held:
        return "it does not have the right of way."
    if arm == (action.to if isinstance(action, Cross) else "right"):
        return "it may not turn round."
    if isinstance(action, Cross):
        return placed(state, car, f"{action.to} exit")
    return "a car blocks the bays." if BY_THE_BAYS in state.cars.values() else placed(state, car, f"bay {action.bay}")


def _after_go(state: State) -> State | str:
    """Return the state after every car with the right of way has driven across, or the reason why they cannot."""
    exits = {car: f"{opposite(arm)} exit" for car, arm in free_to_go(state).items()}
    if not exits:
        return "no waiting car has the right of way."
    if set(exits.values()) & set(state.cars.values()):
        return "an exit lane is not free."
    return state.model_copy(update={"cars": state.cars | exits})
