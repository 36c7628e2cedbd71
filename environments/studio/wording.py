"""The actions and facts in words, for the prompts of generators, judges and errands."""

from pydantic import JsonValue

from dualexam.core import Action

from . import rules
from .rules import FigureAction, held_by
from .types import (
    TABLE,
    Look,
    LowerHand,
    MakeHost,
    RaiseHand,
    Sit,
    State,
    Take,
)

_PROPS = {"ball": "the purple ball", "book": "the turquoise book"}
_GAZES = {
    "left": "toward the left of the picture",
    "right": "toward the right of the picture",
    "ahead": "at the camera",
}


def describe_action(state: State, action: Action) -> str:
    """Return the prompt for an action that has not yet been applied."""
    if isinstance(action, MakeHost):
        return f"From now on the person in {action.person} is the host. Nobody moves."
    assert isinstance(action, FigureAction)
    who = f"The person in {action.who}"
    if action.who == "host":
        who = f"The person in {state.host} is the host, and only the host may have a hand up. The host"
    match action:
        case Look():
            return f"{who} turns their head to look {_GAZES[action.toward]}, so that the cap's peak points that way."
        case RaiseHand():
            return f"{who} raises their free hand high above their head, and keeps it there."
        case LowerHand():
            return f"{who} lowers their raised hand."
        case Sit():
            return f"{who} moves to the {action.chair} chair from the left, and sits there just as they sat before."
        case Take():
            return f"{who} takes {_PROPS[action.prop]}, and holds it in front of their chest."
    prop = held_by(state, rules.person_of(state, action.who))
    return f"{who} puts {_PROPS[prop] if prop else 'what they hold'} on the table."


def describe_fact(path: str, value: JsonValue) -> str:
    """Return one fact in words that a judge can check."""
    group, _, name = path.partition(".")
    if group == "props":
        return f"{_PROPS[name]} is {'on the table' if value == TABLE else f'held by the person in {value}'}"
    return {
        "view": f"the people on their chairs are {'in' if value == 'here' else 'out of'} view",
        "seats": f"the person in {name} sits on the {value} chair from the left",
        "gazes": f"the person in {name} looks {_GAZES.get(str(value))}",
        "hands": f"the person in {name} has {'a' if value == 'up' else 'no'} hand raised",
    }[group]
