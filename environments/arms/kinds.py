"""The kinds of object on the bench, and the starting place of one object."""

from importlib.resources import files
from typing import Literal, NamedTuple

from pydantic import JsonValue
from ruamel.yaml import YAML

from dualexam.core import Frozen


class Solid(Frozen):
    """One box, cylinder or capsule of a generated object, in centimetres and in that object's frame."""

    form: Literal["box", "cylinder", "capsule"]
    at: tuple[float, ...]
    """The position of its centre."""
    size: tuple[float, ...]
    """Its whole size along its own x, y and z. The axis of a round solid is z."""
    axes: tuple[float, ...] = (1, 0, 0, 0, 1, 0)
    """The directions of its own x and y."""
    rgb: tuple[float, ...] = ()
    """Its colour. If it has none, it takes the object's."""
    density: float = 0.6
    """In grams for each cubic centimetre. With 0 it is only drawn, and with `is_drawn` off it only has weight."""
    is_drawn: bool = True


class ObjectKind(Frozen):
    """The shape, size and physical properties of one kind of object, as `kinds.yaml` gives them."""

    shape: str
    size: tuple[float, float, float]
    words: str
    grams: float = 0
    """The mass. It is 0 for an object that is fixed to the table."""
    hollow: bool = False
    joint: Literal["", "hinge", "slide"] = ""
    solids: tuple[Solid, ...] = ()
    """What a generated object is made of. If there are any, they take the place of `shape`."""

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
    generated: ObjectKind | None = None
    """The object's properties, if they were generated for this case and are not those of a kind in `kinds.yaml`."""

    @property
    def traits(self) -> ObjectKind:
        """The shape, size and physical properties of the object."""
        return self.generated or KINDS[self.kind]

    @property
    def for_template(self) -> JsonValue:
        """The object as the scene's templates receive it."""
        return {"name": self.name, **self.traits.model_dump(mode="json", exclude={"words"})}
