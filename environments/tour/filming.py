"""The tour: a walk that takes every passage, and the frames that are taken on it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import JsonValue

from .._shared.scenes import Layout, Take, Viewpoint
from .._shared.scenes.viewpoint import HEIGHT, WIDTH
from .home import HEADINGS, STOREY, Home, Room, routes_from
from .passages import RAISED, SIZES, STAIR_RISE, Passage

SCENE = Path(__file__).with_name("scene.xml")
_FOVY, _EYE = 62.0, 1.45
_WALKS = 30
_LEAST_PIXELS = 500
"""Of each part that decides who passes, in the frame that is meant to show it."""


@dataclass(frozen=True)
class Tour:
    takes: list[Take]
    showing: dict[Passage, Take]
    """The frame that shows each passage whole."""


@lru_cache(maxsize=16)
def tour_of(home: Home) -> Tour:
    walk, camera = _shortest_walk(home), _Camera(home)
    takes, showing = [camera.within(walk[0][0], walk[0][1].side_in(walk[0][0]))], dict[Passage, Take]()
    for room, passage in walk:
        beyond, is_new = passage.other(room), passage not in showing
        if is_new:
            showing[passage] = camera.facing(room, passage)
            takes += [showing[passage], camera.passing(room, passage)]
        if is_new and passage.changes_level and beyond == passage.rooms[0]:  # From above, the way down is hidden.
            back = camera.facing(beyond, passage)
            showing[passage] = replace(back, caption=f"{back.caption}, looking back")
            takes.append(showing[passage])
        else:
            takes.append(camera.within(beyond, passage.side_in(beyond)))
    return Tour(takes, showing)


def hidden(home: Home) -> Iterator[str]:
    """By segmentation: each part of a passage that its frame does not plainly show."""
    for passage, take in tour_of(home).showing.items():
        visible, number = take.visible(), home.passages.index(passage)
        parts = {"frame": True, "threshold": passage.threshold != "flat", "door": passage.door == "shut"}
        for part in (part for part, is_there in (parts | {"shaft": passage.climbs}).items() if is_there):
            pixels, (left, top, width, height) = visible.get(f"{part} {number}", (0, (0, 0, 0, 0)))
            is_cut = part == "frame" and not (left > 0 < top and left + width < WIDTH and top + height < HEIGHT)
            if pixels < _LEAST_PIXELS or is_cut:
                one, other = (home.rooms[room].place for room in passage.rooms)
                yield f"the {part} of the {passage.opening} between places {one} and {other} is not plainly in view"


def _shortest_walk(home: Home) -> list[tuple[int, Passage]]:
    """Each passage with the room from which it is taken."""
    rng = np.random.default_rng(0)
    return min((list(_walk(home, rng)) for _ in range(_WALKS)), key=len)


def _walk(home: Home, rng: np.random.Generator) -> Iterator[tuple[int, Passage]]:
    here = int(rng.choice([index for index, room in enumerate(home.rooms) if room.floor == 0]))
    left = [home.passages[index] for index in rng.permutation(len(home.passages))]
    while left:
        routes = routes_from(here, home.passages)
        nearest = min((room for each in left for room in each.rooms), key=lambda room: len(routes[room]))
        for there in routes[nearest][1:]:
            yield here, next(each for each in home.ways_out[here] if there in each.rooms)
            here = there
        passage = min((each for each in left if here in each.rooms), key=lambda each: each.climbs)
        left.remove(passage)
        yield here, passage
        here = passage.other(here)


class _Camera:
    def __init__(self, home: Home) -> None:
        self._home, self._data = home, _for_the_scene(home)

    def facing(self, room: int, passage: Passage) -> Take:
        return self._take(room, passage.side_in(room), (0.4, 3.55, _EYE), -6.0, -8.0)

    def passing(self, room: int, passage: Passage) -> Take:
        """Nearer, and as low as it is; or in its shaft."""
        side, is_up = passage.side_in(room), room == passage.rooms[0]
        if passage.opening == "stairs":
            height = _EYE + STOREY / 2 * (1 if is_up else -1)
            return self._take(room, side, (0.0, -3.6, height), 180.0, -14.0 if is_up else -26.0, passage)
        if passage.opening == "ladder":
            return self._take(room, side, (0.2, 0.5, _EYE), -8.0, 24.0 if is_up else -42.0, passage)
        if passage.opening == "lift":
            return self._take(room, side, (-0.25, 0.7, _EYE), 18.0, -10.0)
        eye = min(1.15, SIZES[passage.opening][1] / 2 + 0.4) + RAISED * (passage.changes_level and is_up)
        return self._take(room, side, (-0.55, 1.75, eye), 16.0, -17.0)

    def within(self, room: int, entered_by: int) -> Take:
        depth = 2 * self._home.rooms[room].half[1 - entered_by % 2]
        turn = 28.0 if self._home.rooms[room].look % 2 else -28.0
        return self._take(room, (entered_by + 2) % 4, (0.0, depth - 0.45, _EYE + 0.1), turn, -12.0)

    def _take(
        self,
        index: int,
        side: int,
        at: tuple[float, float, float],
        turn: float,
        pitch: float,
        shaft: Passage | None = None,
    ) -> Take:
        """`at` is to the right of the middle of that wall, back from it, and above the floor."""
        room, ahead, right = self._home.rooms[index], np.array(HEADINGS[side]), np.array(HEADINGS[(side + 1) % 4])
        x, y = (room.wall(side) + right * at[0] - ahead * at[1]).round(3).tolist()
        viewpoint = Viewpoint((x, y, room.base + at[2]), 90.0 * side + turn, pitch, _FOVY)
        floors = {self._home.rooms[each].floor for each in shaft.rooms} if shaft else {room.floor}
        layout = self._layout(floors, viewpoint)
        is_on_stairs = at[1] < 0
        layout.put("lamp", (x, y, room.base + at[2] - _EYE) if is_on_stairs else (*room.centre, room.floor * STOREY))
        caption = "On the stairs" if is_on_stairs else f"Place {room.place}"
        return Take(SCENE, layout, viewpoint, self._home.theme, self._data, caption)

    def _layout(self, floors: set[int], viewpoint: Viewpoint) -> Layout:
        """Only what may be in view, since the renderer draws all that it is given."""
        layout, rooms = Layout(), self._home.rooms
        shown = {index for index, room in enumerate(rooms) if room.floor in floors and _is_ahead(room, viewpoint)}
        for index in sorted(shown):
            layout.put(f"room {index}", (*rooms[index].centre, rooms[index].base))
        for number, passage in enumerate(self._home.passages):
            if shown.intersection(passage.rooms):
                lower, upper = (rooms[room] for room in passage.rooms)
                height = lower.base if passage.climbs else upper.base
                layout.put(f"passage {number}", (*lower.wall(passage.side), height), -90.0 * passage.side)
        return layout


def _is_ahead(room: Room, viewpoint: Viewpoint) -> bool:
    """Whether its circle reaches into the quarter of the plan that the camera faces."""
    across, _, along = (
        np.append(np.subtract(room.centre, viewpoint.eye[:2]), 0) @ Viewpoint((0, 0, 0), viewpoint.yaw).axes
    )
    return bool((abs(across) - 1.3 * along) / np.hypot(1, 1.3) < np.hypot(*room.half))


def _for_the_scene(home: Home) -> JsonValue:
    def hole(index: int, side: int) -> JsonValue:
        """Its width, and its bottom and top above this room's floor."""
        for passage in (each for each in home.ways_out[index] if each.side_in(index) == side):
            width, height = SIZES[passage.opening]
            bottom = 0.0 if passage.climbs else round(home.rooms[passage.rooms[1]].base - home.rooms[index].base, 3)
            return [width, bottom, bottom + height]
        return None

    rooms: list[JsonValue] = [
        room.model_dump(mode="json", include={"half", "raised", "kind", "look"})
        | {"holes": [hole(index, side) for side in range(4)]}
        for index, room in enumerate(home.rooms)
    ]
    passages: list[JsonValue] = [
        each.model_dump(mode="json", include={"opening", "threshold", "door"})
        | {"size": [*SIZES[each.opening]], "upstand": each.upstand}
        for each in home.passages
    ]
    return {"rooms": rooms, "passages": passages, "storey": STOREY, "raised": RAISED, "rise": STAIR_RISE}
