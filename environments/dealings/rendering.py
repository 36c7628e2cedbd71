"""Fills in the text that the agent reads, from the Jinja macros in `words/`."""

from dataclasses import asdict, astuple
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from .game import NEVER
from .solver import Schedule


def render(macro: str, game: str, **values: object) -> str:
    """Return the text of a macro of `words/season.txt`, which is given the game's own macros as `words`."""
    return str(getattr(_macros("season"), macro)(words=_macros(game), **values)).strip()


def changed_columns(old: Schedule, new: Schedule) -> list[str]:
    """Return the names of the columns in which two schedules differ."""
    pairs = list(zip(map(asdict, old), map(asdict, new), strict=True))
    return [name for name in pairs[0][0] if any(before[name] != after[name] for before, after in pairs)]


def _table(schedule: Schedule, start: int = 0) -> str:
    """Return the terms from the round `start` on as a Markdown table."""
    names = ["round", *asdict(schedule[0])]
    rows = [[str(turn), *map(_figures, astuple(terms))] for turn, terms in enumerate(schedule[start:], start + 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (names, ["---"] * len(names), *rows))


def _figures(value: object) -> str:
    return " / ".join(map(str, value)) if isinstance(value, tuple) else str(value)


@cache
def _macros(page: str) -> Any:
    templates = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates.filters.update(table=_table, figures=_figures)
    text = (Path(__file__).with_name("words") / f"{page}.txt").read_text(encoding="utf-8")
    return templates.from_string(text, globals={"NEVER": NEVER}).module
