"""Draws the plan of a site, photographs each doorway, and checks that the photos show what decides the answer."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from pydantic import JsonValue

from dualexam.core import Image

from .._shared.plans import Plan
from .._shared.scenes import SceneLayout, Snapshot, Viewpoint
from .._shared.scenes.viewpoint import HEIGHT, WIDTH
from .generation import Site
from .rules import BODIES, MARGIN_SHARES

SCENE = Path(__file__).with_name("scene.xml")
TILE, BAND = 0.2, 0.1
"""The side of a paving tile and the length of a band on the measuring pole, in metres."""
_STYLES = {"garden": "hedges", "ruin": "stone", "depot": "steel"}
_FACE = 0.09
"""How far the face of a door frame lies from the middle of its wall, in metres."""
_MIN_MARGIN_PIXELS = 4
"""The length that a close call must span in its close-up."""


def plan_of(site: Site, letters: Mapping[int, str]) -> Image:
    """Return the site from above, with its numbered doorways and with a letter in some of its rooms."""
    plan = Plan(site.maze, _STYLES[site.initial.setting], [way.cell for way in site.ways])
    for number, way in enumerate(site.ways, 1):
        plan.mark(way.cell, str(number))
    for room, letter in letters.items():
        plan.mark(site.flags[room], letter, "#ffd21f")
    return plan.canvas.image()


def close_ups(site: Site) -> list[Snapshot]:
    """Return a slanting snapshot of each doorway, with the measuring pole beside it."""
    rng, snapshots = np.random.default_rng(site.seed), []
    ways: list[JsonValue] = [{str(name): size for name, size in way.measures.items()} for way in site.ways]
    data: JsonValue = {"setting": site.initial.setting, "ways": ways, "tile": TILE, "band": BAND}
    for number, way in enumerate(site.ways, 1):
        is_tall = way.limit == "height" and way.size > 1.15
        distance, eye, pitch = (2.1, 1.15, -7.0) if is_tall else (1.6, 0.95, -14.0)
        distance, eye = distance * rng.uniform(0.95, 1.1), eye * rng.uniform(0.85, 1.05)
        slant = round(site.initial.slant * rng.uniform(0.7, 1) * float(rng.choice((-1, 1))), 1)
        x, y = -distance * math.sin(math.radians(slant)), -distance * math.cos(math.radians(slant))
        layout = SceneLayout()
        layout.put(f"way {number}", (0, 0, 0))
        layout.put("pole", (math.copysign(way.measures["width"] / 2 + 0.12, slant), -_FACE - 0.01, 0))
        viewpoint = Viewpoint((round(x, 3), round(y, 3), round(eye, 3)), slant, pitch, 60.0)
        snapshots.append(Snapshot(SCENE, layout, viewpoint, site.seed % 3, data, f"Doorway {number}"))
    return snapshots


def unclear_limits(site: Site) -> Iterator[str]:
    """Yield a message for each measure whose ends are out of view, or too near to where a body's would be."""
    for number, (way, photo) in enumerate(zip(site.ways, close_ups(site), strict=True), 1):
        spots = ((-way.size / 2, 0), (way.size / 2, 0)) if way.limit == "width" else ((0, 0), (0, way.size))
        ends = [photo.viewpoint.point((right, -_FACE, height)) for right, height in spots]
        nearest = min(map(way.clearance, BODIES.values())) * MARGIN_SHARES[way.limit]
        is_in_view = all(0 < x < WIDTH and 0 < y < HEIGHT for x, y in ends)
        if math.dist(*ends) * nearest / way.size < _MIN_MARGIN_PIXELS or not is_in_view:
            yield f"the {way.limit} of doorway {number} cannot be judged from its close-up"
