"""True frames, clips and references, drawn on demand by taking a record's actions again."""

from collections.abc import Iterator

from ..core import Case, Clip, Image, InputError, InvalidError, Record, Shadow
from ..core.errors import describe_crash
from ..core.record import Replayed, Stepped
from ..core.screen import Viewing
from ..media import images
from .grader_versions import uses_probes
from .world import World

FPS = 12


class CannotReplayError(Exception):
    """A record's actions cannot be taken again on this machine. The message says why."""


class ReplayDiffersError(InvalidError):
    """The environment did not do what the record says that it did."""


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
    """The world after each step, from 0. Raises `ReplayDiffersError` where it leaves the record."""
    world = World(record.case, viewing)
    with world.environment:
        for stepped in record.steps:
            if stepped.step and world.apply(stepped.moves) != stepped.moves:
                raise ReplayDiffersError(f"its replay refuses other actions at step {stepped.step}")
            if world.state() != stepped.state:
                raise ReplayDiffersError(f"its replay reaches another state at step {stepped.step}")
            yield world


def lacks_references(record: Record) -> bool:
    """Return whether the grader needs a replay of this record, because a step has a view and no reference."""
    return uses_probes(record.case.spec.exam) and any(each.view and not each.reference for each in record.steps)


def missing_events(record: Record) -> list[Replayed]:
    """Replay a record, and return the events that give each step its current view and reference.

    Raises `CannotReplayError` if the environment is missing here, fails, or does not do what the record says.
    """
    if obstacle := why_it_cannot_replay(record.case):
        raise CannotReplayError(obstacle)
    events = []
    try:
        for stepped, world in zip(record.steps, replayed(record), strict=True):
            assert isinstance(world.environment, Shadow)
            events += events_for_step(stepped, world.environment)
    except Exception as error:
        raise CannotReplayError(describe_crash(error)) from error
    return events


def events_for_step(stepped: Stepped, shadow: Shadow) -> list[Replayed]:
    """Return the event that brings a step up to date, if it needs one. The shadow must have just taken that step."""
    if stepped.reference:
        return []
    view = shadow.view()
    if view is None and stepped.view is None:
        return []
    return [Replayed(step=stepped.step, view=view, reference=shadow.reference() if view else None)]


def stored_true_frames(record: Record) -> list[Image | None]:
    """Return the true frames by step if the record holds all of them, and otherwise an empty list."""
    frames: list[Image | None] = [each.reference.frame for each in record.steps if each.reference]
    return frames if len(frames) == len(record.steps) and not record.case.photo else []


def true_frames(record: Record) -> list[Image | None]:
    """Return the true frames by step, from 0. The record is replayed unless it holds them.

    For an agent's episode, each is the first picture that its first seat would see, if there is one.
    """
    if stored := stored_true_frames(record):
        return stored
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
