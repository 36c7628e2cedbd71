"""Cuts a script into calls that fit a model's clip. Each goes on from the last frame of the one before."""

import itertools
import math
from typing import NamedTuple

from ..core import Abilities, Cue, Record, Start
from ..core.record import Generated
from ..core.shipped import prompt
from ..core.words import seed_from
from ..media.poses import part_of

_ROUNDING = 1e-6
_STILLS_APART = 1.0
"""Seconds. Revisit compares frames from all along a path, so an image model draws many for each step."""


class Call(NamedTuple):
    start: Start
    cues: list[Cue]
    is_seam: bool
    """Whether a model with a longest clip goes on from frames alone."""


def starts_anew(abilities: Abilities) -> bool:
    """A model that takes a whole script takes each piece of a longer one as a script of its own."""
    return abilities.span == "script" and abilities.clip_seconds is not None


def next_call(record: Record, abilities: Abilities, seed: int) -> Call:
    """For the first of the steps that have no frame, and as many more as the generator takes at once."""
    script = [stepped.cue for stepped in record.steps if stepped.cue]
    if abilities.inputs & {"poses", "keys"}:
        script = [cue.model_copy(update={"camera": cue.camera_path(record.frames[0])}) for cue in script]
    drawn, longest = len(record.frames) - 1, abilities.clip_seconds or math.inf
    if record.case.spec.revisit and (abilities.modality, abilities.span) == ("image", "step"):
        longest = _STILLS_APART
    parts = _parts(script[drawn], longest)
    midway = [event.midway for event in record.of(Generated) if event.midway and event.step == drawn + 1]
    earlier = (*zip(script, record.frames[1:], strict=False), *zip(parts, midway, strict=False))
    cues = [parts[len(midway)]]
    if abilities.span == "script" and len(parts) == 1:
        elapsed = itertools.accumulate(cue.seconds for cue in script[drawn:])
        cues = [cue for cue, end in zip(script[drawn:], elapsed, strict=True) if end <= longest + _ROUNDING]
    if earlier and starts_anew(abilities):
        return Call(
            Start(case=record.case.id, seed=seed_from(seed, drawn, len(midway)), frame=earlier[-1][1]), cues, True
        )
    start = Start(case=record.case.id, seed=seed, frame=record.frames[0], earlier=earlier)
    return Call(start, cues, bool(earlier and abilities.clip_seconds and abilities.restorable))


def _parts(cue: Cue, longest: float) -> list[Cue]:
    """A step longer than a clip is drawn in equal parts, and graded on the last."""
    count = math.ceil((cue.seconds - _ROUNDING) / longest)
    if count <= 1:
        return [cue]
    return [
        cue.model_copy(
            update={
                "prompt": prompt("wm", "go-on", prompt=cue.prompt, part=part, parts=count) if part > 1 else cue.prompt,
                "seconds": cue.seconds / count,
                "camera": cue.camera and part_of(cue.camera, part - 1, count),
                "part": (part, count),
            }
        )
        for part in range(1, count + 1)
    ]
