"""The actions and facts in words, for the prompts of generators, judges and errands."""

from pydantic import JsonValue

from dualexam.core import Action

from .types import (
    BAGS,
    COLOURS,
    DRAWERS,
    ITEMS,
    SURFACES,
    UNSEEN,
    Carry,
    Close,
    Open,
    Put,
    State,
    Switch,
    Wire,
)


def describe_action(state: State, action: Action) -> str:
    """Return the prompt for an action that has not yet been applied."""

    rule = f"The {state.wired} is wired to the door: it is on exactly while the door is open. " if state.wired else ""
    match action:
        case Put(place=place) if place in BAGS:
            return f"{_named(action.item).capitalize()} is packed upright in the {place}, so that its top sticks out."
        case Put():
            return f"{_named(action.item).capitalize()} is stood {_at(action.place)}."
        case Carry():
            return f"The {action.bag} is carried to the {action.to}, with whatever is in it."
        case Open(what="door"):
            return f"{rule}The door is swung wide open, onto a dark hallway."
        case Open():
            return f"The sideboard's {action.what} is pulled all the way out. It is lined in turquoise."
        case Close():
            return (
                f"{rule}The door is shut."
                if action.what == "door"
                else f"The sideboard's {action.what} is pushed shut, which hides whatever is in it."
            )
        case Switch():
            is_on = state.lamps[action.lamp] == "on"
            return f"The {action.lamp} is switched {'off' if is_on else 'on, and its shade glows'}."
    assert isinstance(action, Wire)
    return f"From now on the door switches the {action.lamp}, and no other lamp. Nothing changes yet."


def describe_fact(path: str, value: JsonValue) -> str:
    """Return one fact in words that a judge can check."""
    group, _, name = path.partition(".")
    if group == "view":
        return f"the table and the bench are {'in' if value == 'here' else 'out of'} view"
    return f"{_named(name)} is {_at(str(value)) if group == 'things' and value != UNSEEN else value}"


def _named(name: str) -> str:
    return next((f"the {COLOURS[item]} {item}" for item in ITEMS if item == name), f"the {name}")


def _at(place: str) -> str:
    if place in SURFACES:
        return f"on the {place}"
    return f"in the open {place}" if place in DRAWERS else f"in the {place}"
