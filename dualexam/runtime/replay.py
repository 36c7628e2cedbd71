"""Takes the actions of a record again, to get its true frames, to serve a newer grader or to repair damaged blobs."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from ..core import Blob, Case, Clip, Grade, Image, InputError, InvalidError, Record, Shadow
from ..core.errors import describe_crash
from ..core.observations import BlobsIn
from ..core.record import Ended, Observed, Replayed, Stepped
from ..core.runs import EpisodeKey
from ..core.screen import Viewing
from ..grading.versions import current_version, uses_probes
from ..store import Store
from ..store.store import BLOBS_VARIABLE
from .world import World

log = logging.getLogger(__name__)

FPS = 12
"""The frame rate of a true clip."""

_DAMAGED_REASON = "its stored evidence was damaged, so it was played again"


class CannotReplayError(Exception):
    """A record's actions cannot be taken again on this machine. The message says why."""


class ReplayDiffersError(InvalidError):
    """The environment did not do what the record says that it did."""


def why_it_cannot_replay(case: Case) -> str | None:
    """Return why a case cannot be replayed on this machine, or None if it can. This imports its environment."""
    if case.spec.photo:
        return "it starts from a photo, and has no environment"
    try:
        kind = case.environment
    except InputError as error:
        return error.message
    if kind.version != case.environment_version:
        return f"it ran on version {case.environment_version} of its environment, and this is version {kind.version}"
    return "its environment does not replay" if kind.replay == "none" else "; ".join(kind.missing()) or None


def replayed(record: Record, viewing: Viewing | None = None) -> Iterator[World]:
    """Yield the world after each step, from step 0. Raises `ReplayDiffersError` where it differs from the record."""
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
        if frames == [None]:  # The world shows only text, and a replay could mean running every command.
            return [None] * len(record.steps)
    return frames


def true_clip(record: Record, step: int) -> Clip:
    """Render one step as a clip. Raises `InvalidError` if the step has no cue, or the environment is not a shadow."""
    from ..media import video

    for stepped, world in zip(record.steps, replayed(record), strict=False):
        if stepped.step == step and stepped.cue and isinstance(world.environment, Shadow):
            return video.encode(video.true_pixels(world.environment, max(1, round(stepped.cue.seconds * FPS))), FPS)
    raise InvalidError(f"there is no true clip of step {step}")


def was_voided(record: Record) -> bool:
    """Return whether an attempt was given up because its evidence was damaged."""
    return record.ended is not None and record.ended.reason_code == "damaged_evidence"


def has_whole_blobs(store: Store, key: EpisodeKey) -> bool:
    """Return whether every blob that an episode refers to is there, and has its hash."""
    return all(map(store.blobs.is_intact, _blobs_of(store, key)))


def damaged_episodes(store: Store, keys: Sequence[EpisodeKey], cases: Mapping[str, Case]) -> list[EpisodeKey]:
    """Repair what blobs can be repaired, and return those of these episodes that still need a new attempt.

    Raises `InputError` if the store has no blobs at all, which means that they are kept somewhere else.
    """
    used = {key: _blobs_of(store, key) for key in keys}
    broken = [key for key in keys if not all(map(store.blobs.is_intact, used[key]))]
    if broken and not store.blobs.sizes():
        problem = f"there are no blobs in {store.blobs.location}, and this run has stored some"
        raise InputError(f"{problem}. Set {BLOBS_VARIABLE} as it was, or start a new run", code="bad_store")
    for key in broken:
        _repair(store, key, cases[key.case])
    return [
        key
        for key in keys
        if not all(map(store.blobs.is_intact, used[key])) or (used[key] and _is_voided(store, key, cases))
    ]


def void_attempt(store: Store, key: EpisodeKey, case: Case) -> EpisodeKey:
    """End an attempt whose evidence is damaged, and return the key of the next. What it cost still counts."""
    log.warning("%s starts a new attempt, because its stored evidence is damaged.", case.id)
    step = max(len(store.record(key, case).steps) - 1, 0)
    ended = Ended(step=step, ending="error", outcome="invalid", reason=_DAMAGED_REASON, reason_code="damaged_evidence")
    store.journal(key).append(ended)
    grade = Grade(**ended.model_dump(include={"outcome", "ending", "reason", "reason_code"}))
    store.add_grading(key, current_version(case.spec.exam), grade)
    return key.model_copy(update={"attempt": key.attempt + 1})


def _is_voided(store: Store, key: EpisodeKey, cases: Mapping[str, Case]) -> bool:
    return was_voided(store.record(key, cases[key.case]))


def _blobs_of(store: Store, key: EpisodeKey) -> set[str]:
    return {sha256 for event in store.events(key) for sha256 in BlobsIn(event)}


def _repair(store: Store, key: EpisodeKey, case: Case) -> None:
    """Render the environment's images again, so that a damaged true frame does not cost a generator's frames."""
    if why_it_cannot_replay(case):
        return
    record = store.record(key, case)
    with suppress(Exception):  # An episode that is not repaired gets a new attempt.
        for stepped, world in zip(record.steps, replayed(record, store.run(key.run).info.viewing), strict=True):
            if record.frames and isinstance(shadow := world.environment, Shadow):
                drawn = [shadow.frame(), *((shadow.view(), shadow.reference()) if stepped.view else ())]
            else:
                seats = [event.seat for event in record.of(Observed) if event.step == stepped.step + 1]
                drawn = [part for seat in seats for part in world.observe(seat) if isinstance(part, Blob)]
            for each in filter(None, drawn):
                store.keep_blobs(each)
