"""The actions and facts in words, for the prompts of generators, judges and errands."""

from pydantic import JsonValue

from dualexam.core import Action
from dualexam.core.reveal import Contents, Task, number_word

from .types import THINGS, Add, Hide, Initial, Open, Remove, State, Swap

_OPENS = {
    "box": "swings the lid of {} wide open",
    "tin": "takes the lid off {} and lays it behind",
    "drawer": "pulls {} all the way out",
    "cup": "lifts {} off its coaster and stands it behind",
}
_CLOSES = {
    "box": "shuts {} box",
    "tin": "puts the lid on {} tin",
    "drawer": "pushes {} drawer shut",
    "cup": "covers {} coaster with its cup",
}


def describe_action(initial: Initial, state: State, action: Action) -> str:
    """Return the prompt for an action that has not yet been applied."""
    container = initial.container
    each = "each" if len(initial.places) > 1 else "the"
    match action:
        case Hide():
            into = "on the coaster of" if container == "cup" else "into"
            laid, closes = state.laid_out.items(), _CLOSES[container].format(each)
            if not any(sum(things.values()) for _, things in laid):
                return f"A hand puts nothing away. It {closes} while that is still empty, and leaves."
            puts = ", ".join(f"{_in_words(things)} {into} {_named(initial, place)}" for place, things in laid)
            return f"A hand puts {puts}. Then it {closes}, and leaves."
        case Swap():
            swaps = ". Then ".join(f"the {one} and the {other} {container} swap" for one, other in action.pairs)
            return f"Pushed by a hand, {swaps}. Each slides with all that it holds, and is never opened or lifted."
        case Add():
            does = f"slips another of the same things into {_named(initial, action.place)}"
        case Remove():
            does = f"slips a thing out of {_named(initial, action.place)} and takes it away"
        case Open():
            opens = _OPENS[container].format(_named(initial, action.place))
            return f"A hand {opens}, and leaves. The shot ends on a clear view of what is there."
        case _:
            return f"A hand wipes the front of the table with a cloth, and leaves {each} {container} shut."
    return f"From behind, a closed fist {does}. No contents can be seen at any time, and it looks shut throughout."


def describe_fact(initial: Initial, path: str, value: JsonValue) -> str:
    """Return one fact in words that a judge can check."""
    group, name, *rest = path.split(".")
    if group == "in_sight":
        return f"{'a lining' if name == 'lining' else f'a {THINGS[name]} {name}'} is {value}"
    if rest[0] == "things":
        return f"{_named(initial, name)} shows {value} of the {THINGS[rest[1]]} {rest[1]}s"
    return f"the {rest[0]} of {_named(initial, name)} is {value}"


def reveal_task(initial: Initial, asked: str, answers: list[Contents]) -> Task:
    """Return the reveal in words: what is opened, the true answer (the first one) and the wrong answers."""
    named, (target, *others) = _named(initial, asked), map(_in_words, answers)
    return Task(operation=_OPENS[initial.container].format(named), object=named, target=target, others=others)


def _named(initial: Initial, place: str) -> str:
    container = initial.container
    return f"the {place} {container}" if len(initial.places) > 1 else f"the {container}"


def _in_words(contents: Contents) -> str:
    ((thing, count),) = contents.items()
    noun = f"{thing}s" if count > 1 else thing
    return f"{number_word(count)} {THINGS[thing]} {noun}" if count else "nothing"
