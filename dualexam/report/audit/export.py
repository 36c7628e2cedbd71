"""Writes runs, with all their evidence, as an audit bundle."""

import json
import logging
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from pydantic import BaseModel

from ...core import Case, Frozen, Image, InputError, InvalidError, Record
from ...core.case import PUBLIC
from ...core.errors import describe_crash
from ...core.parts import BlobsIn
from ...core.rubric import rubric
from ...core.settings import OPERATIONAL
from ...core.words import digest
from ...exams.damage import was_voided
from ...exams.episode import VERSION
from ...exams.marking import panel_of
from ...exams.truth import stored_true_frames, true_frames, why_it_cannot_replay
from ...store import EpisodeKey, RunInfo, Store, StoredRun
from ...store.store import now
from ..as_graded import AsGraded, UsedReading
from ..file_types import sniff
from ..summary import ranked, summarise
from . import layout
from .bundle import episode_of
from .crate import crate_metadata
from .files import Writer, writing
from .flags import Flagger
from .page import as_page

log = logging.getLogger(__name__)


class Exported(Frozen):
    path: str
    digest: str
    """The SHA-256 of the manifest, which stands for the whole bundle."""
    runs: tuple[str, ...]
    left_out: tuple[layout.LeftOut, ...]
    unfinished: int
    """Planned cases that lack an episode, which `verify` will report."""
    private_splits: int
    """How many of its runs are on a private split, whose name and cases the bundle gives away."""


def export_runs(store: Store, names: Sequence[str], out: Path, licence: str | None = None) -> Exported:
    ids = list(dict.fromkeys(store.run(name).id for name in names))
    if not ids:
        raise InputError("name at least one run")
    with ExitStack() as stack:
        statuses = [store.run(run) for run in ids]  # Read first: while we hold its lock, a killed run looks alive.
        for run in ids:
            stack.enter_context(store.driving(run))
        writer = stack.enter_context(writing(out))
        try:
            exporter = _Exporter(store, writer)
            parts = [exporter.add_run(run) for run in statuses]
        except InvalidError as error:
            fix = "`dualexam resume RUN` mends what it can, and plays the other damaged episodes again"
            raise InputError(f"the store is not whole: {error}. {fix}", code="bad_store") from None
        index = layout.Index(created=now(), dualexam=VERSION, runs=tuple(ids), left_out=_left_out(store, statuses))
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


class _Exporter:
    def __init__(self, store: Store, writer: Writer) -> None:
        self._store, self._writer, self._flagger = store, writer, Flagger()
        self._written: set[str] = set()
        self._truths: dict[str, tuple[Image | None, ...]] = {}
        self._warned: set[str] = set()

    def add(self, name: str, value: BaseModel) -> None:
        self._writer.add(name, self._with_blobs(value))

    def add_run(self, run: StoredRun) -> tuple[layout.RunFile, layout.Ledger]:
        store, info = self._store, run.info
        if info.judge and info.rubric is None:
            run = run.model_copy(update={"info": info.model_copy(update={"rubric": rubric(1)})})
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
        if not graded.is_current and (panel := panel_of(info, key)):
            # Only the grader that asked the questions could ask them again, so every stored answer is taken.
            for evidence, reader, payload in self._store.queries.readings_by([each.version for each in panel.judges]):
                graded.used[evidence, reader] = UsedReading(
                    evidence=evidence, reader=reader, reading=json.loads(payload)
                )
        truth, events = self._truth(record), tuple(self._store.events(key))
        self.add(attempt.trace, layout.TraceFile(events=events, readings=tuple(graded.used.values()), truth=truth))
        return attempt.model_copy(update={"flags": self._flagger.flags(record, truth)})

    def _truth(self, record: Record) -> tuple[Image | None, ...]:
        """Drawn once for all the runs that took the same steps, and kept by reference alone."""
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
        blobs = BlobsIn(value)
        for sha256 in blobs.keys() - self._written:
            if only_whole and not self._store.blobs.is_whole(sha256):
                continue
            data = blobs[sha256]()
            self._writer.add(f"blobs/{sha256}.{sniff(data)[1]}", data)
            self._written.add(sha256)
        return blobs.json


def _left_out(store: Store, chosen: Sequence[StoredRun]) -> tuple[layout.LeftOut, ...]:
    """Under the same name, or with the same settings under any name."""

    def marks(info: RunInfo) -> set[str]:
        settings = {key: value for key, value in info.model.items() if key not in OPERATIONAL}
        return {digest(info.track, info.name), digest(info.track, settings)}

    ours, ids = {mark for run in chosen for mark in marks(run.info)}, {run.id for run in chosen}
    others = [(run, summarise(store, run)) for run in store.runs() if run.id not in ids and marks(run.info) & ours]
    return tuple(
        layout.LeftOut(
            **result.model_dump(include={"id", "config", "status"}),
            **result.coverage.model_dump(include={"planned", "scored"}),
            created=run.created,
            score=next(iter(result.indices.values())).value,
        )
        for run, result in others
    )
