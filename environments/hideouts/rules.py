"""What each action does to the hideouts."""

from dualexam.core import Action
from dualexam.core.reveal import Contents, Hideout

from .types import PLACES, Add, Hide, HideoutPlace, Open, Remove, State, Swap

MAX_THINGS = 4
"""The largest number of things that fit in a container."""


def next_state(state: State, action: Action) -> State | str:
    """Return the state after an action, or the reason why the action is refused."""
    contents = state.contents
    named = [place for pair in action.pairs for place in pair] if isinstance(action, Swap) else []
    if absent := [place for place in [*named, getattr(action, "place", state.asked)] if place not in contents]:
        return f"nothing stands at the {absent[0]}."
    if isinstance(action, Hide) != bool(state.laid_out):
        return "hide the things first." if state.laid_out else "there is nothing to hide."
    match action:
        case Hide():
            return changed(state, contents=state.laid_out, laid_out={}, opened=())
        case Open():
            return changed(state, opened=tuple(sorted({*state.opened, action.place})))
        case _ if state.opened:
            return "something is open."
        case Swap():
            return changed(state, contents=swapped(contents, list(action.pairs)))
        case Add() | Remove():
            ((thing, count),) = contents[action.place].items()
            if not 0 <= (count := count + count_change(action)) <= MAX_THINGS:
                return "it is full." if count > 0 else "it is empty."
            return changed(state, contents=contents | {action.place: {thing: count}})
    return state


def changed(state: State, **changes: object) -> State:
    """Return the state with these changes, and with the visible facts updated to match."""
    state = state.model_copy(update=changes)
    things = [thing for thing in state.in_sight if thing != "lining"]
    shown = {place: state.contents[place] for place in state.opened if not state.draped}
    hideouts = {
        place: Hideout(
            cover="open" if place in state.opened else "closed",
            lining="seen" if place in shown else "unseen",
            floor="bare" if place in shown and not any(shown[place].values()) else "covered",
            things={thing: shown.get(place, {}).get(thing, 0) for thing in things},
        )
        for place in state.contents
    }
    lying = [*shown.values(), *state.laid_out.values()]
    seen = {thing: any(each.get(thing) for each in lying) for thing in things} | {"lining": bool(shown)}
    in_sight = {name: "seen" if is_seen else "unseen" for name, is_seen in seen.items()}
    return state.model_copy(update={"hideouts": hideouts, "in_sight": in_sight})


def count_change(action: Action) -> int:
    """Return by how much an action changes the number of things in a container."""
    if isinstance(action, Add):
        return 1
    return -1 if isinstance(action, Remove) else 0


def swapped(contents: dict[str, Contents], pairs: list[tuple[HideoutPlace, HideoutPlace]]) -> dict[str, Contents]:
    """Return the contents after each pair of containers has changed places, in order."""
    for one, other in pairs:
        contents = contents | {one: contents[other], other: contents[one]}
    return {place: contents[place] for place in PLACES if place in contents}
