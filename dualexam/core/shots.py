"""The part of a generated clip that shows one step."""

from typing import NamedTuple

from .parts import Clip
from .record import Generated, Record


class Shot(NamedTuple):
    clip: Clip
    first: int
    last: int
    """Indices of frames, both included."""


def shot_of(record: Record, step: int) -> Shot | None:
    """None if the step was drawn as a still, or not at all."""
    first, clip = 0, None
    for event in record.of(Generated):
        # Clips that are read in parts go on where the part before ended; any other starts anew.
        goes_on = event.generation.clip == clip and event.generation.ends[:1] >= (first,)
        first, clip = first if goes_on else 0, event.generation.clip
        for covered, last in enumerate(event.generation.ends[: len(event.frames)], event.step):
            if covered == step and isinstance(clip, Clip):
                return Shot(clip, min(first, last), last)
            first = last + 1
    return None
