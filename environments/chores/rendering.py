"""Renders what the agent sees: a whole room from its door, or one fixture from close by."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import JsonValue

from .._shared.scenes import PAINTS, SceneLayout, Snapshot, Viewpoint
from .house import HANDS, HOUSE, POT, ROOMS
from .rules import Household
from .types import HouseholdItem

SCENE = Path(__file__).with_name("scene.xml")
_WALL_PLACEMENTS = (
    *((x, 1.7, 0.0) for x in (-0.58, 0.58, -1.74, 1.74)),
    *((side * 2.7, y, -side * 90.0) for y in (0.7, -0.45) for side in (-1, 1)),
)
"""The places for fixtures along the walls, best first. Each has x, y and the angle from facing the door."""
_FROM_THE_DOOR = Viewpoint((0.0, -3.45, 1.7), 0.0, -14.0, 56.0)
_SHELVES = {"low": (0.1, 0.48), "tall": (0.85, 1.27)}
_WHITE, _SPOILT = (0.95, 0.95, 0.95), (0.42, 0.34, 0.36)
_MIN_ITEM_PIXELS, _MIN_MARK_PIXELS = 500, 100
"""The pixels that each item, and each mark on it, must cover when the agent stands at its fixture."""
_OVERLAID = ("full", "soup", "dirty", "mouldy", "wet", "creased")
"""The marks that are drawn on top of an item."""


@dataclass(frozen=True)
class FixturePlacement:
    """The position of a fixture on the floor, and its angle in degrees."""

    x: float
    y: float
    turn: float

    def point(self, across: float, back: float, up: float) -> NDArray[Any]:
        """Convert a point from the fixture's own frame to the room's frame."""
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        return np.array([self.x + across * cos - back * sin, self.y + across * sin + back * cos, up])


class FirstPersonCamera:
    """The agent's view of one home. It chooses the theme and the places of the fixtures at random."""

    def __init__(self, home: Household, rng: np.random.Generator) -> None:
        self._home, self._theme = home, int(rng.integers(3))
        self._placements = {name: FixturePlacement(*each.at, 0.0) for name, each in HOUSE.fixtures.items() if each.at}
        for room in ROOMS:
            along = [name for name in HOUSE.within(room) if name not in self._placements]
            self._placements |= {
                name: FixturePlacement(*_WALL_PLACEMENTS[at])
                for name, at in zip(along, rng.permutation(len(along)), strict=True)
            }
        fixtures: dict[str, JsonValue] = {name: each.model_dump(mode="json") for name, each in HOUSE.fixtures.items()}
        things: list[JsonValue] = [[each.tag, each.kind, each.family] for each in home.things.values()]
        self._data: JsonValue = {"rooms": [*ROOMS], "fixtures": fixtures, "things": things}

    def snapshot(self, room: str, at: str, opened: set[str]) -> Snapshot:
        """Return a snapshot of a room, or of the fixture `at` if that is not empty.

        `opened` names the open fixtures.
        """
        layout, viewpoint = SceneLayout(), self._viewpoint_at(at) if at else _FROM_THE_DOOR
        tags: list[tuple[int, int, str]] = []
        layout.put(room, (0, 0, 0))
        for name in HOUSE.within(room):
            self._pose_fixture(layout, name, name in opened, is_in_the_way=at not in ("", name))
            is_shown = name != "bin" and (name in opened or not HOUSE.fixtures[name].door)
            for thing in self._home.within(name) if is_shown else ():
                self._pose_item(
                    layout, thing, spot := self._slot_position(name, thing.slot), self._placements[name].turn
                )
                front = spot + self._placements[name].point(0, -0.1, -0.02) - self._placements[name].point(0, 0, 0)
                if name == at:
                    tags.append((*viewpoint.point(front), str(thing.tag)))
        for thing in self._home.within(HANDS):
            spot = viewpoint.eye + viewpoint.axes @ ((-0.46, 0.46)[thing.slot], 0.28, 0.76)
            self._pose_item(layout, thing, spot, turn := (0.7 * viewpoint.pitch, 0, -viewpoint.yaw))
            layout.put(f"hand {thing.slot}", spot, turn)
            tags.append((*viewpoint.point(spot - (0, 0, 0.04)), str(thing.tag)))
        return Snapshot(SCENE, layout, viewpoint, self._theme, self._data, tags=tuple(tags))

    def hard_to_see(self) -> list[str]:
        """Return a sentence for each item, and each mark, that covers too few pixels at its fixture."""
        reasons = []
        for name in dict.fromkeys(thing.place for thing in self._home.things.values()):
            visible = self.snapshot(HOUSE.fixtures[name].room, name, {name}).visible()
            for thing in self._home.within(name):
                for look in ("whole", *thing.marks):
                    pixels = visible[body].pixels if (body := f"{thing.tag} {look}") in visible else 0
                    if pixels < (_MIN_ITEM_PIXELS if look == "whole" else _MIN_MARK_PIXELS):
                        reasons.append(f"the {look} {thing.kind} at the {name} shows in {pixels} pixels")
        return reasons

    def _viewpoint_at(self, name: str) -> Viewpoint:
        """Return the viewpoint of someone who stands at a fixture."""
        fixture, placement = HOUSE.fixtures[name], self._placements[name]
        middle = {"low": 0.47, "tall": 1.2, "bin": 0.45, "plant": 0.6}.get(fixture.form, fixture.height + 0.1)
        pitch = {"low": 14.0, "tall": 12.0, "bin": 25.0, "plant": 15.0}.get(fixture.form, 42.0)
        far = 1.25 if fixture.form in ("top", "rug") else 1.4
        x, y, z = placement.point(0, -far * math.cos(math.radians(pitch)), middle + far * math.sin(math.radians(pitch)))
        return Viewpoint((round(x, 3), round(y, 3), round(z, 3)), -placement.turn, -pitch, 50.0)

    def _slot_position(self, name: str, slot: int) -> NDArray[Any]:
        """Return the position of one of a fixture's slots."""
        fixture, (row, column) = HOUSE.fixtures[name], divmod(slot, 4)
        across = 0.24 * (column - 1.5)
        if fixture.form in _SHELVES:
            return self._placements[name].point(across, -0.13, _SHELVES[fixture.form][row])
        return self._placements[name].point(across, (0.19, -0.17)[row], fixture.height + 0.008)

    def _pose_fixture(self, layout: SceneLayout, name: str, is_open: bool, *, is_in_the_way: bool) -> None:
        placement, home = self._placements[name], self._home
        signs = {"dusty": name in home.dusty, "dosed": name in home.dosed, "lit": name == "cooker" and home.cooker_on}
        if HOUSE.fixtures[name].form == "plant":
            signs["dry" if name in home.dry else "watered"] = True
        if HOUSE.fixtures[name].door and not (is_open and is_in_the_way):
            signs["open" if is_open else "shut"] = True
        for body in (name, *(f"{name} {sign}" for sign, shows in signs.items() if shows)):
            layout.put(body, placement.point(0, 0, 0), placement.turn)

    def _pose_item(self, layout: SceneLayout, thing: HouseholdItem, at: NDArray[Any], turn: ArrayLike) -> None:
        paint = _SPOILT if "ruined" in thing.marks else PAINTS[thing.colour].rgb if thing.colour in PAINTS else _WHITE
        layout.put(f"{thing.tag} {'chopped' if 'chopped' in thing.marks else 'whole'}", at, turn, paint)
        marks: list[str] = [mark for mark in thing.marks if mark in _OVERLAID]
        if thing.kind == "pot" and "soup" not in marks and self._home.within(POT):
            marks.append("loaded")
        for mark in marks:
            layout.put(f"{thing.tag} {mark}", at, turn, _SPOILT if "ruined" in thing.marks else (0.93, 0.52, 0.12))
