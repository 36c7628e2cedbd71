"""True frames and clips, drawn on demand by taking a record's actions again."""

from collections.abc import Iterator

from ..core import Case, Clip, Image, InputError, InvalidError, Record, Shadow
from ..core.screen import Viewing
from ..media import images
from .world import World

FPS = 12


def why_it_cannot_replay(case: Case) -> str | None:
    """Imports the case's environment."""
    if case.spec.environment is None:
        return "it starts from a photo, and has no environment"
    try:
        kind = case.environment
    except InputError as error:
        return error.message
    if kind.version != case.environment_version:
        return f"it ran on version {case.environment_version} of its environment, and this is version {kind.version}"
    return "its environment does not replay" if kind.replay == "none" else "; ".join(kind.missing()) or None


def replayed(record: Record, viewing: Viewing | None = None) -> Iterator[World]:
    """The world after each step, from 0. Raises `InvalidError` where it leaves the record."""
    world = World(record.case, viewing)
    with world.environment:
        for stepped in record.steps:
            if stepped.step and world.apply(stepped.moves) != stepped.moves:
                raise InvalidError(f"its replay refuses other actions at step {stepped.step}")
            if world.state() != stepped.state:
                raise InvalidError(f"its replay reaches another state at step {stepped.step}")
            yield world


def true_frames(record: Record) -> list[Image | None]:
    """By step, from 0. For an agent's episode: the first picture that its first seat would see, if there is one."""
    frames: list[Image | None] = []
    for world in replayed(record):
        environment = world.environment
        if isinstance(environment, Shadow) and record.frames:
            frames.append(environment.frame())
        else:
            frames.append(next((part for part in world.observe(environment.seats[0]) if isinstance(part, Image)), None))
        if frames == [None]:  # A world of text: taking its actions again could mean running every command.
            return [None] * len(record.steps)
    return frames


def true_clip(record: Record, step: int) -> Clip:
    from ..media import video

    for stepped, world in zip(record.steps, replayed(record), strict=False):
        if stepped.step == step and stepped.cue and isinstance(world.environment, Shadow):
            frames = world.environment.frames(max(1, round(stepped.cue.seconds * FPS)))
            return video.encode(map(images.decode, frames), FPS)
    raise InvalidError(f"there is no true clip of step {step}")
