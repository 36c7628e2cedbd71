"""The third set's faults of stills, and the painting that its faults of clips share with them.

They were written without sight of the grader. Real generators add words and structures to a scene, lose or repeat its
fixtures, and let its things melt or split. Each fault covers at least 0.3% of the frame, and is plain to see beside the
true frame.
"""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np

from dualexam.core import Thing
from dualexam.media.images import Pixels, decode

from .scenes import LayeredFrame, PictureFault, Rng, differing

_Item = TypeVar("_Item")
SMALLEST_SHARE = 0.003
"""The share of the frame that a thing, or a change to one, must cover."""
_TRIES = 12
_WORDS = ("Goal", "START", "Step 2", "Finsh", "Targit", "NEXT", "Scene 1")


def shuffled(items: Sequence[_Item], rng: Rng) -> list[_Item]:
    """Return the items in a random order."""
    return [items[index] for index in rng.permutation(len(items))]


def _box(mask: Pixels) -> tuple[int, int, int, int]:
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return left, top, width, height


def grown(mask: Pixels, pixels: int) -> Pixels:
    """Return a mask that is grown by this many pixels on every side."""
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)) > 0)


def shifted(layer: Pixels, across: float, down: float) -> Pixels:
    """Return a picture or a mask, moved by whole pixels."""
    matrix = np.array([[1, 0, round(across)], [0, 1, round(down)]], np.float32)
    moved = cv2.warpAffine(layer.astype(np.uint8), matrix, layer.shape[1::-1], flags=cv2.INTER_NEAREST)
    return moved.astype(layer.dtype)


def overlaid(under: Pixels, over: Pixels, mask: Pixels, feather: float = 0.7) -> Pixels:
    """Return one picture laid over another within a mask, with a soft edge."""
    alpha = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), feather)
    return cv2.blendLinear(over, under, alpha, 1 - alpha)


def copied(under: Pixels, source: Pixels, mask: Pixels, across: float, down: float) -> Pixels:
    """Return `under` with the masked part of `source` laid over it, at an offset."""
    return overlaid(under, shifted(source, across, down), shifted(mask, across, down))


def differs_visibly(one: Pixels, other: Pixels) -> bool:
    """Return whether two pictures differ visibly on at least `SMALLEST_SHARE` of the frame."""
    return bool(differing(one, other).mean() >= SMALLEST_SHARE)


def _place(room: Pixels, width: int, height: int, rng: Rng) -> tuple[int, int] | None:
    """Return the top left corner of a box of this size that lies wholly in a mask, clear of the frame's edges."""
    rows, columns = room.shape
    if width >= 0.88 * columns or height >= 0.88 * rows:
        return None
    for _ in range(300):
        left = int(rng.uniform(0.06 * columns, 0.94 * columns - width))
        top = int(rng.uniform(0.06 * rows, 0.94 * rows - height))
        if room[top : top + height, left : left + width].all():
            return left, top
    return None


def shift_beside(mask: Pixels, room: Pixels, rng: Rng, nearest: float, farthest: float) -> tuple[int, int] | None:
    """Return a mostly sideways shift, of so many times its own size, that puts a shape wholly in a mask."""
    rows, columns = np.nonzero(mask)
    left, top, width, height = _box(mask)
    size = max(width, np.sqrt(width * height))
    for _ in range(60):
        across = int(rng.choice((-1, 1)) * rng.uniform(nearest, farthest) * size)
        down = int(rng.uniform(-0.3, 0.3) * abs(across))
        inside_across = 0.04 * room.shape[1] <= left + across <= 0.96 * room.shape[1] - width
        inside_down = 0.04 * room.shape[0] <= top + down <= 0.96 * room.shape[0] - height
        if inside_across and inside_down and room[rows + down, columns + across].all():
            return across, down
    return None


def solid_things(scene: LayeredFrame, rng: Rng) -> list[tuple[Thing, Pixels]]:
    """Return, in any order, the things that are large enough, have a place of their own and lie in no free region."""
    free = np.zeros(scene.pixels.shape[:2], bool)
    for left, top, width, height in scene.view.free:
        free[max(top, 0) : top + height, max(left, 0) : left + width] = True
    found = [
        (thing, mask)
        for thing, mask in scene.things
        if SMALLEST_SHARE <= mask.mean() <= 0.06 and not (thing.roams or thing.is_instant or (mask & free).any())
    ]
    return shuffled(found, rng)


def behind_thing(scene: LayeredFrame, mask: Pixels) -> tuple[Pixels, Pixels]:
    """Return what lies behind a thing, and a mask of the thing with the nearest part of its shadow."""
    behind = scene.empty if scene.reference.backdrop is None else decode(scene.reference.backdrop)
    area = grown(mask, 10)
    for _, own in scene.things:
        area &= ~own
    return behind, area | grown(mask, 2)


def _fixtures(scene: LayeredFrame, rng: Rng) -> list[Pixels]:
    """Return masks of the few parts of the fixed scenery that stand out most from their surroundings, such as signs."""
    small = cv2.resize(scene.pixels, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    contrast = cv2.absdiff(small, cv2.medianBlur(small, 41)).max(2)
    found = [mask for level in (25, 35, 55, 80) for mask in _islands(scene, (contrast > level).astype(np.uint8))]
    enlarged = cv2.resize(contrast, scene.pixels.shape[1::-1])
    found.sort(key=lambda mask: float(enlarged[grown(mask, 12) & ~grown(mask, 4)].mean() / enlarged[mask].mean()))
    return shuffled(found[:5], rng)


def _islands(scene: LayeredFrame, standing: Pixels) -> list[Pixels]:
    """Return full-size masks of the compact shapes in a small mask that lie wholly in the fixed scenery."""
    closed = cv2.morphologyEx(standing, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    outlines, _ = cv2.findContours(closed, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for outline in outlines:
        hull = cv2.convexHull(outline)
        _, _, width, height = cv2.boundingRect(hull)
        if not 0.004 <= cv2.contourArea(hull) / standing.size <= 0.04 or max(width, height) > 4 * min(width, height):
            continue
        shape = np.zeros_like(standing)
        cv2.fillConvexPoly(shape, hull, (1,))
        mask = cv2.resize(shape, scene.pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST) > 0
        is_whole = not (shape[[0, -1]].any() or shape[:, [0, -1]].any())
        if is_whole and standing[shape > 0].mean() > 0.4 and scene.is_fixed[grown(mask, 5)].all():
            found.append(mask)
    return found


def melt(scene: LayeredFrame, mask: Pixels, rng: Rng) -> tuple[Pixels, Pixels] | None:
    """Return the frame with a thing slumped into a lobed lump of its own colour, and a mask of all that changed."""
    left, top, width, height = _box(mask)
    behind, area = behind_thing(scene, mask)
    bare = overlaid(scene.pixels, behind, area, 1.5)
    colour = np.median(scene.pixels[mask], axis=0)
    angles = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    for _ in range(_TRIES):
        lobes = 0.25 * np.sin(3 * angles + rng.uniform(0, 7)) + 0.17 * np.sin(5 * angles + rng.uniform(0, 7))
        radii = np.sqrt(mask.sum() / np.pi) * (1.1 + lobes)
        points = np.stack([1.25 * radii * np.cos(angles), 0.8 * radii * np.sin(angles)], 1)
        points += (left + width / 2, top + height - points[:, 1].max())
        shape = np.zeros(mask.shape, np.uint8)
        cv2.fillPoly(shape, [points.round().astype(np.int32)], (1,))
        lump = shape > 0
        if (lump & mask).sum() > 0.6 * (lump | mask).sum():
            continue
        dome = cv2.GaussianBlur(shape.astype(np.float32), (0, 0), float(radii.mean()) / 4)
        light = 0.6 + 0.5 * np.roll(dome, (-3, -3), (0, 1))
        spoilt = overlaid(bare, np.clip(light[..., None] * colour, 0, 255).astype(np.uint8), lump)
        if differs_visibly(spoilt, scene.pixels):
            return spoilt, area | grown(lump, 2)
    return None


def stray_lettering(scene: LayeredFrame, rng: Rng) -> Pixels | None:
    """Write a word that nobody asked for on the scenery."""
    for _ in range(_TRIES):
        word, size = str(rng.choice(_WORDS)), scene.pixels.shape[0] / 480 * rng.uniform(1.2, 1.8)
        ink = np.zeros((round(80 * size), round(220 * size)), np.uint8)
        cv2.putText(ink, word, (10, round(50 * size)), cv2.FONT_HERSHEY_DUPLEX, size, (255,), 2, cv2.LINE_AA)
        letters = grown(ink > 127, 1)
        left, top, width, height = _box(letters)
        if (corner := _place(scene.is_fixed, width, height, rng)) is None:
            continue
        mask = np.zeros_like(scene.is_fixed)
        where = np.s_[corner[1] : corner[1] + height, corner[0] : corner[0] + width]
        mask[where] = letters[top : top + height, left : left + width]
        level = 20 if scene.pixels[where].mean() > 140 else 250
        spoilt = overlaid(scene.pixels, np.full_like(scene.pixels, level), mask)
        if scene.shows_a_change(spoilt):
            return spoilt
    return None


def invented_blocks(scene: LayeredFrame, rng: Rng) -> Pixels | None:
    """Build a stack of shaded blocks onto the scenery, in a colour that the scene already has."""
    rows, columns = scene.is_fixed.shape
    for _ in range(_TRIES):
        side = int(np.sqrt(rows * columns * rng.uniform(0.0012, 0.003)))
        depth = side // 3
        if (corner := _place(scene.is_fixed, 3 * side + depth, 2 * side + depth, rng)) is None:
            continue
        colour = scene.pixels[rng.integers(rows), rng.integers(columns)].astype(float)
        drawing = scene.pixels.copy()
        faces = (
            (1.0, [(0, 0), (side, 0), (side, side), (0, side)]),
            (1.2, [(0, 0), (depth, -depth), (side + depth, -depth), (side, 0)]),
            (0.7, [(side, 0), (side + depth, -depth), (side + depth, side - depth), (side, side)]),
        )
        for column, row in ((0, 1), (1, 1), (2, 1), (int(rng.integers(3)), 0)):
            for light, face in faces:
                points = (np.array(face) + corner + (column * side, row * side + depth)).astype(np.int32)
                cv2.fillConvexPoly(drawing, points, np.minimum(colour * light, 255).tolist(), cv2.LINE_AA)
                cv2.polylines(drawing, [points], True, (colour * 0.45).tolist(), 1, cv2.LINE_AA)
        stack = np.any(drawing != scene.pixels, axis=2)
        spoilt = overlaid(scene.pixels, drawing, stack)
        if scene.shows_a_change(spoilt) and differing(spoilt, scene.pixels)[stack].mean() > 0.6:
            return spoilt
    return None


def _lost_fixture(scene: LayeredFrame, rng: Rng) -> Pixels | None:
    """Remove a sign, a picture, an icon or the like, and fill its place from its surroundings."""
    for mask in _fixtures(scene, rng):
        hole = grown(mask, 5)
        small = cv2.resize(scene.pixels, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        small_hole = cv2.resize(hole.astype(np.float32), small.shape[1::-1], interpolation=cv2.INTER_AREA) > 0
        filled = cv2.inpaint(small, small_hole.astype(np.uint8), 3, cv2.INPAINT_TELEA)
        spoilt = overlaid(scene.pixels, cv2.resize(filled, hole.shape[::-1]), hole, 1.5)
        if scene.shows_a_change(spoilt):
            return spoilt
    return None


def repeated_fixture(scene: LayeredFrame, rng: Rng) -> Pixels | None:
    """Show a sign, a picture, an icon or the like a second time."""
    for mask in _fixtures(scene, rng):
        if shift := shift_beside(mask, scene.is_fixed & ~mask, rng, 1.1, 3):
            spoilt = copied(scene.pixels, scene.pixels, mask, *shift)
            if scene.shows_a_change(spoilt):
                return spoilt
    return None


def _reimagined_side(scene: LayeredFrame, rng: Rng) -> Pixels | None:
    """Blend about a fifth of the scenery, at the left or the right, into that of another place. The things stay."""
    other, columns = scene.other_pixels(), scene.pixels.shape[1]
    for side in shuffled((1, -1), rng):
        strip = np.zeros_like(scene.is_fixed)
        strip[:, ::side][:, : int(columns * rng.uniform(0.15, 0.25))] = True
        spoilt = overlaid(scene.pixels, overlaid(scene.pixels, other, strip, columns / 100), scene.is_fixed)
        if differing(spoilt, scene.pixels).mean() > 0.04 and scene.shows_a_change(spoilt):
            return spoilt
    return None


def _melted_thing(scene: LayeredFrame, rng: Rng) -> Pixels | None:
    """Turn a rigid thing into a shapeless lump of its own colour."""
    for thing, mask in solid_things(scene, rng):
        if not thing.is_jointed and (melted := melt(scene, mask, rng)):
            return melted[0]
    return None


def _mirrored_twin(scene: LayeredFrame, rng: Rng) -> Pixels | None:
    """Give a thing a twin nearby, which faces the other way."""
    for _, mask in solid_things(scene, rng):
        left, _top, width, _height = _box(mask)
        back = 2 * left + width - mask.shape[1]
        source, shape = shifted(scene.pixels[:, ::-1], back, 0), shifted(mask[:, ::-1], back, 0)
        if shift := shift_beside(shape, scene.is_fixed, rng, 1.2, 3.5):
            spoilt = copied(scene.pixels, source, shape, *shift)
            if scene.shows_a_change(spoilt):
                return spoilt
    return None


def _fingered_arm(scene: LayeredFrame, rng: Rng) -> Pixels | None:
    """Turn a robot's arm into a bare human arm, with a hand where the gripper was."""
    for thing, mask in solid_things(scene, rng):
        if not (thing.is_jointed and thing.name.split()[-1] == "arm"):
            continue
        points = np.argwhere(mask)[:, ::-1].astype(float)
        middle = np.abs(points[:, 0] - mask.shape[1] / 2)
        tip = points[middle <= np.quantile(middle, 0.05)].mean(0)
        shoulder = points[points[:, 1] >= np.quantile(points[:, 1], 0.9)].mean(0)
        elbow = points[points[:, 1] <= np.quantile(points[:, 1], 0.2)].mean(0)
        girth, heading = np.sqrt(mask.sum()) / 4, np.arctan2(*(tip - elbow)[::-1])
        palm = tip - girth * np.array([np.cos(heading), np.sin(heading)])
        strokes = [(shoulder, elbow, 1.3), (elbow, palm, 0.85), (palm, palm, 1.25)]
        for turn in (-0.5, -0.17, 0.17, 0.5, 1.3):
            strokes.append(
                (palm, palm + 1.6 * girth * np.array([np.cos(heading + turn), np.sin(heading + turn)]), 0.24)
            )
        shape = np.zeros(mask.shape, np.uint8)
        for start, end, thickness in strokes:
            cv2.line(shape, start.astype(int).tolist(), end.astype(int).tolist(), (1,), max(1, int(girth * thickness)))
        light = 0.6 + 0.45 * cv2.GaussianBlur(shape.astype(np.float32), (0, 0), girth / 5)
        skin = (light[..., None] * np.array([226, 168, 138]) * rng.uniform(0.7, 1)).astype(np.uint8)
        spoilt = overlaid(overlaid(scene.pixels, *behind_thing(scene, mask), 1.5), skin, shape)
        if differs_visibly(spoilt, scene.pixels):
            return spoilt
    return None


FAULTS: dict[str, PictureFault] = {
    "stray-lettering": stray_lettering,
    "invented-blocks": invented_blocks,
    "lost-fixture": _lost_fixture,
    "repeated-fixture": repeated_fixture,
    "reimagined-side": _reimagined_side,
    "melted-thing": _melted_thing,
    "mirrored-twin": _mirrored_twin,
    "fingered-arm": _fingered_arm,
}
