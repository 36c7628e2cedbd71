"""The kinds of thing on the bench, and one of them as it is laid out."""

from importlib.resources import files
from typing import Literal, NamedTuple

from pydantic import JsonValue
from ruamel.yaml import YAML

from dualexam.core import Frozen


class Kind(Frozen):
    shape: str
    size: tuple[float, float, float]
    words: str
    grams: float = 0
    """0 for what is fixed to the table."""
    hollow: bool = False
    joint: Literal["", "hinge", "slide"] = ""

    @property
    def description(self) -> str:
        return self.words.format(*(f"{each:g}" for each in self.size))


def text_of(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8").strip()


KINDS = {name: Kind.model_validate(each) for name, each in YAML(typ="safe").load(text_of("kinds.yaml")).items()}


class Piece(NamedTuple):
    name: str
    kind: str
    colour: str
    x: float
    y: float
    yaw: float = 0.0
    z: float = 0.0
    hidden: bool = False
    """Inside something, so that the head camera need not show it."""

    @property
    def for_template(self) -> JsonValue:
        return {"name": self.name, **KINDS[self.kind].model_dump(mode="json", exclude={"words"})}
