"""What is seen from where the agent stands: a whole room from its door, or one fixture from close by."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import JsonValue

from .._shared.scenes import PAINTS, Layout, Take, Viewpoint
from .home import Home
from .house import HANDS, HOUSE, POT, ROOMS
from .types import Thing

SCENE = Path(__file__).with_name("scene.xml")
_SITES = (
    *((x, 1.7, 0.0) for x in (-0.58, 0.58, -1.74, 1.74)),
    *((side * 2.7, y, -side * 90.0) for y in (0.7, -0.45) for side in (-1, 1)),
)
"""Along the walls, the best first: x, y, and the turn from facing the door."""
_FROM_THE_DOOR = Viewpoint((0.0, -3.45, 1.7), 0.0, -14.0, 56.0)
_SHELVES = {"low": (0.1, 0.48), "tall": (0.85, 1.27)}
_WHITE, _SPOILT = (0.95, 0.95, 0.95), (0.42, 0.34, 0.36)
_OVERLAID = ("full", "soup", "dirty", "mouldy", "wet", "creased")
"""The marks that are drawn over a thing."""


@dataclass(frozen=True)
class Site:
    x: float
    y: float
    turn: float

    def point(self, across: float, back: float, up: float) -> NDArray[Any]:
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        return np.array([self.x + across * cos - back * sin, self.y + across * sin + back * cos, up])


class Eyes:
    def __init__(self, home: Home, rng: np.random.Generator) -> None:
        self._home, self._theme = home, int(rng.integers(3))
        self._sites = {name: Site(*each.at, 0.0) for name, each in HOUSE.fixtures.items() if each.at}
        for room in ROOMS:
            along = [name for name in HOUSE.within(room) if name not in self._sites]
            self._sites |= {
                name: Site(*_SITES[at]) for name, at in zip(along, rng.permutation(len(along)), strict=True)
            }
        fixtures: dict[str, JsonValue] = {name: each.model_dump(mode="json") for name, each in HOUSE.fixtures.items()}
        things: list[JsonValue] = [[each.tag, each.kind, each.family] for each in home.things.values()]
        self._data: JsonValue = {"rooms": [*ROOMS], "fixtures": fixtures, "things": things}

    def take(self, room: str, at: str, opened: set[str]) -> Take:
        layout, viewpoint = Layout(), self._before(at) if at else _FROM_THE_DOOR
        tags: list[tuple[int, int, str]] = []
        layout.put(room, (0, 0, 0))
        for name in HOUSE.within(room):
            self._fixture(layout, name, name in opened, is_in_the_way=at not in ("", name))
            is_shown = name != "bin" and (name in opened or not HOUSE.fixtures[name].door)
            for thing in self._home.within(name) if is_shown else ():
                self._thing(layout, thing, spot := self._spot(name, thing.slot), self._sites[name].turn)
                front = spot + self._sites[name].point(0, -0.1, -0.02) - self._sites[name].point(0, 0, 0)
                tags += [(*viewpoint.point(front), str(thing.tag))] * (name == at)
        for thing in self._home.within(HANDS):
            spot = viewpoint.eye + viewpoint.axes @ ((-0.46, 0.46)[thing.slot], 0.28, 0.76)
            self._thing(layout, thing, spot, turn := (0.7 * viewpoint.pitch, 0, -viewpoint.yaw))
            layout.put(f"hand {thing.slot}", spot, turn)
            tags.append((*viewpoint.point(spot - (0, 0, 0.04)), str(thing.tag)))
        return Take(SCENE, layout, viewpoint, self._theme, self._data, tags=tuple(tags))

    def _before(self, name: str) -> Viewpoint:
        fixture, site = HOUSE.fixtures[name], self._sites[name]
        middle = {"low": 0.47, "tall": 1.2, "bin": 0.45, "plant": 0.6}.get(fixture.form, fixture.height + 0.1)
        pitch = {"low": 14.0, "tall": 12.0, "bin": 25.0, "plant": 15.0}.get(fixture.form, 42.0)
        far = 1.25 if fixture.form in ("top", "rug") else 1.4
        x, y, z = site.point(0, -far * math.cos(math.radians(pitch)), middle + far * math.sin(math.radians(pitch)))
        return Viewpoint((round(x, 3), round(y, 3), round(z, 3)), -site.turn, -pitch, 50.0)

    def _spot(self, name: str, slot: int) -> NDArray[Any]:
        fixture, (row, column) = HOUSE.fixtures[name], divmod(slot, 4)
        across = 0.24 * (column - 1.5)
        if fixture.form in _SHELVES:
            return self._sites[name].point(across, -0.13, _SHELVES[fixture.form][row])
        return self._sites[name].point(across, (0.19, -0.17)[row], fixture.height + 0.008)

    def _fixture(self, layout: Layout, name: str, is_open: bool, *, is_in_the_way: bool) -> None:
        site, home = self._sites[name], self._home
        signs = {"dusty": name in home.dusty, "dosed": name in home.dosed, "lit": name == "cooker" and home.cooker_on}
        if HOUSE.fixtures[name].form == "plant":
            signs["dry" if name in home.dry else "watered"] = True
        if HOUSE.fixtures[name].door and not (is_open and is_in_the_way):
            signs["open" if is_open else "shut"] = True
        for body in (name, *(f"{name} {sign}" for sign, shows in signs.items() if shows)):
            layout.put(body, site.point(0, 0, 0), site.turn)

    def _thing(self, layout: Layout, thing: Thing, at: NDArray[Any], turn: ArrayLike) -> None:
        paint = _SPOILT if "ruined" in thing.marks else PAINTS[thing.colour].rgb if thing.colour in PAINTS else _WHITE
        layout.put(f"{thing.tag} {'chopped' if 'chopped' in thing.marks else 'whole'}", at, turn, paint)
        marks: list[str] = [mark for mark in thing.marks if mark in _OVERLAID]
        marks += ["loaded"] * (thing.kind == "pot" and "soup" not in marks and bool(self._home.within(POT)))
        for mark in marks:
            layout.put(f"{thing.tag} {mark}", at, turn, _SPOILT if "ruined" in thing.marks else (0.93, 0.52, 0.12))
