"""Poses the table for the stills and the clips of a shell game."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dualexam.core.base import seed_from

from .._shared.scenes import PAINTS, SceneLayout, Snapshot, Viewpoint
from . import rules
from .rules import MOMENTS
from .tiles import SQUARE, centred, draw_tiles
from .types import Contents, FilmedMove, Glimpse, Initial, Move

SCENE = Path(__file__).with_name("scene.xml")
TABLE_HEIGHT = 0.75
SHAPES = ("ball", "cube", "pyramid", "ring", "cross", "bar")
ORNAMENTS = ("plant", "books", "jug", "candle")
_CORNERS = ((1, 1), (-1, -1), (1, -1), (-1, 1))
"""The last corner lies under the caption of a still, so it gets an ornament only when all four do."""
_CORNER_OFFSET = 0.5
_LIFT = 0.29
_BEAD_OFFSET = 0.122
"""How far a rolling bead is from the middle of the cover that it has left, and then from the one that it nears."""
_PITCH, _DISTANCE = 55.0, 1.85
_STILL_FOVY, _CLIP_FOVY = 33.0, 41.0
_HANDHELD_DEGREES = 50
_BEAD_SPOTS = [
    (0.036 * (across + up / 2), 0.036 * up * math.sqrt(3) / 2)
    for across in range(-2, 3)
    for up in range(-2, 3)
    if abs(across + up) <= 2
]
"""The 19 spots of a mat on which a bead may lie, far enough apart for each to be counted."""
_COVER_PAINTS = ((0.74, 0.75, 0.78), (0.78, 0.6, 0.42), (0.93, 0.91, 0.86), (0.42, 0.5, 0.58))


class TableCamera:
    """Takes the pictures of one case. It chooses the room, the ornaments and the colours at random."""

    def __init__(self, initial: Initial, rng: np.random.Generator) -> None:
        self._initial, self._places = initial, rules.places_of(initial.layout, initial.places)
        self._seed, self._theme = int(rng.integers(2**31)), int(rng.integers(3))
        self._cover_paint = _COVER_PAINTS[rng.integers(len(_COVER_PAINTS))]
        self._paints = [str(name) for name in rng.permutation(list(PAINTS))]
        ornaments = rng.permutation(ORNAMENTS)[: initial.landmarks]
        corners = rng.permutation(max(3, initial.landmarks))
        self.ornaments = {str(name): _CORNERS[at] for name, at in zip(ornaments, corners, strict=False)}
        self.tiles = draw_tiles(initial.cells, initial.kinds, rng) if initial.things == "tiles" else []

    def still(self, title: str, contents: Contents) -> Snapshot:
        """Return the table from the front, with all its covers taken away."""
        layout = self._table()
        for place, content in enumerate(contents):
            self._pose_thing(layout, Glimpse(place, content), title)
        return self._snapshot(title, layout, self._yaw(3, title), _STILL_FOVY)

    def clip(self, title: str, step: FilmedMove) -> list[Snapshot]:
        """Return the frames of a clip: a glimpse, two moments of the move, and the second glimpse if there is one."""
        middle = (self._moving(step.move, half) for half in (0, 1))
        layouts = [self._resting(step.before, title), *middle]
        layouts += [self._resting(step.after, f"{title}, after")] if step.after else []
        yaw, sway = self._yaw(self._initial.orbit + 3, title), _HANDHELD_DEGREES * self._initial.handheld
        return [
            self._snapshot(title, layout, yaw + self._yaw(sway, title, frame), _CLIP_FOVY)
            for frame, layout in enumerate(layouts)
        ]

    def _resting(self, glimpse: Glimpse, title: str) -> SceneLayout:
        layout = self._table()
        self._pose_covers(layout, self._places, lifted=glimpse.place)
        self._pose_thing(layout, glimpse, title)
        return layout

    def _moving(self, move: Move, half: int) -> SceneLayout:
        layout = self._table()
        self._pose_covers(layout, rules.positions(self._places, move, MOMENTS[half]))
        if move.bead:
            near, far = (np.array(self._places[move.bead[end]]) for end in (half, 1 - half))
            spot = near + (far - near) * _BEAD_OFFSET / np.linalg.norm(far - near)
            layout.put("rolling bead", (*spot, TABLE_HEIGHT))
        for number, (place, notches) in enumerate(move.turns):
            # The crank starts at an angle of its own, so that it says nothing of the pointer under the cover.
            angle = seed_from(self._seed, place, move.turns) % 360 + 90 * notches * half
            layout.put(f"crank {number}", (*self._places[place], TABLE_HEIGHT), angle)
        return layout

    def _table(self) -> SceneLayout:
        layout = SceneLayout()
        for place, spot in enumerate(self._places):
            layout.put(f"mat {place}", (*spot, TABLE_HEIGHT))
        for name, corner in self.ornaments.items():
            layout.put(name, (*np.multiply(corner, _CORNER_OFFSET), TABLE_HEIGHT))
        return layout

    def _pose_covers(self, layout: SceneLayout, spots: Sequence[rules.Point], lifted: int | None = None) -> None:
        for cover, spot in enumerate(spots):
            layout.put(f"cover {cover}", (*spot, TABLE_HEIGHT + _LIFT * (cover == lifted)), paint=self._cover_paint)

    def _pose_thing(self, layout: SceneLayout, glimpse: Glimpse, title: str) -> None:
        """Put what a cover hides on its mat. Tiles and beads lie in another way each time that they are seen."""
        things, content, (x, y) = self._initial.things, glimpse.content, self._places[glimpse.place]
        rng = np.random.default_rng(seed_from(self._seed, title, glimpse.place))
        spin, paint = rng.uniform(0, 360), self._paints[content if things == "balls" else 0]
        if things != "beads":
            turn = {"tiles": spin, "pointers": 360 * content / self._initial.kinds}.get(things, 0)
            layout.put(self.bodies_of(glimpse)[0], (x, y, TABLE_HEIGHT), turn, paint)
            return
        cos, sin = math.cos(spin), math.sin(spin)
        for body, (across, up) in zip(self.bodies_of(glimpse), rng.permutation(_BEAD_SPOTS), strict=False):
            layout.put(body, (x + across * cos - up * sin, y + across * sin + up * cos, TABLE_HEIGHT), paint=paint)

    def bodies_of(self, glimpse: Glimpse) -> list[str]:
        """Return the names of the bodies that a lifted cover shows."""
        things, content = self._initial.things, glimpse.content
        if things == "beads":
            return [f"bead {number} at {glimpse.place}" for number in range(self._initial.fewest + content)]
        form = {"balls": "ball", "pointers": "pointer", "tiles": f"tile {content}"}.get(things)
        return [f"{form or SHAPES[content]} at {glimpse.place}"]

    def _yaw(self, most: float, *about: object) -> float:
        """Draw the degrees by which the camera stands to one side."""
        return round(float(np.random.default_rng(seed_from(self._seed, *about)).uniform(-most, most)), 1)

    def _snapshot(self, title: str, layout: SceneLayout, yaw: float, fovy: float) -> Snapshot:
        back = 0.1 + _DISTANCE * math.cos(math.radians(_PITCH))
        x, y = -back * math.sin(math.radians(yaw)), -back * math.cos(math.radians(yaw))
        eye = round(x, 3), round(y, 3), round(TABLE_HEIGHT + _DISTANCE * math.sin(math.radians(_PITCH)), 3)
        initial = self._initial
        data: Any = {"things": initial.things, "places": initial.places, "beads": initial.fewest + initial.kinds - 1}
        data |= {"square": SQUARE, "tiles": [centred(tile) for tile in self.tiles]}
        return Snapshot(SCENE, layout, Viewpoint(eye, yaw, -_PITCH, fovy), self._theme, data, caption=title)
