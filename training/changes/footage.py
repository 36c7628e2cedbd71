"""Frames that have no fault, each with the reference that it is compared with."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from dualexam.core import Case, Reference, View
from dualexam.loading.selection import Selection, select
from dualexam.media.images import Pixels, decode, encode
from dualexam.runtime.script import rehearse, start_shadow
from dualexam.vision.layers import Layers

SPLIT = "training"
"""No public case has these seeds, and nor does `audit graders`."""
_VARIED = 8


@dataclass(frozen=True)
class Shown:
    view: View
    reference: Reference
    frames: list[Pixels]
    """Laid over the scenery, at the working size. The first is the true frame itself."""


def rendered(numbers: range, rng: np.random.Generator) -> Iterator[Shown]:
    """Yield steps of every environment, drawn in other light and poses, in other states, and in mid-action."""
    by_scene: dict[tuple[object, ...], list[Case]] = {}
    for track in ("wm", "memory"):
        for case in select(Selection(track, split=SPLIT)):
            if case.index == 1 and case.spec.exam != "revisit":
                by_scene.setdefault((case.spec.environment, case.spec.initial.get("camera")), []).append(case)
    for specs in by_scene.values():
        for number, case in zip(numbers, itertools.cycle(specs), strict=False):
            if shown := _step_of(case.model_copy(update={"index": number + 1}), rng):
                yield shown


def _step_of(case: Case, rng: np.random.Generator) -> Shown | None:
    wanted, layers, frames = int(rng.integers(1, 6)), None, []
    with start_shadow(case) as world:
        steps = len(list(rehearse(case, world)))
    with start_shadow(case) as world:
        for cue in rehearse(case, world):
            if (view := world.view()) is None or view.may_leave:
                continue
            if layers:  # What a wrong state shows is the probes' business, and no change of scenery.
                moves_alone = not layers.reference.has_visitor and not (cue.camera and cue.camera.is_whole_step)
                moment = int(rng.integers(1, 3))
                frames += [*list(itertools.islice(world.frames(3), moment * moves_alone))[-1:], world.frame()]
                break
            if cue.step >= min(wanted, steps - 1):
                layers = Layers(view, world.reference())
                for _ in range(_VARIED):
                    world.vary(rng)
                    frames.append(world.frame())
    if layers is None:
        return None
    placed = ((pixels, layers.scenery.place(pixels)) for pixels in map(decode, frames))
    laid = [placement.lay(pixels, *layers.scenery.size) for pixels, placement in placed if placement]
    return Shown(layers.view, layers.reference, [layers.true, *laid])


def as_photo(pixels: Pixels) -> Shown:
    """Return a picture as a user's own would be graded: with no backdrop, and no things."""
    image = encode(pixels)
    layers = Layers(View(scenery=image, moving=(), probes=()), Reference(frame=image))
    return Shown(layers.view, layers.reference, [layers.true])


def diagram(rng: np.random.Generator) -> Pixels:
    """Draw a picture in a few flat colours, such as a board, a chart or a map."""
    side = 512
    greys = [np.full(3, level) for level in (0, 110, 228, 255, 255)]
    palette = [rng.uniform(0, 255, 3) * share + 255 * (1 - share) for share in rng.uniform(0.25, 1, 4)]
    ground, *inks = (each.tolist() for each in (greys[rng.integers(5)], greys[rng.integers(5)], *palette))
    picture = np.full((side, side, 3), ground if rng.random() < 0.75 else inks[-1], np.uint8)
    if rng.random() < 0.6:
        cell = side / rng.integers(5, 16)
        for x, y in itertools.product(np.arange(0, side - 1, cell), repeat=2):
            corners = (round(x), round(y)), (round(x + cell), round(y + cell))
            if rng.random() < 0.4:
                cv2.rectangle(picture, *corners, inks[rng.choice([0, 1, 1, 1, 1, 2])], -1)
        line = (np.array(ground) * rng.uniform(0.5, 0.9)).tolist()
        for at in np.arange(0, side, cell).round().astype(int).tolist():
            cv2.line(picture, (at, 0), (at, side), line)
            cv2.line(picture, (0, at), (side, at), line)
    else:
        for _ in range(rng.integers(2, 14)):
            points = (rng.integers(90, 420, 2) + rng.normal(0, 70, (rng.integers(3, 6), 2))).astype(np.int32)
            if rng.random() < 0.5:
                cv2.fillConvexPoly(picture, cv2.convexHull(points), inks[rng.integers(3)], cv2.LINE_AA)
                cv2.polylines(picture, [cv2.convexHull(points)], True, (20, 20, 20), 1, cv2.LINE_AA)
            else:
                cv2.polylines(picture, [points], False, inks[rng.integers(2)], int(rng.integers(3, 30)), cv2.LINE_AA)
    for _ in range(rng.integers(4)):
        centre = rng.integers(30, side - 30, 2).tolist()
        cv2.circle(picture, centre, int(rng.integers(8, 34)), inks[rng.integers(1, 5)], -1, cv2.LINE_AA)
    return picture
