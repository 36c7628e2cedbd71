"""An environment's rules, from the `rules.txt` beside its module."""

from pathlib import Path
from string import Template


def rules_beside(module: str, **values: object) -> str:
    text = Path(module).with_name("rules.txt").read_text(encoding="utf-8")
    return Template(text).substitute(values).strip()
