"""`dualexam transcript`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from . import options as o
from .output import show, show_json

if TYPE_CHECKING:
    from ..core import Record
    from ..core.words import JsonObject
    from ..store import RunInfo, Store, StoredEpisode

_FRAMES = "Also write each generated frame that has failures as a PNG, with the failures outlined."


@dataclass(frozen=True)
class _Loaded:
    """One episode, with all that the command shows of it."""

    episode: "StoredEpisode"
    record: "Record"
    findings: "JsonObject | None"
    pictures: Sequence[Path]


def transcript(
    run: o.Run,
    case: o.Cases = None,
    frames: Annotated[Path | None, Option(metavar="DIR", help=_FRAMES)] = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Show what was seen, said and done in a run's episodes."""
    from ..core import InputError
    from ..exams.selection import matching
    from ..report.grader_versions import graders_of, rescore_note
    from ..report.transcript import render
    from ..report.wording import plain
    from ..store import Store

    with Store(results, store, create=False) as opened:
        stored = opened.run(run)
        if frames and stored.info.track == "agent":
            raise InputError(f"--frames writes generated frames, and run {stored.id} of the agent track has none")
        cases = {each.id: each for each in opened.cases(stored.id)}
        chosen = matching(list(cases), case or ["*"])
        episodes = sorted(opened.episodes(stored.id), key=lambda each: each.order)
        loaded = [
            _load(opened, stored.info, each, opened.record(each.key, cases[each.key.case]), frames)
            for each in episodes
            if each.key.case in chosen
        ]
        if as_json:
            show_json(episodes=[_as_json(opened, each, has_pictures=frames is not None) for each in loaded])
            return 0
    parts = [part for each in loaded for part in render(_title(each), each.record, each.episode.grade, each.findings)]
    if note := rescore_note(stored.id, graders_of(episodes, stored.info.exam), stored.info.exam):
        parts.append(plain(note, "yellow"))
    if frames:
        written = [f"Wrote {path}" for each in loaded for path in each.pictures]
        parts += map(plain, written or ["No frame has a failure to outline, so no picture was written."])
    show(parts)
    return 0


def _load(store: "Store", info: "RunInfo", episode: "StoredEpisode", record: "Record", folder: Path | None) -> _Loaded:
    """Gather an episode's findings, and write its failing frames if there is a folder for them."""
    from ..core import InputError, InvalidError
    from ..grading.examiner import needs_findings
    from ..report.as_graded import AsGraded
    from ..report.outlines import failing_frames, stores_failures

    needs_readings = folder is not None and episode.grade is not None and not stores_failures(episode.grade)
    trace = AsGraded(store, info, episode).trace(record) if needs_readings or needs_findings(record.case.spec) else None
    pictures = []
    if folder:
        from ..report.failure_pictures import write_failing_frames

        try:
            pictures = write_failing_frames(record, episode.key, failing_frames(episode.grade, trace), folder)
        except InvalidError as error:
            raise InputError(f"the store is not whole: {error}", code="bad_store") from None
    return _Loaded(episode, record, trace.readings.findings if trace else None, pictures)


def _title(loaded: _Loaded) -> str:
    key = loaded.episode.key
    variant = f" {key.variant}" if key.variant else ""
    return f"{key.case}{variant}, repeat {key.repeat}, attempt {key.attempt}"


def _as_json(store: "Store", loaded: _Loaded, *, has_pictures: bool) -> dict[str, object]:
    key = loaded.episode.key
    fields: dict[str, object] = {
        "id": key.id,
        **key.model_dump(),
        "hash": loaded.record.case.hash,
        "events": [event.model_dump(mode="json") for event in loaded.record.events],
        "gradings": [grading.model_dump(mode="json") for grading in store.gradings(key)],
    }
    if loaded.findings is not None:
        fields["findings"] = loaded.findings
    if has_pictures:
        fields["pictures"] = [str(path) for path in loaded.pictures]
    return fields
