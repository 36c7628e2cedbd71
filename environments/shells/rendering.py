"""Poses the table for the stills and the clips of a shell game."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dualexam.core.base import seed_from

from .._shared.scenes import PAINTS, SceneLayout, Snapshot, Viewpoint
from . import rules
from .rules import MOMENTS
from .types import Contents, FilmedMove, Glimpse, Initial, Move

SCENE = Path(__file__).with_name("scene.xml")
TABLE_HEIGHT = 0.75
SHAPES = ("ball", "cube", "pyramid", "ring", "cross", "bar")
ORNAMENTS = ("plant", "books", "jug", "candle")
_CORNERS = ((1, 1), (-1, 1), (-1, -1), (1, -1))
_CORNER_OFFSET = 0.5
_LIFT = 0.29
_BEAD_OFFSET = 0.122
"""How far a rolling bead is from the middle of the cover that it has left, and then from the one that it nears."""
_PITCH, _DISTANCE = 52.0, 1.85
_COVER_PAINTS = ((0.74, 0.75, 0.78), (0.78, 0.6, 0.42), (0.93, 0.91, 0.86), (0.42, 0.5, 0.58))


class TableCamera:
    """Takes the pictures of one case. It chooses the room, the ornaments and the colours at random."""

    def __init__(self, initial: Initial, rng: np.random.Generator) -> None:
        self._initial, self._places = initial, rules.places_of(initial.layout, initial.places)
        self._seed, self._theme = int(rng.integers(2**31)), int(rng.integers(3))
        self._cover_paint = _COVER_PAINTS[rng.integers(len(_COVER_PAINTS))]
        self._paints = [str(name) for name in rng.permutation(list(PAINTS))]
        ornaments = rng.permutation(ORNAMENTS)[: initial.landmarks]
        self.ornaments = {str(name): _CORNERS[at] for name, at in zip(ornaments, rng.permutation(4), strict=False)}

    def still(self, title: str, contents: Contents) -> Snapshot:
        """Return the table from the front, with all its covers taken away."""
        layout = self._table()
        for place, content in enumerate(contents):
            self._pose_thing(layout, Glimpse(place, content))
        return self._snapshot(title, layout, orbit=0)

    def clip(self, title: str, step: FilmedMove) -> list[Snapshot]:
        """Return the four frames of a clip: a glimpse, two moments of the move, and the covers at rest."""
        middle = (self._moving(step.move, half) for half in (0, 1))
        layouts = self._resting(step.before), *middle, self._resting(step.after)
        return [self._snapshot(title, layout, self._initial.orbit) for layout in layouts]

    def _resting(self, glimpse: Glimpse | None) -> SceneLayout:
        layout = self._table()
        self._pose_covers(layout, self._places, lifted=glimpse.place if glimpse else None)
        if glimpse:
            self._pose_thing(layout, glimpse)
        return layout

    def _moving(self, move: Move, half: int) -> SceneLayout:
        layout = self._table()
        self._pose_covers(layout, rules.positions(self._places, move, MOMENTS[half]))
        if move.bead:
            near, far = (np.array(self._places[move.bead[end]]) for end in (half, 1 - half))
            spot = near + (far - near) * _BEAD_OFFSET / np.linalg.norm(far - near)
            layout.put("rolling bead", (*spot, TABLE_HEIGHT), paint=self._paints[0])
        for number, (place, quarters) in enumerate(move.turns):
            # The crank starts at an angle of its own, so that it says nothing of the pointer under the cover.
            angle = seed_from(self._seed, place, move.turns) % 360 + 90 * quarters * half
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

    def _pose_thing(self, layout: SceneLayout, glimpse: Glimpse) -> None:
        things, content = self._initial.things, glimpse.content
        if body := self.body_of(glimpse):
            paint = self._paints[content if things == "balls" else 0]
            layout.put(body, (*self._places[glimpse.place], TABLE_HEIGHT), 90 * content * (things == "pointers"), paint)

    def body_of(self, glimpse: Glimpse) -> str | None:
        """Return the name of the body that a lifted cover shows, or None if it shows no beads."""
        form = {"balls": "ball", "pointers": "pointer", "beads": f"beads {glimpse.content}"}.get(self._initial.things)
        return None if form == "beads 0" else f"{form or SHAPES[glimpse.content]} at {glimpse.place}"

    def _snapshot(self, title: str, layout: SceneLayout, orbit: int) -> Snapshot:
        """Return a picture from the place that is drawn for this title, at most `orbit` degrees from the front."""
        yaw = round(float(np.random.default_rng(seed_from(self._seed, title)).uniform(-orbit - 3, orbit + 3)), 1)
        back = 0.1 + _DISTANCE * math.cos(math.radians(_PITCH))
        x, y = -back * math.sin(math.radians(yaw)), -back * math.cos(math.radians(yaw))
        eye = round(x, 3), round(y, 3), round(TABLE_HEIGHT + _DISTANCE * math.sin(math.radians(_PITCH)), 3)
        data = {"things": self._initial.things, "places": self._initial.places}
        return Snapshot(SCENE, layout, Viewpoint(eye, yaw, -_PITCH, 44.0), self._theme, dict(data), caption=title)
