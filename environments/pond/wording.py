"""The actions and facts in words, for the prompts of generators, judges and errands."""

from pydantic import JsonValue

from dualexam.core import Action

from .types import (
    MAX_COUNT,
    Add,
    Hop,
    Population,
    Remove,
    Season,
    SetSeason,
    State,
)

_NAMES = {
    "fish": ("red fish", "red fish"),
    "ducklings": ("yellow duckling", "yellow ducklings"),
    "lilies": ("purple lily", "purple lilies"),
    "dragonflies": ("blue dragonfly", "blue dragonflies"),
    "frogs": ("green frog in the water", "green frogs in the water"),
    "bank frogs": ("green frog on the paved bank", "green frogs on the paved bank"),
}
"""The singular and plural name of each population."""
_LAWS: dict[Season, tuple[str, tuple[Population, ...]]] = {
    "spring": (f"each pair of fish has one full-sized young a day, up to {MAX_COUNT} fish", ("fish",)),
    "summer": ("each frog in the water eats one dragonfly a day", ("frogs", "dragonflies")),
    "autumn": ("each pair of ducklings eats one lily a day", ("ducklings", "lilies")),
}
"""The rule of each season in words, and the populations that it depends on."""


def describe_action(state: State, action: Action) -> str:
    """Return the prompt for an action that has not yet been applied.

    It gives the counts at the start of the step, so that one wrong count does not spoil every later step.
    """

    def there_are(*names: Population) -> str:
        return f"Before this step: {' and '.join(_counted(state.counts[name], name) for name in names)}."

    match action:
        case Add():
            return f"{there_are(action.species)} Now {action.count} more {_verb(action.count, 'arrive')}."
        case Remove():
            return f"{there_are(action.species)} Now someone takes {action.count} of them away."
        case Hop():
            way = "from the bank into the water" if action.to == "pond" else "out of the water onto the bank"
            return f"{there_are('frogs', 'bank frogs')} Now {action.count} {_verb(action.count, 'hop')} {way}."
        case SetSeason():
            return f"It is now {action.season}, when {_LAWS[action.season][0]}. Nothing changes yet."
    law, names = _LAWS[state.season]
    return f"It is {state.season}, when {law}. {there_are(*names)} One day passes."


def describe_fact(path: str, value: JsonValue) -> str:
    """Return one fact in words that a judge can check."""
    if not isinstance(value, int):
        return f"the pond is {'in' if value == 'here' else 'out of'} view"
    return f"there {'is' if value == 1 else 'are'} exactly {_counted(value, path.removeprefix('counts.'))}"


def _counted(count: int, name: str) -> str:
    singular, plural = _NAMES[name]
    return f"{count} {singular if count == 1 else plural}"


def _verb(count: int, verb: str) -> str:
    return f"{verb}s" if count == 1 else verb
