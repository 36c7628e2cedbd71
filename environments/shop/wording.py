"""Puts actions, rules and facts into plain words, from the templates in `words.yaml`."""

from functools import cache
from pathlib import Path
from string import Template

from pydantic import JsonValue

from dualexam.core import Action
from dualexam.loading.yaml_file import read_yaml

from .generation import OnlineStore, stock
from .types import Add, Errand, Remove, Search, Seen, SetFilter, Sort


def sentence(group: str, key: str, variant: object = None, /, **values: object) -> str:
    """Return the template `key-variant` of a group, or failing that `key`, filled in with `values`."""
    sentences = _words()[group]
    return Template(sentences.get(f"{key}-{variant}") or sentences[key]).substitute(values)


def prompt(action: Action, store: OnlineStore) -> str:
    """Return an action as a prompt for a generator."""
    values = action.model_dump()
    match action:
        case Search(text=""):
            return sentence("actions", "search", "nothing")
        case Sort():
            values["order"] = action.order.capitalize()
        case SetFilter():
            values["filter"] = stock().filters[action.filter]
        case Add() | Remove():
            values["product"] = f"{store.cart[action.line].kind} (the {action.line} line)"
    return sentence("actions", action.name, values.get("to"), **values)


def rule_in_force(action: Action, seen: Seen) -> str:
    """Return a sentence about the rule that decides an action's result, or "" if no rule does."""
    if isinstance(action, Add | Remove):
        return sentence("in_force", "per_click", items=seen.per_click)
    return sentence("in_force", "resets", seen.resets) if isinstance(action, Search) else ""


def fact(path: str, value: JsonValue, store: OnlineStore) -> str:
    """Return a fact in words that a judge can check."""
    key, *parts = path.split(".")
    names = [*stock().filters.items(), *((line, product.kind) for line, product in store.cart.items())]
    name = next((shown for each, shown in names if each in parts), "")
    return sentence("facts", parts[-1] if key == "cart" else key, value, name=name, value=value)


def briefing(errand: Errand, store: OnlineStore) -> str:
    """Return what the agent is told about its errand."""
    filters = ", ".join(stock().filters[name] for name, tick in errand.filters.items() if tick == "on")
    quantities = ", ".join(f"{store.cart[line].kind} {count}" for line, count in errand.quantities.items())
    return sentence("briefing", "rules", query=errand.query, sort=errand.sort, filters=filters, quantities=quantities)


@cache
def _words() -> dict[str, dict[str, str]]:
    words: dict[str, dict[str, str]] = read_yaml(Path(__file__).with_name("words.yaml")).data
    return words
