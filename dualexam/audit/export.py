"""Writes runs, with all their evidence, as an audit bundle. The bundle is also an RO-Crate."""

import io
import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..core import Case, Frozen, Image, InputError, InvalidError, Record
from ..core.base import digest
from ..core.case import PUBLIC
from ..core.errors import describe_crash
from ..core.models import OPERATIONAL
from ..core.observations import BlobsIn
from ..core.runs import EpisodeKey, RunInfo, StoredRun, now
from ..media.images import file_type
from ..report.as_graded import AsGraded, UsedReading
from ..report.documents import page_of
from ..report.summary import Report, ranked, reportable, summarise
from ..runtime.episode import VERSION
from ..runtime.gradings import judge_versions
from ..runtime.replay import stored_true_frames, true_frames, was_voided, why_it_cannot_replay
from ..store import Store
from . import layout
from .bundle import Writer, episode_of, writing
from .regrade import Flagger

log = logging.getLogger(__name__)

_CRATE, _PROFILE = "https://w3id.org/ro/crate/1.1", "https://w3id.org/ro/wfrun/process/0.5"
_TERMS = {"sha256": "https://w3id.org/ro/terms/workflow-run#sha256"}
Entity = dict[str, Any]
"""One JSON-LD object of an RO-Crate."""


class Exported(Frozen):
    """A summary of the bundle that an export wrote."""

    path: str
    digest: str
    """The SHA-256 of the manifest, which stands for the whole bundle."""
    runs: tuple[str, ...]
    left_out: tuple[layout.LeftOut, ...]
    unfinished: int
    """The number of planned cases that lack an episode. `audit verify` will report them."""
    private_splits: int
    """The number of its runs that are on a private split. The bundle reveals that split's name and cases."""


def export_runs(store: Store, names: Sequence[str], out: Path, licence: str | None = None) -> Exported:
    """Write the named runs, with all their evidence, as a bundle at `out`.

    The runs are locked meanwhile. Raises `InputError` if no run is named, if the store is damaged, or if `out` cannot
    be written.
    """
    ids = list(dict.fromkeys(store.run(name).id for name in names))
    if not ids:
        raise InputError("name at least one run")
    with ExitStack() as stack:
        # The statuses are read first, because a killed run looks alive while this process holds its lock.
        statuses = [store.run(run) for run in ids]
        for run in ids:
            stack.enter_context(store.lock_run(run))
        writer = stack.enter_context(writing(out))
        try:
            exporter = _Exporter(store, writer)
            parts = [exporter.add_run(run) for run in statuses]
        except InvalidError as error:
            fix = "`dualexam resume RUN` mends what it can, and plays the other damaged episodes again"
            raise InputError(f"the store is not whole: {error}. {fix}", code="bad_store") from None
        index = layout.BundleIndex(
            created=now(), dualexam=VERSION, runs=tuple(ids), left_out=_left_out(store, statuses)
        )
        report = ranked(summarise(store, run) for run in statuses)
        exporter.add(layout.INDEX, index)
        exporter.add(layout.REPORT, report)
        writer.add(layout.PAGE, as_page(index, report, parts))
        crate = crate_metadata(index, [run_file for run_file, _ in parts], writer.hashes, licence)
        writer.add(layout.CRATE, json.dumps(crate, indent=1))
        writer.add(layout.MANIFEST, "".join(f"{sha256}  {name}\n" for name, sha256 in sorted(writer.hashes.items())))
    unfinished = sum(
        len(layout.grades_of(entry.attempts)) < run_file.run.info.repeats
        for run_file, ledger in parts
        for entry in ledger.cases
    )
    fingerprint = writer.hashes[layout.MANIFEST]
    if private := sum(run.info.inventory.split != PUBLIC for run in statuses):
        log.warning("This bundle holds the name and the cases of a private split. Whoever gets it can train on them.")
    return Exported(
        path=str(out),
        digest=fingerprint,
        runs=index.runs,
        left_out=index.left_out,
        unfinished=unfinished,
        private_splits=private,
    )


def as_page(index: layout.BundleIndex, report: Report, runs: Sequence[tuple[layout.RunFile, layout.Ledger]]) -> str:
    """Return the bundle's report as an HTML page."""
    rows = [(result, each.origin, ledger) for result, (each, ledger) in zip(report.runs, runs, strict=True)]
    return page_of("audit.html", report, index=index, runs=rows)


def crate_metadata(
    index: layout.BundleIndex, runs: Sequence[layout.RunFile], hashes: Mapping[str, str], licence: str | None
) -> Entity:
    """Return the RO-Crate metadata of a bundle. `hashes` has the SHA-256 of each file that was written, by name."""

    def file(name: str, title: str) -> Entity:
        kind = {"html": "text/html", "json": "application/json", "txt": "text/plain"}[name.rpartition(".")[2]]
        hashed = {"sha256": hashes[name]} if name in hashes else {}
        return {"@id": name, "@type": "File", "name": title, "encodingFormat": kind} | hashed

    def folders(name: str, title: str) -> list[Entity]:
        has_files = any(each.startswith(name) for each in hashes)
        return [{"@id": name, "@type": "Dataset", "name": title}] if has_files else []

    parts = [
        file(layout.PAGE, "The report, to read"),
        file(layout.REPORT, "The report, as JSON"),
        file(layout.INDEX, "The runs in this bundle, and those of the same configurations that it leaves out"),
        file(layout.MANIFEST, "The SHA-256 of every other file"),
        *folders("blobs/", "Frames, clips and files, each named by its SHA-256"),
    ]
    actions = []
    for each in runs:
        run = each.run
        used = file(layout.run_path(run.id), f"The configuration, rubric, versions and cost of run {run.id}")
        made = [
            file(layout.ledger_path(run.id), f"Each case of run {run.id}: its frozen spec, attempts and verdicts"),
            *folders(f"runs/{run.id}/traces/", f"The events and readings of each attempt of run {run.id}"),
        ]
        parts += [used, *made]
        actions.append(_run_action(each, used, made))
    versions = sorted({_version_of(each) for each in runs})
    tools = [
        {"@id": f"#dualexam-{version}", "@type": "SoftwareApplication", "name": "dualexam", "softwareVersion": version}
        for version in versions
    ]
    is_link = (licence or "").startswith(("https://", "http://"))
    terms = {"@id": licence if is_link else "#licence", "@type": "CreativeWork", "name": licence or "None is stated"}
    profile = {"@id": _PROFILE, "@type": "CreativeWork", "name": "Process Run Crate", "version": "0.5"}
    root = {
        "@id": "./",
        "@type": "Dataset",
        "name": f"dualexam audit of {', '.join(each.run.info.name for each in runs)}",
        "description": "Scores with the evidence that they rest on. `dualexam audit verify` checks one by the other.",
        "datePublished": _time(index.created),
        "license": _link(terms),
        "conformsTo": _link(profile),
        "hasPart": list(map(_link, parts)),
        "mentions": list(map(_link, actions)),
    }
    descriptor = {"@id": layout.CRATE, "@type": "CreativeWork", "about": _link(root), "conformsTo": {"@id": _CRATE}}
    graph = [descriptor, root, profile, terms, *tools, *actions, *parts]
    return {"@context": [f"{_CRATE}/context", _TERMS], "@graph": graph}


class _Exporter:
    """Copies runs from a store into a bundle, and writes each blob only once."""

    def __init__(self, store: Store, writer: Writer) -> None:
        self._store, self._writer, self._flagger = store, writer, Flagger()
        self._written: set[str] = set()
        self._truths: dict[str, tuple[Image | None, ...]] = {}
        self._warned: set[str] = set()

    def add(self, name: str, value: BaseModel) -> None:
        """Write a value as a JSON file, with the blobs that it refers to."""
        self._writer.add(name, self._with_blobs(value))

    def add_run(self, run: StoredRun) -> tuple[layout.RunFile, layout.Ledger]:
        """Write all the files of one run, and return its run file and its ledger."""
        store, info = self._store, run.info
        keys: dict[str, list[EpisodeKey]] = {}
        for key in store.attempts(run.id):
            keys.setdefault(key.case, []).append(key)
        log.info("Exporting run %s (%s)", run.id, info.name)
        entries = []
        for case in sorted(store.cases(run.id), key=lambda case: case.id):
            own = sorted(keys.get(case.id, []), key=lambda key: (key.variant or "", key.repeat, key.attempt))
            attempts = tuple(self._attempt(info, key, case) for key in own)
            score, excluded = layout.standing(attempts, info.repeats)
            entries.append(
                layout.Entry(id=case.id, hash=case.hash, score=score, excluded=excluded, case=case, attempts=attempts)
            )
        launches, spent = tuple(store.launches(run.id)), store.spent(run.id)
        run_file = layout.RunFile(run=run, origin=layout.origin_of(info), launches=launches, spent=spent)
        ledger = layout.Ledger(cases=tuple(entries))
        self.add(layout.run_path(run.id), run_file)
        self.add(layout.ledger_path(run.id), ledger)
        return run_file, ledger

    def _attempt(self, info: RunInfo, key: EpisodeKey, case: Case) -> layout.Attempt:
        record = self._store.record(key, case)
        attempt = layout.Attempt(key=key, trace=layout.trace_path(key), gradings=tuple(self._store.gradings(key)))
        if was_voided(record):
            trace = layout.TraceFile(events=tuple(self._store.events(key)), readings=())
            self._writer.add(attempt.trace, self._with_blobs(trace, only_whole=True))
            return attempt
        graded = AsGraded(self._store, info, episode_of(attempt))
        graded.trace(record)
        if not graded.is_current and (versions := judge_versions(info, key)):
            # Only the grader that asked the questions could ask them again, so every stored answer is taken.
            for evidence, reader, payload in self._store.queries.readings_by(versions):
                graded.used[evidence, reader] = UsedReading(
                    evidence=evidence, reader=reader, reading=json.loads(payload)
                )
        truth, events = self._true_frames(record), tuple(self._store.events(key))
        self.add(attempt.trace, layout.TraceFile(events=events, readings=tuple(graded.used.values()), truth=truth))
        return attempt.model_copy(update={"flags": self._flagger.flags(record, truth)})

    def _true_frames(self, record: Record) -> tuple[Image | None, ...]:
        """Return a record's true frames. Runs that took the same steps share them, and only their hashes are kept."""
        case = record.case
        if len(record.frames) < 2 or case.photo:
            return ()
        if stored := stored_true_frames(record):
            return tuple(stored)
        steps = digest(case.hash, [step.model_dump(include={"moves", "state"}) for step in record.steps])
        if steps not in self._truths:
            frames: list[Image | None] = []
            try:
                if not (obstacle := why_it_cannot_replay(case)):
                    frames = true_frames(record)
            except Exception as error:
                obstacle = describe_crash(error)
            if obstacle and case.spec.id not in self._warned:
                self._warned.add(case.spec.id)
                log.warning("%s goes without its true frames: %s", case.spec.id, obstacle)
            for frame in filter(None, frames):
                self._flagger.learn(frame)
                self._with_blobs(frame)
            self._truths[steps] = tuple(frame and Image(**frame.model_dump()) for frame in frames)
        return self._truths[steps]

    def _with_blobs(self, value: BaseModel, *, only_whole: bool = False) -> str:
        """Write the blobs that a value refers to, and return its JSON. `only_whole` skips damaged blobs."""
        blobs = BlobsIn(value)
        for sha256 in blobs.keys() - self._written:
            if only_whole and not self._store.blobs.is_intact(sha256):
                continue
            data = blobs[sha256]()
            self._writer.add(f"blobs/{sha256}.{file_type(io.BytesIO(data))[1]}", data)
            self._written.add(sha256)
        return blobs.json


def _left_out(store: Store, chosen: Sequence[StoredRun]) -> tuple[layout.LeftOut, ...]:
    """Return the other runs in the store that have the same name, or the same settings, as a chosen one."""

    def identities(info: RunInfo) -> set[str]:
        settings = {key: value for key, value in info.model.items() if key not in OPERATIONAL}
        return {digest(info.track, info.name), digest(info.track, settings)}

    ours, ids = {identity for run in chosen for identity in identities(run.info)}, {run.id for run in chosen}
    others = [
        (run, summarise(store, run))
        for run in reportable(store.runs())
        if run.id not in ids and identities(run.info) & ours
    ]
    return tuple(
        layout.LeftOut(
            **result.model_dump(include={"id", "config", "status"}),
            **result.coverage.model_dump(include={"planned", "scored"}),
            created=run.created,
            score=next(iter(result.indices.values())).value,
        )
        for run, result in others
    )


def _run_action(of: layout.RunFile, used: Entity, made: Sequence[Entity]) -> Entity:
    run, is_finished = of.run, of.run.status == "finished"
    return {
        "@id": f"#run-{run.id}",
        "@type": "CreateAction",
        "name": run.info.name,
        "description": f"A run of the {run.info.track} track, graded on {run.info.group}. Origin {of.origin}.",
        "startTime": _time(run.created),
        "actionStatus": f"http://schema.org/{'Completed' if is_finished else 'Failed'}ActionStatus",
        "instrument": {"@id": f"#dualexam-{_version_of(of)}"},
        "object": _link(used),
        "result": list(map(_link, made)),
    } | ({} if is_finished else {"error": run.reason or run.status})


def _version_of(of: layout.RunFile) -> str:
    return of.launches[-1].versions["dualexam"]


def _link(entity: Entity) -> Entity:
    return {"@id": entity["@id"]}


def _time(stored: str) -> str:
    return datetime.fromisoformat(stored).isoformat(timespec="seconds")
