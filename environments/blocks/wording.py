"""The actions and facts in words, for the prompts of generators, judges and errands."""

from pydantic import JsonValue

from dualexam.core import Action

from .rules import toggled
from .types import EMPTY, Place, Remove, Select, State

_RULES = {
    "on": "a block that is placed falls straight down, until it lands on the ground or on another block",
    "off": "a block that is placed stays in its cell, even in mid-air",
}


def describe_action(state: State, action: Action) -> str:
    """Return the prompt for an action that has not yet been applied."""
    match action:
        case Select():
            return f"The player presses {action.slot}: that slot is highlighted, and the hand holds its block."
        case Place():
            rule = f"Gravity is {state.gravity}: {_RULES[state.gravity]}."
            return f"The player aims at {action.cell}, and places a block of the selected colour. {rule}"
        case Remove():
            return f"The player aims at {action.cell}, and breaks the block there. No other block moves."
    gravity = toggled(state).gravity
    switch = f"the gravity switch's red mark goes to {gravity.upper()}"
    return f"The player presses G, and {switch}. From now on {_RULES[gravity]}. No block moves."


def describe_fact(path: str, value: JsonValue) -> str:
    """Return one fact in words that a judge can check."""
    cell = f"cell {path.removeprefix('cells.')} {'is empty' if value == EMPTY else f'has a {value} block'}"
    return {
        "view": f"the lettered wall is {'in' if value == 'here' else 'out of'} view",
        "slot": f"the hotbar's {value} slot is highlighted",
        "hand": f"the hand holds a {value} block",
        "gravity": f"the gravity switch is at {value}",
    }.get(path, cell)
