"""What cars may do at the junction. Each road has a stop line on the way in, and an exit lane on the way out."""

from collections.abc import Iterator

from dualexam.core import Action

from .types import (
    ARMS,
    BAYS,
    CARS,
    NOWHERE,
    Arm,
    Arrive,
    AtJunction,
    Car,
    Cross,
    Go,
    Leave,
    Park,
    State,
    Switch,
    Unpark,
)

PLACES = (*(f"{arm} {part}" for part in ("line", "exit") for arm in ARMS), *(f"bay {bay}" for bay in BAYS))
OTHER_SIGNAL = {"red": "green", "green": "red", "stop": "none", "none": "stop"}
BY_THE_BAYS = "right exit"


def opposite(arm: Arm) -> Arm:
    return ARMS[ARMS.index(arm) - 2]


def line_of(state: State, car: Car) -> Arm | None:
    return next((arm for arm in ARMS if state.cars[car] == f"{arm} line"), None)


def free_to_go(state: State) -> dict[Car, Arm]:
    return {car: arm for car in state.cars if (arm := line_of(state, car)) and car not in state.held}


def placed(state: State, car: Car, place: str) -> State | str:
    if place != NOWHERE and place in state.cars.values():
        return f"there is a car at {place!r}."
    return state.model_copy(update={"cars": state.cars | {car: place}})


def switched(state: State) -> State:
    return state.model_copy(update={"signals": {arm: OTHER_SIGNAL[signal] for arm, signal in state.signals.items()}})


def options() -> Iterator[Action]:
    yield from (Switch(), Go())
    for car in CARS:
        yield from (Leave(car=car), Unpark(car=car))
        yield from (Park(car=car, bay=bay) for bay in BAYS)
        for arm in ARMS:
            yield from (Arrive(car=car, road=arm), Cross(car=car, to=arm))


def after(state: State, action: Action) -> State | str:
    if not isinstance(action, AtJunction):
        return "only a driver can do that."
    if isinstance(action, Switch | Go):
        if not state.signals:
            return "this junction has no lights or signs."
        return switched(state) if isinstance(action, Switch) else _gone(state)
    car, place = action.car, state.cars[action.car]
    match action:
        case Arrive():
            return placed(state, car, f"{action.road} line") if place == NOWHERE else "it is here already."
        case Leave():
            return placed(state, car, NOWHERE) if place.endswith("exit") else "it is not in an exit lane."
        case Unpark():
            return placed(state, car, BY_THE_BAYS) if place.startswith("bay") else "it is not parked."
    if (arm := line_of(state, car)) is None:
        return "it is not at a stop line."
    if car in state.held:
        return "it does not have the right of way."
    if arm == (action.to if isinstance(action, Cross) else "right"):
        return "it may not turn round."
    if isinstance(action, Cross):
        return placed(state, car, f"{action.to} exit")
    return "a car blocks the bays." if BY_THE_BAYS in state.cars.values() else placed(state, car, f"bay {action.bay}")


def _gone(state: State) -> State | str:
    exits = {car: f"{opposite(arm)} exit" for car, arm in free_to_go(state).items()}
    if not exits:
        return "no waiting car has the right of way."
    if set(exits.values()) & set(state.cars.values()):
        return "an exit lane is not free."
    return state.model_copy(update={"cars": state.cars | exits})
