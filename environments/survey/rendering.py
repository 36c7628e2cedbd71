"""Photographs each passage three times, and checks that the photos show what decides the answer."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import JsonValue

from .._shared.scenes import Array, SceneLayout, Snapshot, Viewpoint
from .._shared.scenes.viewpoint import HEIGHT, WIDTH
from ..tour.home import HEADINGS, STOREY
from ..tour.rendering import is_ahead
from ..tour.rules import STAIR_RISE
from .furniture import SQUARE
from .generation import HALF, Building
from .rules import BODIES, MARGIN_SHARES, MESH, Way
from .tubes import RADIUS, corners

SCENE = Path(__file__).with_name("scene.xml")
TILE, BAND = 0.2, 0.1
"""The side of a floor tile and the length of a band on the measuring pole, in metres."""
_FACE = 0.09
"""How far the face of a door frame lies from the middle of its wall, in metres."""
_PEN, _RAIL, _INNER_POST = 1.1, 0.6, (0.5, 0.3)
"""Half the width of a gate's railings, their height, and how far its inner post stands aside and out, in metres."""
_STANDPOINTS = 6
"""The number of random standpoints from which the one with the clearest view of the furniture is chosen."""
_SEARCH = ((300, 18.0), (300, 14.0), (2000, 11.0))
"""The stages of the search for a view of a tube or a gate: how many standpoints are tried, and what clarity ends it."""
_MIN_CLARITY = 8.0
"""The least clarity that is fair, in pixels."""
_MIN_SQUARE_PIXELS = 8
"""The least length of each side of a square of the mat, at the foot of a post."""
_MIN_PIECE_PIXELS, _MIN_MARGIN_PIXELS = 500, 2
"""The area that each piece of furniture must cover, and the length that a close call must span in its close-up."""


class Photos(NamedTuple):
    """The photos of one passage, in the order in which they are shown."""

    side_a: Snapshot
    close_up: Snapshot
    side_b: Snapshot


@lru_cache(maxsize=16)
def photos_of(building: Building) -> list[Photos]:
    """Return the photos of each passage of a building."""
    camera, photos = _Camera(building), []
    for number, (way, follows) in enumerate(zip(building.ways, building.follows, strict=True), 1):
        first = f"{number}A, same room as {number - 1}B" if follows else f"{number}A"
        side_a, side_b = camera.across(way, way.rooms[0], first), camera.across(way, way.rooms[1], f"{number}B")
        photos.append(Photos(side_a, camera.close_up(way, f"{number}, close up"), side_b))
    return photos


@lru_cache(maxsize=16)
def unclear_parts(building: Building) -> tuple[str, ...]:
    """Return a message for each landmark and each close call that its photo does not show clearly."""
    return tuple(
        fault
        for number, (way, photos) in enumerate(zip(building.ways, photos_of(building), strict=True), 1)
        for fault in (
            *_hidden_parts(building, way.rooms[0], photos.side_a, f"{number}A"),
            *_hidden_parts(building, way.rooms[1], photos.side_b, f"{number}B"),
            *_unclear_limit(building, way, photos.close_up.viewpoint, number),
        )
    )


def _hidden_parts(building: Building, room: int, photo: Snapshot, side: str) -> Iterator[str]:
    if building.tubes:
        tube = _tube_in(building, room)
        if _clarity(tube, photo.viewpoint) < _MIN_CLARITY or not all(map(_is_inside, map(photo.viewpoint.point, tube))):
            yield f"a bend of the tube is not plainly in view in photo {side}"
        return
    visible = photo.visible()
    for index in range(building.initial.parts):
        pixels, (left, top, width, height) = visible.get(f"piece {room} {index}", (0, (0, 0, 0, 0)))
        if pixels < _MIN_PIECE_PIXELS or not (_is_inside((left, top)) and _is_inside((left + width, top + height))):
            yield f"a piece of furniture is not plainly in view in photo {side}"


def _unclear_limit(building: Building, way: Way, viewpoint: Viewpoint, number: int) -> Iterator[str]:
    """Yield a message unless both ends of the measure are in view, and far enough from where any body's would be."""
    if way.gate:
        line = _gate_at(building, way, way.gate)
        feet = line[[0, -1]]
        squares = [
            math.dist(*map(viewpoint.point, (foot, foot + side))) for foot in feet for side in MESH * np.eye(3)[:2]
        ]
        is_plain = _clarity(line, viewpoint) >= _MIN_CLARITY and min(squares) >= _MIN_SQUARE_PIXELS
        if not is_plain or not all(_is_inside(viewpoint.point(foot)) for foot in feet):
            yield f"the squares between the posts of passage {number} cannot be counted in its close-up"
    if way.limit is None:
        return

    def pixel(right: float, height: float) -> tuple[int, int]:
        return viewpoint.point(_beside(building, way, way.rooms[0], right, _FACE, height))

    nearest = min(map(way.clearance, BODIES.values())) * MARGIN_SHARES[way.limit]
    if way.limit == "width":
        ends = [pixel(-way.size / 2, 0), pixel(way.size / 2, 0)]
    else:
        ends = [pixel(0, 0), pixel(0, way.size)]
    span = math.dist(*ends) * nearest / way.size
    if span < _MIN_MARGIN_PIXELS or not all(map(_is_inside, ends)):
        yield f"the {way.limit} of passage {number} is too near a body's limit to judge from its close-up"


def _clarity(line: Array, viewpoint: Viewpoint) -> float:
    """Return the least distance in pixels from an end or a bend of a line to any run that it is not a part of.

    If it is more than the line's thickness, runs may cross in the picture, but every end and bend is in plain view.
    """
    seen = (line - viewpoint.eye) @ viewpoint.axes
    points = viewpoint.focal * seen[:, :2] / seen[:, 2:]
    runs, offsets = np.diff(points, axis=0), points[:, None] - points[:-1]
    shares = ((offsets * runs).sum(axis=2) / (runs**2).sum(axis=1)).clip(0, 1)
    distances = np.linalg.norm(offsets - shares[..., None] * runs, axis=2)
    is_own = np.eye(len(points), len(runs), dtype=bool) | np.eye(len(points), len(runs), k=-1, dtype=bool)
    return round(float(distances[~is_own].min()), 3)


def _clear_view(line: Array, standpoint: Callable[[], Viewpoint]) -> Viewpoint:
    """Return a random viewpoint from which a line is very clear. The longer the search takes, the less it asks for."""
    best = standpoint()
    clearest = _clarity(line, best)
    for tries, enough in _SEARCH:
        for _ in range(tries):
            if clearest >= enough:
                return best
            viewpoint = standpoint()
            if (clarity := _clarity(line, viewpoint)) > clearest:
                best, clearest = viewpoint, clarity
    return best


def _tube_in(building: Building, index: int) -> Array:
    room = building.rooms[index]
    return np.asarray(corners(building.tubes[index]) + np.array([*room.centre, room.base]))


def _railings(gate: tuple[float, float], shift: tuple[float, float]) -> list[list[float]]:
    """Return a gate's line from one post's foot round to the other's, as points to the right, out and up."""
    hand = math.copysign(1, gate[0])
    x, y = round(MESH * shift[0] - hand * _INNER_POST[0], 3), round(MESH * shift[1] + _INNER_POST[1], 3)
    far_x, far_y = round(x + MESH * gate[0], 3), round(y + MESH * gate[1], 3)
    rail = [(x, y), (-hand * _PEN, y), (-hand * _PEN, 0), (hand * _PEN, 0), (hand * _PEN, far_y), (far_x, far_y)]
    return [[x, y, 0], *([*point, _RAIL] for point in rail), [far_x, far_y, 0]]


def _gate_at(building: Building, way: Way, gate: tuple[float, float]) -> Array:
    return np.array([_beside(building, way, way.rooms[0], *point) for point in _railings(gate, way.shift)])


def _is_inside(point: tuple[int, int]) -> bool:
    return 0 < point[0] < WIDTH and 0 < point[1] < HEIGHT


def _beside(building: Building, way: Way, index: int, right: float, back: float, height: float) -> Array:
    """Return the point in a room that lies to the right of a passage's middle, back from it, and above the floor."""
    room, side = building.rooms[index], way.side_in(index)
    across, ahead = np.array(HEADINGS[(side + 1) % 4]), np.array(HEADINGS[side])
    return np.append(room.wall(side) + across * (way.offset_in(index) + right) - ahead * back, room.base + height)


class _Camera:
    """Takes snapshots in one building."""

    def __init__(self, building: Building) -> None:
        self._building, self._data = building, _template_data(building)
        self._rng = np.random.default_rng(building.seed)

    def across(self, way: Way, index: int, caption: str) -> Snapshot:
        """Return a snapshot that looks toward a passage over a room's landmark, from where the landmark is clear."""
        room = self._building.rooms[index]
        if self._building.tubes:
            viewpoint = _clear_view(_tube_in(self._building, index), lambda: self._standpoint(way, index))
        else:
            viewpoints = (self._standpoint(way, index) for _ in range(_STANDPOINTS))
            viewpoint = min(viewpoints, key=lambda each: self._overlap(index, each))
        snapshot = self._snapshot(index, viewpoint, caption)
        if self._building.initial.shut_doors:
            snapshot.layout.put("doors", (*room.centre, room.base))
        return snapshot

    def _standpoint(self, way: Way, index: int) -> Viewpoint:
        """Return a random viewpoint that faces a room's landmark, with the passage in the far wall."""
        room, rng = self._building.rooms[index], self._rng
        yaw = round(90.0 * way.side_in(index) + rng.uniform(8, 35) * rng.choice((-1, 1)), 1)
        if self._building.tubes:
            distance, height, aim, fovy = rng.uniform(2.5, 2.85), rng.uniform(1.8, 2.55), 0.68, 54.0
        else:
            distance, height, aim, fovy = 2.9, 2.55, 0.7, 62.0
        x, y = (room.centre - distance * np.array([np.sin(np.radians(yaw)), np.cos(np.radians(yaw))])).round(3).tolist()
        pitch = round(math.degrees(math.atan2(aim - height, distance)), 1)
        return Viewpoint((x, y, round(room.base + height, 3)), yaw, pitch, fovy)

    def close_up(self, way: Way, caption: str) -> Snapshot:
        """Return a slanting snapshot of a passage from side A, with the measuring pole if it has a limit."""
        if way.gate:
            line = _gate_at(self._building, way, way.gate)
            viewpoint = _clear_view(line, lambda: self._above((line[0] + line[-1]) / 2, way.side))
            return self._snapshot(way.rooms[0], viewpoint, caption)
        is_tall = way.climbs or (way.limit == "height" and way.size > 1.15)
        distance, eye, pitch = (2.1, 1.15, -7.0) if is_tall else (1.6, 0.95, -14.0)
        distance, eye = distance * self._rng.uniform(0.95, 1.1), eye * self._rng.uniform(0.85, 1.05)
        slant = self._building.initial.slant * self._rng.uniform(0.7, 1) * self._rng.choice((-1, 1))
        right, back = -distance * np.sin(np.radians(slant)), distance * np.cos(np.radians(slant))
        x, y, z = _beside(self._building, way, way.rooms[0], right, back, eye).round(3).tolist()
        viewpoint = Viewpoint((x, y, z), round(90.0 * way.side + float(slant), 1), pitch, 60.0)
        snapshot = self._snapshot(way.rooms[0], viewpoint, caption)
        if way.limit:
            far_side = np.sign(slant or 1) * (way.measures["width"] / 2 + 0.3)
            snapshot.layout.put("pole", _beside(self._building, way, way.rooms[0], far_side, _FACE + 0.02, 0))
        return snapshot

    def _above(self, spot: Array, side: int) -> Viewpoint:
        """Return a random viewpoint that looks down at a spot on the floor in front of a wall."""
        rng = self._rng
        yaw = round(90.0 * side + self._building.initial.slant * rng.uniform(0.4, 1) * float(rng.choice((-1, 1))), 1)
        distance, height = rng.uniform(1.25, 1.5), rng.uniform(1.25, 1.5)
        back = (-distance * math.sin(math.radians(yaw)), -distance * math.cos(math.radians(yaw)), height)
        x, y, z = (spot + back).round(3).tolist()
        return Viewpoint((x, y, z), yaw, round(7 - math.degrees(math.atan2(height, distance)), 1), 56.0)

    def _overlap(self, index: int, viewpoint: Viewpoint) -> float:
        """Return the largest share of a piece's bounding rectangle that another piece's covers."""
        room = self._building.rooms[index]
        middles = [(x * SQUARE, y * SQUARE, 0.4) for x, y, _ in sorted(self._building.furniture[index])]
        x, y, depth = ((np.add(middles, (*room.centre, room.base)) - viewpoint.eye) @ viewpoint.axes).T
        centres, halves = np.column_stack([x, y]) / depth[:, None], np.outer(1 / depth, (0.3, 0.45))
        low, high = centres - halves, centres + halves
        shared = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low)).clip(0).prod(axis=2)
        return round(float((shared / shared.diagonal() - np.eye(len(middles))).max()), 6)

    def _snapshot(self, index: int, viewpoint: Viewpoint, caption: str) -> Snapshot:
        """Return a snapshot from inside a room, of only what may be in view."""
        layout, rooms = SceneLayout(), self._building.rooms
        here = rooms[index]
        shown = {room.place for room in rooms if room.floor == here.floor and is_ahead(room, viewpoint)}
        for each in sorted(shown):
            layout.put(f"room {each}", (*rooms[each].centre, here.base))
        for number, way in enumerate(self._building.ways):
            if shown.intersection(way.rooms):
                first = min(way.rooms) if way.climbs else way.rooms[0]
                layout.put(f"way {number}", _beside(self._building, way, first, 0, 0, 0), -90.0 * way.side_in(first))
        layout.put("lamp", (*here.centre, here.base))
        return Snapshot(SCENE, layout, viewpoint, self._building.seed % 3, self._data, caption)


def _template_data(building: Building) -> JsonValue:
    """Return the building as the scene's template receives it."""

    def wall(index: int, side: int) -> JsonValue:
        """Return the left, right and top of the hole in a wall, or else what hangs on it."""
        for way in (each for each in building.ways if index in each.rooms and each.side_in(index) == side):
            middle, half = way.offset_in(index), way.measures["width"] / 2
            return [round(middle - half, 4), round(middle + half, 4), way.measures["height"]]
        beyond = tuple(np.add(building.rooms[index].cell, HEADINGS[side]))
        return "picture" if any(room.cell == beyond for room in building.rooms) else "window"

    rooms: list[JsonValue] = [
        {
            "paint": room.look,
            "walls": [wall(room.place, side) for side in range(4)],
            "pieces": [[x, y, facing] for x, y, facing in sorted(building.furniture[room.place])]
            if building.furniture
            else [],
            "tube": corners(building.tubes[room.place]).round(3).tolist() if building.tubes else [],
        }
        for room in building.rooms
    ]
    ways: list[JsonValue] = [
        {
            "opening": way.opening,
            "railings": [[*point] for point in _railings(way.gate, way.shift)] if way.gate else None,
            **{str(name): size for name, size in way.measures.items()},
        }
        for way in building.ways
    ]
    sizes = {"storey": STOREY, "rise": STAIR_RISE, "half": HALF, "square": SQUARE, "tile": TILE, "band": BAND}
    return {"setting": building.initial.setting, "rooms": rooms, "ways": ways, "radius": RADIUS, "mesh": MESH, **sizes}
