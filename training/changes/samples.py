"""Turns frames into the network's inputs and targets."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from augmentation import Rng, bend, degraded, relit, with_border
from edits import spoil_scenery, spoil_thing
from footage import Shown

from dualexam.media.images import Pixels
from dualexam.vision.align import Aligned, Placement
from dualexam.vision.comparison import CELL, SceneComparison
from dualexam.vision.layers import Layers

STEPS_PER_UNIT = 24
"""Inputs are kept as bytes, in steps of this size."""
UNKNOWN = -1
"""The target of a cell that teaches nothing, such as one at the rim of a fault."""
_VISIBLE = 32


def write_samples(steps: Sequence[Shown], count: int, rng: Rng, folder: Path) -> None:
    folder.mkdir()
    others = [step.frames[0] for step in steps]
    for number, step in enumerate(steps):
        layers = Layers(step.view, step.reference)
        inputs, targets = zip(*(_sample(step, layers, others, rng) for _ in range(count // len(steps))), strict=True)
        np.savez(folder / f"{number}.npz", inputs=np.stack(inputs), targets=np.stack(targets))


def _sample(step: Shown, layers: Layers, others: Sequence[Pixels], rng: Rng) -> tuple[Pixels, Pixels]:
    number = int(rng.integers(len(step.frames))) * (rng.random() < 0.88)
    clean = with_border(step.frames[number], rng) if rng.random() < 0.25 else step.frames[number]
    frame, changed, unknown = clean.copy(), np.zeros(clean.shape[:2], np.uint8), np.zeros(clean.shape[:2], np.uint8)
    if number == 0 and layers.kinds and rng.random() < 0.8:
        changed, unknown = spoil_thing(frame, layers, rng)
    for _ in range(rng.choice([0, 1, 2, 4])):
        area = np.exp(rng.uniform(np.log(0.002), np.log(0.012 if rng.random() < 0.7 else 0.1)))
        changed |= spoil_scenery(frame, others, rng, area)
    is_visible = (cv2.blur(cv2.absdiff(frame, clean), (3, 3)).max(2) > _VISIBLE).view(np.uint8) * 255
    places = bend(rng, frame.shape)
    frame, visible, touched = (
        cv2.remap(each, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for each in (frame, changed & is_visible, changed | unknown)
    )
    left, top = rng.uniform(0, 0.12, 2) * (rng.random() < 0.25)
    aligned = Aligned(degraded(relit(frame, rng), rng), layers.scenery, Placement(np.eye(3), (left, top, 1, 1), 0))
    comparison = SceneComparison(aligned, layers)
    inputs = np.clip(comparison.features() * STEPS_PER_UNIT, -127, 127).round().astype(np.int8)
    targets = (_cells(visible) > 80).astype(np.int8)
    is_rim = cv2.dilate(_cells(touched), np.ones((3, 3), np.uint8)) > 20
    targets[(is_rim & (targets == 0)) | (_cells(comparison.checked) < 200)] = UNKNOWN
    return inputs.transpose(1, 2, 0).copy(), targets


def _cells(mask: Pixels) -> Pixels:
    return cv2.resize(mask, (mask.shape[1] // CELL, mask.shape[0] // CELL), interpolation=cv2.INTER_AREA)
