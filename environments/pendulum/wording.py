"""The actions and facts in words, for the prompts of generators, judges and errands."""

from pydantic import JsonValue

from dualexam.core import Action

from .rules import hanging_bob
from .types import DEGREES, GRAVITIES, KILOGRAMS, METRES, RACK, Hang, SetGravity, SetLength, State


def describe_action(state: State, action: Action) -> str:
    """Return the prompt for an action that has not yet been applied."""
    hung = hanging_bob(state)
    match action:
        case SetGravity():
            return f"Gravity is set to {action.planet}'s: its lamp alone lights up green. The ball hangs still."
        case SetLength():
            mark = action.length.upper()
            return f"The string is wound to {METRES[action.length]} m. The ball hangs still at the {mark} mark."
        case Hang():
            return f"The {action.bob} ball is hung on the string, at rest, and the {hung} one is put in the rack."
    return (
        f"The {KILOGRAMS[hung]} kg ball is let go from {DEGREES} degrees to the left, on {METRES[state.length]} m "
        f"of string, under {state.gravity}'s gravity of {GRAVITIES[state.gravity]} m/s². "
        "It swings freely, in real time, to the end of the shot."
    )


def describe_fact(path: str, value: JsonValue) -> str:
    """Return one fact in words that a judge can check."""
    group, _, name = path.partition(".")
    place = "lies in the rack" if value == RACK else f"hangs as low as the {str(value).upper()} mark"
    return {
        "view": f"the pendulum is {'in' if value == 'here' else 'out of'} view",
        "bobs": f"the {name} ball {place}",
        "lamps": f"the lamp of {name} is {value}",
        "period": "the ball swings from side to side",
    }[group]
