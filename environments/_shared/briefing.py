"""Loads the rules that an environment shows to the agent."""

from pathlib import Path
from string import Template


def rules_beside(module: str, **values: object) -> str:
    """Return the text of the `rules.txt` beside the file `module`, with `values` filled in for each `$name`."""
    text = Path(module).with_name("rules.txt").read_text(encoding="utf-8")
    return Template(text).substitute(values).strip()
