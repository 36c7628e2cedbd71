"""The kinds of object on the bench, and the starting place of one object."""

from importlib.resources import files
from typing import Literal, NamedTuple

from pydantic import JsonValue
from ruamel.yaml import YAML

from dualexam.core import Frozen


class ObjectKind(Frozen):
    """The shape, size and physical properties of one kind of object, as `kinds.yaml` gives them."""

    shape: str
    size: tuple[float, float, float]
    words: str
    grams: float = 0
    """The mass. It is 0 for an object that is fixed to the table."""
    hollow: bool = False
    joint: Literal["", "hinge", "slide"] = ""

    @property
    def description(self) -> str:
        """The text that describes this kind to the agent, with its sizes filled in."""
        return self.words.format(*(f"{each:g}" for each in self.size))


def text_of(name: str) -> str:
    """Return the text of one of this package's files."""
    return (files(__package__) / name).read_text(encoding="utf-8").strip()


KINDS = {name: ObjectKind.model_validate(each) for name, each in YAML(typ="safe").load(text_of("kinds.yaml")).items()}


class PlacedObject(NamedTuple):
    """One object as it is placed at the start of a case, in centimetres and degrees."""

    name: str
    kind: str
    colour: str
    x: float
    y: float
    yaw: float = 0.0
    z: float = 0.0
    hidden: bool = False
    """True if the object is inside another, so that the head camera need not show it."""

    @property
    def for_template(self) -> JsonValue:
        """The object as the scene's templates receive it."""
        return {"name": self.name, **KINDS[self.kind].model_dump(mode="json", exclude={"words"})}
