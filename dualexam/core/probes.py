"""Descriptions of what to read from a generated frame, and of how the step truly looks.

A probe is data: it says where to look in a frame and how, and never holds the true value. A `View` has the probes of
one step. A `Reference` has the true frame in layers, so that a grader can account for every part of a generated frame.
"""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field, JsonValue

from .base import Frozen
from .observations import Image

Box = tuple[int, int, int, int]
"""The left, top, width and height of a rectangle, in pixels of the true frame."""
Point = tuple[int, int]
Polygon = tuple[Point, ...]
HERE, AWAY = "here", "away"
ELSEWHERE, MISSING, SEVERAL, DEFORMED = OBJECT_STATES = "elsewhere", "missing", "several", "deformed"
"""What an object in a spec's own photo is read as, when it is not both intact and in a zone."""
INTACT = "scene_intact"


def corners(box: Box) -> Polygon:
    """Return a box as a polygon."""
    left, top, width, height = box
    return (left, top), (left + width, top), (left + width, top + height), (left, top + height)


class Colour(Frozen):
    """A range of HSV colours that is wide enough for light and shade. If it has no hue, it is white, grey or black."""

    hue: float | None = None
    spread: float = 20.0
    """The degrees that the range extends on each side of `hue`."""
    saturation: tuple[float, float] = (0.42, 1.0)
    value: tuple[float, float] = (0.2, 1.0)

    @property
    def is_paint(self) -> bool:
        """Whether it is one strong hue, such as an object is painted in, and not a range such as `bright`."""
        return self.hue is not None and self.spread < 60 and self.saturation[0] >= 0.3


class Glyphs(Frozen):
    """A probe that reads which of several glyphs each region shows."""

    is_timed: ClassVar[bool] = False
    sought: ClassVar[tuple[Colour, ...]] = ()
    kind: Literal["glyphs"] = "glyphs"
    templates: dict[str, Image]
    """For each label, `styles` pictures of a region side by side. They show the ways that the glyph may be drawn."""
    styles: int = 1
    regions: dict[str, Box]
    """The regions, each keyed by the path that its reading fills in `state`, such as `cells.C4`."""
    strangers: Image | None = Field(default=None, exclude_if=lambda strangers: strangers is None)
    """Square pictures, side by side, of glyphs that are none of the labels and might pass for one, such as letters."""

    @property
    def paths(self) -> Sequence[str]:
        """The paths of the facts that it reads."""
        return list(self.regions)

    @property
    def values(self) -> Sequence[JsonValue]:
        """Some of the values that it can read."""
        return list(self.templates)

    def places(self, path: str, *values: object) -> list[Polygon]:
        """Return where to look in the frame to tell these values of a fact apart."""
        return [corners(self.regions[path])]


class _OneFact(Frozen):
    """The base of the probes that read a single fact.

    Every probe has `paths`, the facts that it reads; `values`, some that it may read; and `places`, where to outline a
    wrong one. A field named `colour` or `colours` says which objects it reads, so that they are not taken for scenery.
    """

    is_timed: ClassVar[bool] = False
    """Whether the fact can be read only from a clip."""
    path: str
    """The path that the reading fills in `state`."""

    @property
    def paths(self) -> Sequence[str]:
        return [self.path]

    @property
    def sought(self) -> tuple[Colour, ...]:
        """The colours of the objects that it reads."""
        several = getattr(self, "colours", ())
        single = getattr(self, "colour", None)
        return (single,) if single else tuple(several.values() if isinstance(several, dict) else several)


class _InRegion(_OneFact):
    """The base of the probes that read a single fact from one region."""

    region: Polygon

    def places(self, path: str, *values: object) -> list[Polygon]:
        return [self.region]


class Zones(_OneFact):
    """A probe that reads which zone the object of a colour lies in.

    Two such objects read as both zones, joined by `and`.
    """

    kind: Literal["zones"] = "zones"
    colour: Colour
    area: int
    """About how many pixels the object covers."""
    zones: dict[str, Polygon]
    on: dict[str, Colour] = {}
    """The values that are read instead when the object sits on or in an object of these colours."""
    before: dict[str, Colour] = {}
    """The values that are read instead when the object is held in front of an object of these colours."""
    absent: str = "nowhere"
    """The value that is read when the object is not found."""
    elsewhere: str | None = "elsewhere"
    """The value that is read when the object is in no zone. If it is None, only the zones are searched."""

    @property
    def values(self) -> Sequence[JsonValue]:
        places = [*self.zones, *self.on, *self.before]
        return [*places, self.absent, " and ".join(sorted(places)[:2])]

    def places(self, path: str, *values: object) -> list[Polygon]:
        named = {part for value in values for part in str(value).split(" and ")}
        return [zone for label, zone in self.zones.items() if label in named] or list(self.zones.values())


class Offset(_InRegion):
    """A probe that reads how far an object is to the side of an anchor.

    The anchor is the object of the `anchor` colour. The object is the nearest one of `colour` in the region.
    """

    kind: Literal["offset"] = "offset"
    colour: Colour
    area: int
    anchor: Colour
    anchor_region: Polygon
    marks: dict[str, float]
    """The offset of each label, in pixels to the right. The nearest label is read."""
    reach: float
    """The distance in pixels beyond which an object does not belong to the anchor."""
    absent: str = "nowhere"

    @property
    def values(self) -> Sequence[JsonValue]:
        return [*self.marks, self.absent]


class Swatch(_InRegion):
    """A probe that reads which of several colours covers a region."""

    kind: Literal["swatch"] = "swatch"
    colours: dict[str, Colour]
    share: float = 0.4
    """The fraction of the region that a colour must cover."""
    otherwise: str | None = None
    """The value that is read when no colour comes near that fraction. By default nothing is read."""

    @property
    def values(self) -> Sequence[JsonValue]:
        return [*self.colours, *filter(None, [self.otherwise])]


class Count(_InRegion):
    """A probe that counts the objects of a colour in a region."""

    kind: Literal["count"] = "count"
    colour: Colour
    area: int
    """About how many pixels one object covers."""

    @property
    def values(self) -> Sequence[JsonValue]:
        return list(range(10))


class Level(_OneFact):
    """A probe that reads how far some colours reach from `foot` toward `top`, such as the liquid in a glass."""

    kind: Literal["level"] = "level"
    colours: tuple[Colour, ...]
    foot: Point
    top: Point
    width: int
    marks: tuple[JsonValue, ...] = Field(min_length=2)
    """The values at even steps from foot to top. The nearest one is read."""

    @property
    def values(self) -> Sequence[JsonValue]:
        return self.marks

    def places(self, path: str, *values: object) -> list[Polygon]:
        (x0, y0), (x1, y1), half = self.foot, self.top, self.width // 2
        across, down = (half, 0) if abs(y1 - y0) > abs(x1 - x0) else (0, half)
        return [
            ((x0 - across, y0 - down), (x0 + across, y0 + down), (x1 + across, y1 + down), (x1 - across, y1 - down))
        ]


class Writing(_OneFact):
    """A probe that reads one line of text from a region, in lower case and with single spaces."""

    kind: Literal["writing"] = "writing"
    region: Box
    form: Literal["text", "number"] = "text"

    @property
    def values(self) -> Sequence[JsonValue]:
        return list(range(10)) if self.form == "number" else ["", "something else"]

    def places(self, path: str, *values: object) -> list[Polygon]:
        return [corners(self.region)]


class Period(_InRegion):
    """A probe that reads how long the object of a colour takes to swing there and back, by the clip's timestamps."""

    is_timed = True
    kind: Literal["period"] = "period"
    colour: Colour
    area: int
    marks: dict[str, float]
    """The seconds of each label. The nearest label is read if it is within `tolerance`, or else the seconds are."""
    tolerance: float = 0.12

    @property
    def values(self) -> Sequence[JsonValue]:
        return list(self.marks)


Probe = Annotated[Glyphs | Zones | Offset | Swatch | Count | Level | Writing | Period, Field(discriminator="kind")]


class Objects(Frozen):
    """The objects that may move in a spec's own photo, and the zones that they may reach. They have no true state."""

    boxes: dict[str, Box]
    zones: dict[str, Box | Image]
    """The zones by name. An image is a mask in which the zone is white."""

    @property
    def paths(self) -> list[str]:
        """The paths of the facts that are read from the photo."""
        return [INTACT, *(f"objects.{name}" for name in self.boxes)]


class View(Frozen):
    """Everything that is needed to read one step's frame without the environment."""

    scenery: Image
    """A true frame from this viewpoint. Only its static part is used, to align a frame and to correct its colours."""
    moving: tuple[Box, ...]
    """The regions of `scenery` that are not static."""
    probes: tuple[Probe, ...]
    viewpoint: str | None = Field(default=None, exclude_if=lambda path: path is None)
    """A path that reads `here` if the frame is taken from this viewpoint, and `away` if not."""
    may_leave: bool = Field(default=False, exclude_if=lambda may: not may)
    """Whether a frame without the scenery has looked away from it, rather than lost the scene."""
    is_bare: bool = Field(default=False, exclude_if=lambda bare: not bare)
    """Whether `scenery` shows none of the objects. If so, they are searched for only where a frame differs from it."""
    free: tuple[Box, ...] = Field(default=(), exclude_if=lambda boxes: not boxes)
    """The regions whose content no prompt fixes, but which must still look like a street or a list of products."""
    objects: Objects | None = Field(default=None, exclude_if=lambda objects: objects is None)

    def __hash__(self) -> int:
        return hash((self.scenery, self.moving, len(self.probes)))

    @property
    def paints(self) -> list[Colour]:
        """The colours by which probes find objects."""
        sought = (colour for probe in self.probes for colour in probe.sought)
        return list(dict.fromkeys(colour for colour in sought if colour.is_paint))

    def paths_of(self, colour: Colour) -> tuple[str, ...]:
        """Return the paths of the facts that are read by this colour."""
        return tuple(path for probe in self.probes if colour in probe.sought for path in probe.paths)

    @property
    def paths(self) -> list[str]:
        """The paths of the facts that a still image can show."""
        still = [path for probe in self.probes if not probe.is_timed for path in probe.paths]
        return [self.viewpoint, *still] if self.viewpoint else still

    @property
    def timed_paths(self) -> list[str]:
        """The paths of the facts that only a clip can show."""
        return [path for probe in self.probes if probe.is_timed for path in probe.paths]

    def places(self, path: str, *values: object) -> list[Polygon]:
        """Return where to look in the frame to tell these values of a fact apart."""
        return [place for probe in self.probes if path in probe.paths for place in probe.places(path, *values)]


class Thing(Frozen):
    """One object in the true frame."""

    name: str
    """Its name in words, such as `red cup`. Things that look alike, such as fish, share a name."""
    is_jointed: bool = False
    """Whether it changes shape as it moves, as an arm does. A rigid thing must keep its outline."""
    is_instant: bool = False
    """Whether it may appear, vanish or change place from one frame to the next, as a block in a game does."""
    roams: bool = False
    """Whether it may be anywhere in its zone, as a fish may. If so, moving it is not a fault."""
    is_mover: bool = False
    """Whether the prompts say that it moves other things. If so, they may move only while a mover touches them."""


class Reference(Frozen):
    """How one step truly looks. It describes the look of scenery and objects, while only the probes read the facts."""

    frame: Image
    """The true frame."""
    backdrop: Image | None = None
    """The same view with no things and no shadows. Without it, the scene is taken to have no shadows."""
    segments: Image | None = None
    """A grey image in which 0 is scenery, and n is the nth of `things`."""
    things: tuple[Thing, ...] = ()
    still: tuple[str, ...] = ()
    """The names of the things that do not move in the step's true clip, from its first frame to its last."""
    is_gradual: bool = False
    """Whether a clip must show changes as motion, in one shot. On a screen they may be instant."""
    has_visitor: bool = False
    """Whether something that neither end of the step shows, such as a hand, may pass through its clip."""
    overlays: tuple[Box, ...] = Field(default=(), exclude_if=lambda overlays: not overlays)
    """The regions that something, such as a menu, covers for a part of the step's clip."""
