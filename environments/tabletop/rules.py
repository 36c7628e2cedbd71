"""What the arms can do with the cups."""

from collections.abc import Iterator

from dualexam.core import Action

from .types import CUPS, NOWHERE, SIDES, SURFACES, Arm, Cup, HandOver, Move, Nest, PickUp, PutDown, Side, State

CAPACITY = {"left tray": 3, "mat": 2, "right tray": 3}
"""The number of cups that fit on each surface."""
ARMS: tuple[Arm, ...] = (*SIDES, "working")


def other(side: Side) -> Side:
    """Return the opposite side."""
    return "left" if side == "right" else "right"


def side_of(state: State, arm: Arm) -> Side:
    """Return the side of the arm that an action names, which may be the working arm."""
    return state.working if arm == "working" else arm


def cups_at(state: State, place: str) -> list[Cup]:
    """Return the cups at a place."""
    return [cup for cup, where in state.cups.items() if where == place]


def held_by(state: State, side: Side) -> Cup | None:
    """Return the cup that an arm holds, or None."""
    return next(iter(cups_at(state, f"{side} gripper")), None)


def holder_of(state: State, cup: Cup) -> Cup | None:
    """Return the cup in which this one stands, or None."""
    return next((outer for outer in CUPS if state.cups[cup] == f"in the {outer} cup"), None)


def placed(state: State, cup: Cup, place: str) -> State | str:
    """Return the state with a cup at a place, or the reason why it cannot go there.

    On a surface, the cup takes the free spot that is furthest from the other cups.
    """
    spots = {each: spot for each, spot in state.spots.items() if each != cup}
    if place in CAPACITY:
        taken = [spots[each] for each in cups_at(state, place) if each != cup]
        if len(taken) == CAPACITY[place]:
            return f"the {place} is full."
        spots[cup] = max(
            range(CAPACITY[place]), key=lambda spot: min((abs(spot - each) for each in taken), default=spot == 1)
        )
    return state.model_copy(update={"cups": state.cups | {cup: place}, "spots": spots})


def candidate_actions() -> Iterator[Action]:
    """Yield every action that may be possible, in a fixed order."""
    for arm in ARMS:
        yield HandOver(arm=arm)
        yield from (PutDown(arm=arm, on=surface) for surface in SURFACES)
        for cup in CUPS:
            yield from (PickUp(arm=arm, cup=cup), Nest(arm=arm, into=cup))
            yield from (Move(arm=arm, cup=cup, to=surface) for surface in SURFACES)


def next_state(state: State, action: Action) -> State | str:
    """Return the state after an action, or the reason why the action is refused."""
    if not isinstance(action, Move | PickUp | PutDown | Nest | HandOver):
        return state.model_copy(update={"working": state.waiting, "waiting": state.working})
    side = side_of(state, action.arm)
    if isinstance(action, Move | PickUp):
        lifted = _lifted(state, side, action.cup)
        if isinstance(action, PickUp) or isinstance(lifted, str):
            return lifted
        is_there = state.cups[action.cup] == action.to
        return (
            f"it is on the {action.to}."
            if is_there
            else _out_of_reach(side, action.to) or placed(lifted, action.cup, action.to)
        )
    if (cup := held_by(state, side)) is None:
        return f"the {side} arm holds nothing."
    if isinstance(action, PutDown):
        return _out_of_reach(side, action.on) or placed(state, cup, action.on)
    if isinstance(action, HandOver):
        return (
            "the other arm holds a cup."
            if held_by(state, other(side))
            else placed(state, cup, f"{other(side)} gripper")
        )
    if (
        state.cups[action.into] not in CAPACITY
        or cups_at(state, f"in the {action.into} cup")
        or cups_at(state, f"in the {cup} cup")
    ):
        return "both cups must be empty, and the outer one must stand on the bench."
    return _out_of_reach(side, state.cups[action.into]) or placed(state, cup, f"in the {action.into} cup")


def _lifted(state: State, side: Side, cup: Cup) -> State | str:
    place = state.cups[holder_of(state, cup) or cup]
    if held_by(state, side):
        return f"the {side} arm holds a cup."
    if place not in CAPACITY:
        return f"there is no {cup} cup." if place == NOWHERE else "the other arm has it."
    return _out_of_reach(side, place) or placed(state, cup, f"{side} gripper")


def _out_of_reach(side: Side, surface: str) -> str | None:
    return f"the {side} arm cannot reach the {surface}." if surface == f"{other(side)} tray" else None
