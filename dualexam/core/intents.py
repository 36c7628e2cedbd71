"""What an agent's action sets out to do. It follows from the action alone, so it says nothing of what is so."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from string import Template

from pydantic import JsonValue

from .actions import Action
from .words import Frozen
from .yamlfile import read_yaml

Facts = Mapping[str, JsonValue]


class Intent(Frozen):
    """Facts are named by globs over their paths. `cups.*=mat` names only those that have that value."""

    say: str = ""
    """What a generator is told."""
    about: tuple[str, ...] = ()
    """The facts that it acts on."""
    needs: tuple[str, ...] = ()
    """Other facts that its outcome depends on."""
    is_check: bool = False
    """Whether it only looks again, or waits."""


def named(globs: tuple[str, ...], *states: Facts) -> set[str]:
    return {
        path
        for glob, _, wanted in (each.partition("=") for each in globs)
        for facts in states
        for path, value in facts.items()
        if fnmatchcase(path, glob) and fnmatchcase(str(value), wanted or "*")
    }


class Intents(Frozen):
    """A file of them."""

    premise: str
    actions: dict[str, Intent]
    """By the action's name, with `$argument`s to fill in."""

    def of(self, action: Action) -> Intent:
        def filled(text: str) -> str:
            return Template(text).substitute(action.model_dump())

        written = self.actions[action.name]
        about, needs = (tuple(map(filled, globs)) for globs in (written.about, written.needs))
        return written.model_copy(update={"say": filled(written.say), "about": about, "needs": needs})


@cache
def read_intents(path: Path) -> Intents:
    document = read_yaml(path)
    return document.parse(Intents, document.data)
