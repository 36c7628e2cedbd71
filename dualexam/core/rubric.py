"""All that a judge is told, besides a spec's own questions. A run keeps the rubric that it began with."""

from functools import cache

from .shipped import shipped
from .words import Frozen
from .yamlfile import read_yaml

LATEST = 2


class Rubric(Frozen):
    version: int
    briefing: str
    frames_during: int = 0
    """How many frames of a step's clip are shown before its last."""
    change: str = ""
    """This and the next three are the questions that stand for `facts`, with `$facts` to fill in."""
    stay: str = ""
    kept: str = ""
    rest: str = ""


@cache
def rubric(version: int = LATEST) -> Rubric:
    document = read_yaml(shipped("tracks") / "wm" / "rubrics" / f"{version}.yaml")
    return document.parse(Rubric, document.data)
