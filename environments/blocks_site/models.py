"""Seeded models, each with a begun copy, kept only if all of it can be seen and built."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..blocks.types import BLOCKS
from .sight import LEVELS, MODEL_PLOT, SHIFT, SIDE, VIEWS, Cell, Face, View, faces_against, faces_of

Blocks = dict[Cell, str]


@dataclass(frozen=True)
class Job:
    model: Blocks
    wanted: Blocks
    begun: Blocks


@lru_cache(maxsize=64)
def job(seed: int, blocks: int, mirrored: bool, mistakes: int) -> Job:
    rng = np.random.default_rng(seed)
    while True:
        model = _model(rng, blocks)
        wanted = carried_over(model, mirrored)
        begun = dict(list(wanted.items())[: 3 + mistakes])
        for cell in list(begun)[3:]:
            begun[cell] = str(rng.choice([colour for colour in BLOCKS if colour != wanted[cell]]))
        drawn = Job(model, wanted, begun)
        if len(hidden_at_first(drawn)) >= 2 and not any(doubts(drawn)) and _can_be_built(drawn):
            return drawn


def carried_over(model: Blocks, mirrored: bool) -> Blocks:
    return {(SHIFT + (SIDE - 1 - x if mirrored else x), y, z): colour for (x, y, z), colour in model.items()}


def hidden_at_first(job: Job) -> list[Cell]:
    view, blocks = VIEWS[0, False], job.model | job.begun
    outlines = {cell: np.vstack([face.points(0.45) for face in faces_of(cell)]) for cell in job.model}
    return [cell for cell, points in outlines.items() if not view.sees(points, blocks).any()]


def doubts(job: Job) -> Iterator[str]:
    """A block must show a face from somewhere, and an empty cell its middle."""
    blocks = job.model | job.begun
    for cell in blocks:
        if not find(faces_of(cell), blocks, VIEWS.values()):
            yield f"the block at {cell} cannot be seen"
    empty = np.add([cell for cell in MODEL_PLOT if cell not in blocks], 0.5)
    if not np.any([view.sees(empty, blocks) for view in VIEWS.values()], axis=0).all():
        yield "a cell of the model cannot be seen to be empty"


def find(faces: list[Face], blocks: Blocks, views: Iterable[View]) -> tuple[View, tuple[int, int]] | None:
    """The first of the views from which one of the faces can be clicked, and where."""
    bare = [face for face in faces if face.before not in blocks and face.before[2] >= 0]
    return next(((view, point) for view in views for face in bare if (point := view.aim(face, blocks))), None)


def in_order(wanted: Blocks) -> list[Cell]:
    """Level by level and colour by colour, with what overhangs after what holds it."""
    return sorted(wanted, key=lambda at: (at[2], at[2] > 0 and (*at[:2], at[2] - 1) not in wanted, wanted[at], at))


def _can_be_built(job: Job) -> bool:
    blocks = job.model | {cell: colour for cell, colour in job.begun.items() if job.wanted[cell] == colour}
    for cell in in_order(job.wanted):
        if cell not in blocks and not find(faces_against(cell, blocks), blocks, VIEWS.values()):
            return False
        blocks[cell] = job.wanted[cell]
    return True


def _model(rng: np.random.Generator, count: int) -> Blocks:
    """Stacks that touch each other, and one block that overhangs."""
    cells: list[Cell] = [(int(rng.integers(SIDE)), 0, 0)]
    while len(cells) < count:
        is_last = len(cells) == count - 1
        beside = sorted({face.before for cell in cells for face in faces_of(cell)[:5]} & set(MODEL_PLOT) - set(cells))
        options = [(x, y, z) for x, y, z in beside if (z == 0 or (x, y, z - 1) in cells) != is_last] or beside
        odds = np.array([1.0 + (z > 0) * (SIDE - y) * (LEVELS - z) / 3 for _, y, z in options])
        cells.append(options[rng.choice(len(options), p=odds / odds.sum())])
    return {cell: str(rng.choice(BLOCKS)) for cell in cells}
