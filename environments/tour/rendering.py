"""Films the tour: a walk through every passage, and the frames that are taken on it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import JsonValue

from .._shared.scenes import SceneLayout, Snapshot, Viewpoint
from .._shared.scenes.viewpoint import HEIGHT, WIDTH
from .home import HEADINGS, STOREY, Home, Room, routes_from
from .rules import RAISED, SIZES, STAIR_RISE, Passage

SCENE = Path(__file__).with_name("scene.xml")
_FOVY, _EYE = 62.0, 1.45
"""The camera's vertical field of view in degrees, and its height in metres."""
_WALKS = 30
"""The number of random walks from which the shortest is chosen."""
_MIN_PIXELS = 500
"""The pixels that each part that decides who can pass must cover, in the frame that is meant to show it."""


@dataclass(frozen=True)
class TourFrames:
    """The frames of a tour, in order."""

    snapshots: list[Snapshot]
    showing: dict[Passage, Snapshot]
    """For each passage, the frame that shows all of it."""


@lru_cache(maxsize=16)
def tour_of(home: Home) -> TourFrames:
    """Return the frames of the tour of a home."""
    walk, camera = _shortest_walk(home), _Camera(home)
    snapshots, showing = [camera.within(walk[0][0], walk[0][1].side_in(walk[0][0]))], dict[Passage, Snapshot]()
    for room, passage in walk:
        beyond, is_new = passage.other(room), passage not in showing
        if is_new:
            showing[passage] = camera.facing(room, passage)
            snapshots += [showing[passage], camera.passing(room, passage)]
        if is_new and passage.changes_level and beyond == passage.rooms[0]:  # From above, the way down is hidden.
            back = camera.facing(beyond, passage)
            showing[passage] = replace(back, caption=f"{back.caption}, looking back")
            snapshots.append(showing[passage])
        else:
            snapshots.append(camera.within(beyond, passage.side_in(beyond)))
    return TourFrames(snapshots, showing)


def unclear_parts(home: Home) -> Iterator[str]:
    """Yield a message for each part of a passage that its frame does not show clearly, found by segmentation."""
    for passage, snapshot in tour_of(home).showing.items():
        visible, number = snapshot.visible(), home.passages.index(passage)
        parts = {"frame": True, "threshold": passage.threshold != "flat", "door": passage.door == "shut"}
        for part in (part for part, is_there in (parts | {"shaft": passage.climbs}).items() if is_there):
            pixels, (left, top, width, height) = visible.get(f"{part} {number}", (0, (0, 0, 0, 0)))
            is_cut = part == "frame" and not (left > 0 < top and left + width < WIDTH and top + height < HEIGHT)
            if pixels < _MIN_PIXELS or is_cut:
                one, other = (home.rooms[room].place for room in passage.rooms)
                yield f"the {part} of the {passage.opening} between places {one} and {other} is not plainly in view"


def _shortest_walk(home: Home) -> list[tuple[int, Passage]]:
    """Return a short walk through every passage. Each step is a room and the passage by which it is left."""
    rng = np.random.default_rng(0)
    return min((list(_walk(home, rng)) for _ in range(_WALKS)), key=len)


def _walk(home: Home, rng: np.random.Generator) -> Iterator[tuple[int, Passage]]:
    """Yield a random walk that always goes to the nearest passage that it has not yet taken."""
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
    """Takes snapshots in one home."""

    def __init__(self, home: Home) -> None:
        self._home, self._data = home, _template_data(home)

    def facing(self, room: int, passage: Passage) -> Snapshot:
        """Return a snapshot that faces a passage from across the room."""
        return self._snapshot(room, passage.side_in(room), (0.4, 3.55, _EYE), -6.0, -8.0)

    def passing(self, room: int, passage: Passage) -> Snapshot:
        """Return a snapshot from close to a passage, lowered to suit its height, or from inside its shaft."""
        side, is_up = passage.side_in(room), room == passage.rooms[0]
        if passage.opening == "stairs":
            height = _EYE + STOREY / 2 * (1 if is_up else -1)
            return self._snapshot(room, side, (0.0, -3.6, height), 180.0, -14.0 if is_up else -26.0, passage)
        if passage.opening == "ladder":
            return self._snapshot(room, side, (0.2, 0.5, _EYE), -8.0, 24.0 if is_up else -42.0, passage)
        if passage.opening == "lift":
            return self._snapshot(room, side, (-0.25, 0.7, _EYE), 18.0, -10.0)
        eye = min(1.15, SIZES[passage.opening][1] / 2 + 0.4)
        if passage.changes_level and is_up:
            eye += RAISED
        return self._snapshot(room, side, (-0.55, 1.75, eye), 16.0, -17.0)

    def within(self, room: int, entered_by: int) -> Snapshot:
        """Return a snapshot of a room from the wall by which it was entered."""
        depth = 2 * self._home.rooms[room].half[1 - entered_by % 2]
        turn = 28.0 if self._home.rooms[room].look % 2 else -28.0
        return self._snapshot(room, (entered_by + 2) % 4, (0.0, depth - 0.45, _EYE + 0.1), turn, -12.0)

    def _snapshot(
        self,
        index: int,
        side: int,
        at: tuple[float, float, float],
        turn: float,
        pitch: float,
        shaft: Passage | None = None,
    ) -> Snapshot:
        """Return a snapshot that faces one wall of a room.

        `at` gives the camera's distance to the right of the middle of that wall, back from it, and above the floor.
        """
        room, ahead, right = self._home.rooms[index], np.array(HEADINGS[side]), np.array(HEADINGS[(side + 1) % 4])
        x, y = (room.wall(side) + right * at[0] - ahead * at[1]).round(3).tolist()
        viewpoint = Viewpoint((x, y, room.base + at[2]), 90.0 * side + turn, pitch, _FOVY)
        floors = {self._home.rooms[each].floor for each in shaft.rooms} if shaft else {room.floor}
        layout = self._layout(floors, viewpoint)
        is_on_stairs = at[1] < 0
        layout.put("lamp", (x, y, room.base + at[2] - _EYE) if is_on_stairs else (*room.centre, room.floor * STOREY))
        caption = "On the stairs" if is_on_stairs else f"Place {room.place}"
        return Snapshot(SCENE, layout, viewpoint, self._home.theme, self._data, caption)

    def _layout(self, floors: set[int], viewpoint: Viewpoint) -> SceneLayout:
        """Return a layout of only what may be in view, since the renderer draws everything that it is given."""
        layout, rooms = SceneLayout(), self._home.rooms
        shown = {index for index, room in enumerate(rooms) if room.floor in floors and is_ahead(room, viewpoint)}
        for index in sorted(shown):
            layout.put(f"room {index}", (*rooms[index].centre, rooms[index].base))
        for number, passage in enumerate(self._home.passages):
            if shown.intersection(passage.rooms):
                lower, upper = (rooms[room] for room in passage.rooms)
                height = lower.base if passage.climbs else upper.base
                layout.put(f"passage {number}", (*lower.wall(passage.side), height), -90.0 * passage.side)
        return layout


def is_ahead(room: Room, viewpoint: Viewpoint) -> bool:
    """Return whether the circle around a room reaches into the quarter of the floor plan that the camera faces."""
    across, _, along = (
        np.append(np.subtract(room.centre, viewpoint.eye[:2]), 0) @ Viewpoint((0, 0, 0), viewpoint.yaw).axes
    )
    return bool((abs(across) - 1.3 * along) / np.hypot(1, 1.3) < np.hypot(*room.half))


def _template_data(home: Home) -> JsonValue:
    """Return the home as the scene's template receives it."""

    def hole(index: int, side: int) -> JsonValue:
        """Return the width of the hole in a wall and its bottom and top above the floor, or None."""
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
