"""Reads a file that says, for each action, what it sets out to do. The pilot tells that to a generator."""

from functools import cache
from pathlib import Path
from string import Template

from dualexam.core import Action, Frozen, Intent
from dualexam.loading.yaml_file import read_yaml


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
    """Return the intents in a YAML file. Raises `InputError` if it is not valid."""
    document = read_yaml(path)
    return document.parse(Intents, document.data)
