"""Finds the episodes whose stored frames or files are damaged, mends what a replay can, and gives up the rest."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress

from ..core import Blob, Case, InputError, Record, Shadow
from ..core.grade import Grade
from ..core.parts import BlobsIn
from ..core.record import Ended, Observed
from ..store import EpisodeKey, Store
from ..store.store import BLOBS_VARIABLE
from .grader_versions import current_version
from .truth import replayed, why_it_cannot_replay

log = logging.getLogger(__name__)
_REASON = "its stored evidence was damaged, so it was played again"


def was_voided(record: Record) -> bool:
    """Return whether an attempt was given up because its evidence was damaged."""
    return record.ended is not None and record.ended.reason_code == "damaged_evidence"


def has_whole_blobs(store: Store, key: EpisodeKey) -> bool:
    """Return whether every blob that an episode refers to is there, and has its hash."""
    return all(map(store.blobs.is_whole, _blobs_of(store, key)))


def damaged_episodes(store: Store, keys: Sequence[EpisodeKey], cases: Mapping[str, Case]) -> list[EpisodeKey]:
    """Return those of these episodes that need a new attempt. Raises `InputError` if the blobs are somewhere else."""
    used = {key: _blobs_of(store, key) for key in keys}
    broken = [key for key in keys if not all(map(store.blobs.is_whole, used[key]))]
    if broken and not store.blobs.sizes():
        problem = f"there are no blobs in {store.blobs.location}, and this run has stored some"
        raise InputError(f"{problem}. Set {BLOBS_VARIABLE} as it was, or start a new run", code="bad_store")
    for key in broken:
        _mend(store, key, cases[key.case])
    return [
        key
        for key in keys
        if not all(map(store.blobs.is_whole, used[key])) or (used[key] and _is_voided(store, key, cases))
    ]


def void(store: Store, key: EpisodeKey, case: Case) -> EpisodeKey:
    """End an attempt whose evidence is damaged, and return the key of the next. What it cost still counts."""
    log.warning("%s starts a new attempt, because its stored evidence is damaged.", case.id)
    step = max(len(store.record(key, case).steps) - 1, 0)
    ended = Ended(step=step, ending="error", outcome="invalid", reason=_REASON, reason_code="damaged_evidence")
    store.journal(key).append(ended)
    grade = Grade(**ended.model_dump(include={"outcome", "ending", "reason", "reason_code"}))
    store.add_grading(key, current_version(case.spec.exam), grade)
    return key.model_copy(update={"attempt": key.attempt + 1})


def _is_voided(store: Store, key: EpisodeKey, cases: Mapping[str, Case]) -> bool:
    return was_voided(store.record(key, cases[key.case]))


def _blobs_of(store: Store, key: EpisodeKey) -> set[str]:
    return {sha256 for event in store.events(key) for sha256 in BlobsIn(event)}


def _mend(store: Store, key: EpisodeKey, case: Case) -> None:
    """Draw again what the environment drew, so that a generator's frames are not lost over a true frame."""
    if why_it_cannot_replay(case):
        return
    record = store.record(key, case)
    with suppress(Exception):  # Whatever is not mended gets a new attempt.
        for stepped, world in zip(record.steps, replayed(record, store.run(key.run).info.viewing), strict=True):
            if record.frames and isinstance(shadow := world.environment, Shadow):
                drawn = [shadow.frame(), *((shadow.view(), shadow.reference()) if stepped.view else ())]
            else:
                seats = [event.seat for event in record.of(Observed) if event.step == stepped.step + 1]
                drawn = [part for seat in seats for part in world.observe(seat) if isinstance(part, Blob)]
            for each in filter(None, drawn):
                store.keep_blobs(each)
