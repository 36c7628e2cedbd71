"""The data that is installed with the package: specs, inventories, prompts and example configs."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Literal


@cache
def shipped(folder: Literal["specs", "tracks"]) -> Path:
    return Path(str(files(f"dualexam.{folder}")))


def prompt(track: str, name: str, /, **values: object) -> str:
    """`tracks/<track>/prompts/<name>.txt`, with its `$names` filled in."""
    return _template(track, name).substitute(values).strip()


@cache
def _template(track: str, name: str) -> Template:
    return Template((shipped("tracks") / track / "prompts" / f"{name}.txt").read_text(encoding="utf-8"))
