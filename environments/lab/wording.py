"""The actions and facts in words, for the prompts of generators, judges and errands."""

from pydantic import JsonValue

from dualexam.core import Action

from . import rules
from .chemistry import ACETIC_PKA, INDICATORS
from .types import (
    EMPTY,
    TITRANT_MOLAR,
    Cylinder,
    Dilute,
    Pour,
    State,
    Titrate,
)


def describe_action(state: State, action: Action) -> str:
    """Return the prompt for an action that has not yet been applied."""
    titrant = describe_titrant(state)
    match action:
        case Pour():
            done = f"{action.ml} mL is poured from {action.source} into {action.into}, and {action.source} is put back"
            return f"{describe_contents(state, action.source, action.into)} Now {done}."
        case Dilute():
            return (
                f"{describe_contents(state, action.into)} Now {action.ml} mL of pure water is added to {action.into}."
            )
        case Titrate():
            done = f"the burette runs {action.ml} mL of it into {action.into}, and is moved back"
            return f"{describe_contents(state, action.into)} The titrant is {titrant}. Now {done}."
    return f"From now on the titrant is {describe_titrant(rules.switched(state))}, not {titrant}. Nothing moves."


def describe_fact(path: str, value: JsonValue) -> str:
    """Return one fact in words that a judge can check."""
    if path == "view":
        return f"the four cylinders are {'in' if value == 'here' else 'out of'} view"
    fact, name = path.split(".")
    if value in (0, EMPTY):
        return f"cylinder {name} is empty"
    return f"the liquid in cylinder {name} {f'stands at {value} mL' if fact == 'volumes' else f'is {value}'}"


def describe_contents(state: State, *names: Cylinder) -> str:
    """Describe what no frame shows: the indicator's colours, and what these cylinders hold."""
    low, high, (acid, between, base) = INDICATORS[state.indicator]
    rule = f"{acid} below pH {low}, {between} from {low} to {high}, and {base} above {high}"
    sentences = [f"The liquid in every cylinder is coloured by {state.indicator}: {rule}."]
    for name in names:
        held = state.contents[name]
        left = [f"{mmol / held.ml:.3g} M {solute} ({mmol:.3g} mmol)" for solute, mmol in held.remaining.items()]
        what = " and ".join(left) or ("a neutral solution" if held.ml else "nothing")
        sentences.append(f"Cylinder {name} holds {what}.")
    if any(state.contents[name].acetate for name in names):
        sentences.append(f"Acetic acid has a pKa of {ACETIC_PKA}.")
    return " ".join(sentences)


def describe_titrant(state: State) -> str:
    """Return the titrant with its molarity, such as `0.1 M NaOH`."""
    return f"{TITRANT_MOLAR} M {state.titrant}"
