"""The rules for moving things and for working the door, the drawers and the lamps."""

from collections.abc import Iterator

from dualexam.core import Action

from .types import (
    BAGS,
    DRAWERS,
    ITEMS,
    LAMPS,
    OPENINGS,
    SURFACES,
    UNSEEN,
    Carry,
    Close,
    Movable,
    Open,
    Put,
    State,
    Switch,
    Wire,
)

CAPACITY = {"table": 4, "bench": 3}
"""The number of things that fit on each surface."""


def things_at(state: State, place: str) -> list[Movable]:
    """Return the things at a place."""
    return [thing for thing, where in state.places.items() if where == place]


def free_spots(state: State, surface: str) -> list[int]:
    """Return the free spots of a surface, from the left."""
    return sorted(set(range(CAPACITY[surface])) - {state.spots[thing] for thing in things_at(state, surface)})


def changed(state: State, **changes: object) -> State:
    """Return the state with these changes, and with `things` updated to match."""
    state = state.model_copy(update=changes)
    shut = {drawer for drawer in DRAWERS if state.openings[drawer] == "closed"}
    things = {thing: UNSEEN if place in shut else place for thing, place in state.places.items()}
    return state.model_copy(update={"things": things})


def placed(state: State, thing: Movable, place: str) -> State | str:
    """Return the state with a thing moved to a place, or the reason why it cannot go there."""
    if state.places[thing] == place:
        return "it is there already."
    spots = {each: spot for each, spot in state.spots.items() if each != thing}
    if place in CAPACITY:
        if not (free := free_spots(state, place)):
            return f"the {place} is full."
        spots[thing] = min(free, key=lambda spot: abs(spot - 1.2))
    return changed(state, places=state.places | {thing: place}, spots=spots)


def candidate_actions() -> Iterator[Action]:
    """Yield every action that may be possible, in a fixed order."""
    yield from (Put(item=item, place=place) for item in ITEMS for place in (*SURFACES, *BAGS, *DRAWERS))
    yield from (Carry(bag=bag, to=surface) for bag in BAGS for surface in SURFACES)
    yield from (kind(what=what) for kind in (Open, Close) for what in OPENINGS)
    yield from (kind(lamp=lamp) for kind in (Switch, Wire) for lamp in LAMPS)


def next_state(state: State, action: Action) -> State | str:
    """Return the state after an action, or the reason why the action is refused."""
    if isinstance(action, Put):
        if state.things[action.item] == UNSEEN:
            return f"you cannot see the {action.item}."
        if action.place in DRAWERS and (state.openings[action.place] == "closed" or things_at(state, action.place)):
            return f"the {action.place} must be open and empty."
        return placed(state, action.item, action.place)
    if isinstance(action, Carry):
        return placed(state, action.bag, action.to)
    if isinstance(action, Open | Close):
        position = "open" if isinstance(action, Open) else "closed"
        if state.openings[action.what] == position:
            return f"it is {position}."
        lit = {state.wired: "on" if position == "open" else "off"} if state.wired and action.what == "door" else {}
        return changed(state, openings=state.openings | {action.what: position}, lamps={**state.lamps, **lit})
    assert isinstance(action, Switch | Wire)
    is_on = state.lamps[action.lamp] == "on"
    if state.wired == action.lamp:
        return "the door switches that lamp."
    if isinstance(action, Switch):
        return changed(state, lamps=state.lamps | {action.lamp: "off" if is_on else "on"})
    agrees = is_on == (state.openings["door"] == "open")
    return changed(state, wired=action.lamp) if agrees else "the lamp must be on if the door is open, and off if not."
