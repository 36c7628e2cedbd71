"""Describe the command line as Markdown, from the same help texts that `--help` prints."""

import html
import inspect
import logging
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import typer

from dualexam.cli import _app

SHARED_FROM = 4
"""An option that this many commands have is described only once."""

log = logging.getLogger("mkdocs.hooks.reference")


class Parameter(NamedTuple):
    """An option or an argument, as it is written and what it means."""

    usage: str
    meaning: str

    @property
    def name(self) -> str:
        return self.usage.split()[0]


def commands() -> str:
    """Return a table of all commands, the options that they share, and then a section for each command."""
    found = dict(sorted(_leaves(typer.main.get_command(_app()), ())))
    parameters = {name: list(_parameters(name, command)) for name, command in found.items()}
    uses = Counter(each for listed in parameters.values() for each in listed if each.name.startswith("--"))
    shared = [each for each, count in uses.items() if count >= SHARED_FROM]

    overview = ["| Command | What it does |", "|---|---|"]
    sections = []
    for name, command in found.items():
        text = inspect.cleandoc(command.help)
        overview.append(f"| [`{name}`](#{name.replace(' ', '-')}) | {text.splitlines()[0]} |")
        sections += [f"### {name}", text]
        if own := [each for each in parameters[name] if each not in shared]:
            sections.append(_table(own))
        names = ", ".join(f"`{each.name}`" for each in parameters[name] if each in shared)
        sections.append(f"It takes these [shared options](#shared-options): {names}.")
    parts = ["## Overview", "\n".join(overview), "## Shared options", _table(shared), "## Each command", *sections]
    return "\n\n".join(parts)


def _leaves(command: Any, words: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield " ".join(words), command
        return
    for name, child in command.commands.items():
        yield from _leaves(child, (*words, name))


def _parameters(name: str, command: Any) -> Iterator[Parameter]:
    context = command.context_class(command)
    for each in command.params:
        if each.hidden:
            continue
        usage, meaning = each.get_help_record(context)
        if not each.help:
            log.warning("`%s` of the command `%s` has no help text.", usage, name)
        if each.param_type_name == "argument":
            usage = usage.partition(" <")[0]
        meaning = _with_code(each.help or "")
        if each.multiple and each.param_type_name == "option":
            meaning += " It may be repeated."
        if each.required:
            meaning += " It is required."
        elif each.default is not None and not isinstance(each.default, bool):
            meaning += f" The default is `{each.default}`."
        yield Parameter(usage.replace("<", "").replace(">", "").replace("|", " | "), meaning)


def _with_code(text: str) -> str:
    """Escape a help text for Markdown, and format the options in it as code."""
    escaped = html.escape(text, quote=False).replace("*", r"\*")
    return re.sub(r"`[^`]*`|(--[a-z-]+)", lambda found: f"`{found[1]}`" if found[1] else found[0], escaped)


def _table(parameters: list[Parameter]) -> str:
    rows = []
    for each in parameters:
        usage, _, choices = each.usage.partition(" ") if " | " in each.usage else (each.usage, "", "")
        listed = ", ".join(f"`{choice}`" for choice in choices.split(" | "))
        meaning = f"{each.meaning} The choices are {listed}." if choices else each.meaning
        rows.append(f"| `{usage}` | {meaning} |")
    return "\n".join(["| Option | Meaning |", "|---|---|", *rows])
