"""Generates a model and a partly built copy. A model is accepted only if all of it can be seen and built."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..blocks.types import BLOCKS
from .geometry import LEVELS, MODEL_PLOT, SHIFT, SIDE, VIEWS, BlockFace, GridCell, SiteCamera, faces_against, faces_of

BlockMap = dict[GridCell, str]
"""The colour of the block in each filled cell."""


@dataclass(frozen=True)
class BuildTask:
    """One case: the model, the finished copy that is wanted, and the blocks of the copy that stand at the start."""

    model: BlockMap
    wanted: BlockMap
    begun: BlockMap


@lru_cache(maxsize=64)
def generate_task(seed: int, blocks: int, mirrored: bool, mistakes: int) -> BuildTask:
    """Return a random task that is fair, can be built, and has at least two blocks hidden from the starting view."""
    rng = np.random.default_rng(seed)
    while True:
        model = _random_model(rng, blocks)
        wanted = copy_to_own_plot(model, mirrored)
        begun = dict(list(wanted.items())[: 3 + mistakes])
        for cell in list(begun)[3:]:
            begun[cell] = str(rng.choice([colour for colour in BLOCKS if colour != wanted[cell]]))
        candidate = BuildTask(model, wanted, begun)
        if len(hidden_at_first(candidate)) >= 2 and not any(unfair_reasons(candidate)) and _can_be_built(candidate):
            return candidate


def copy_to_own_plot(model: BlockMap, mirrored: bool) -> BlockMap:
    """Return the model moved to the player's plot, as a copy or as a mirror image."""
    return {(SHIFT + (SIDE - 1 - x if mirrored else x), y, z): colour for (x, y, z), colour in model.items()}


def hidden_at_first(task: BuildTask) -> list[GridCell]:
    """Return the blocks of the model that cannot be seen from the starting view."""
    view, blocks = VIEWS[0, False], task.model | task.begun
    outlines = {cell: np.vstack([face.points(0.45) for face in faces_of(cell)]) for cell in task.model}
    return [cell for cell, points in outlines.items() if not view.sees(points, blocks).any()]


def unfair_reasons(task: BuildTask) -> Iterator[str]:
    """Yield the reasons why a task is unfair. Some view must show a face of each block, or an empty cell's middle."""
    blocks = task.model | task.begun
    for cell in blocks:
        if not find_click(faces_of(cell), blocks, VIEWS.values()):
            yield f"the block at {cell} cannot be seen"
    empty = np.add([cell for cell in MODEL_PLOT if cell not in blocks], 0.5)
    if not np.any([view.sees(empty, blocks) for view in VIEWS.values()], axis=0).all():
        yield "a cell of the model cannot be seen to be empty"


def find_click(
    faces: list[BlockFace], blocks: BlockMap, views: Iterable[SiteCamera]
) -> tuple[SiteCamera, tuple[int, int]] | None:
    """Return the first view from which one of the faces can be clicked and the pixel to click, or None."""
    bare = [face for face in faces if face.in_front not in blocks and face.in_front[2] >= 0]
    return next(((view, point) for view in views for face in bare if (point := view.aim(face, blocks))), None)


def building_order(wanted: BlockMap) -> list[GridCell]:
    """Return the cells in building order: by level and then by colour, with overhangs after what holds them."""
    return sorted(wanted, key=lambda at: (at[2], at[2] > 0 and (*at[:2], at[2] - 1) not in wanted, wanted[at], at))


def _can_be_built(task: BuildTask) -> bool:
    blocks = task.model | {cell: colour for cell, colour in task.begun.items() if task.wanted[cell] == colour}
    for cell in building_order(task.wanted):
        if cell not in blocks and not find_click(faces_against(cell, blocks), blocks, VIEWS.values()):
            return False
        blocks[cell] = task.wanted[cell]
    return True


def _random_model(rng: np.random.Generator, count: int) -> BlockMap:
    """Return a random model, made of stacks that touch each other and one block that overhangs."""
    cells: list[GridCell] = [(int(rng.integers(SIDE)), 0, 0)]
    while len(cells) < count:
        is_last = len(cells) == count - 1
        beside = sorted({face.in_front for cell in cells for face in faces_of(cell)[:5]} & set(MODEL_PLOT) - set(cells))
        options = [(x, y, z) for x, y, z in beside if (z == 0 or (x, y, z - 1) in cells) != is_last] or beside
        odds = np.array([1.0 + ((SIDE - y) * (LEVELS - z) / 3 if z > 0 else 0) for _, y, z in options])
        cells.append(options[rng.choice(len(options), p=odds / odds.sum())])
    return {cell: str(rng.choice(BLOCKS)) for cell in cells}
