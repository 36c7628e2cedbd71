"""The actions and facts in words, for the prompts of generators, judges and errands."""

from pydantic import JsonValue

from dualexam.core import Action

from . import rules
from .rules import CAPACITY, held_by
from .types import NOWHERE, HandOver, Move, Nest, PickUp, PutDown, State


def describe_action(state: State, action: Action) -> str:
    """Return the prompt for an action that has not yet been applied."""

    if not isinstance(action, Move | PickUp | PutDown | Nest | HandOver):
        roles = f"from now on the {state.waiting} arm works and the {state.working} arm waits"
        return f"The arms exchange roles: {roles}. Nothing moves."
    roles = ""
    if action.arm == "working":
        roles = f"The {state.working} arm is the working arm, and the other one waits. "
    arm, held = f"{roles}The {action.arm} arm", held_by(state, rules.side_of(state, action.arm))
    cup = f"the {held} cup" if held else "its cup"
    match action:
        case Move():
            return f"{arm} moves the {action.cup} cup to the {action.to}, and draws back."
        case PickUp():
            return f"{arm} picks up the {action.cup} cup, and holds it well above its own side of the bench."
        case PutDown():
            return f"{arm} puts {cup} down on the {action.on}, and draws back."
        case Nest():
            return f"{arm} stacks {cup} inside the {action.into} cup, so that its top sticks out, and draws back."
    return f"{arm} hands {cup} to the other arm, which then holds it well above its own side of the bench."


def describe_fact(path: str, value: JsonValue) -> str:
    """Return one fact in words that a judge can check."""
    if path == "view":
        return f"the two arms and their cups are {'in' if value == 'here' else 'out of'} view"
    cup, place = path.removeprefix("cups."), str(value)
    held = f"held up by the {place.removesuffix(' gripper')} arm" if place.endswith("gripper") else place
    return (
        f"there is no {cup} cup"
        if place == NOWHERE
        else f"the {cup} cup is {f'on the {place}' if place in CAPACITY else held}"
    )
