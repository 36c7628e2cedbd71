"""Checks a bundle against itself: its hashes, its plan, each grade against its evidence, and its report."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, get_args

from ...core import Case, InputError, Record
from ...core.catalogue import shipped_headings
from ...core.errors import describe
from ...core.record import Event, Failed
from ...exams import marking
from ...grading.examiner import needs_findings
from ...store import RunInfo, Spent, StoredEpisode
from ...store.store import use_of
from ..results import RunResult
from ..summary import ranked, summarise, summary_of
from . import layout, regrade
from .answers import answer_faults
from .bundle import Bundle, episode_of
from .files import Files
from .findings import CaseFinding, Fault, How, Verification
from .flags import Flagger
from .ledger import ledger_faults
from .manifest import check_manifest
from .replay import Replayer, differences, other_findings
from .stated import misstatements


def verify_bundle(
    path: Path, digest: str | None, replay: bool, specs: Sequence[Path | str], most_gigabytes: float
) -> Verification:
    wanted = None if digest is None else digest.strip().lower().removeprefix("sha256:")
    if wanted is not None and not re.fullmatch(r"[0-9a-f]{64}", wanted):
        raise InputError("--digest takes the 64 hexadecimal digits that `audit export` printed")
    if specs and not replay:
        raise InputError("--spec is for --replay")
    with closing(Files(path, most_gigabytes)) as files:
        return _Verifier(Bundle(files), Replayer(specs) if replay else None).verify(wanted)


@dataclass
class _Checked:
    """One attempt."""

    episode: StoredEpisode
    how: How = "missing"
    problems: list[str] = field(default_factory=list)
    events: Counter[str] = field(default_factory=Counter)
    """What its calls used."""
    replay: str | None = None


class _Verifier:
    def __init__(self, bundle: Bundle, replayer: Replayer | None) -> None:
        self._bundle, self._replayer = bundle, replayer
        self._readings, self._flagger = dict[tuple[str, str], Any](), Flagger()
        self._shipped = {spec.id: spec.read for spec in shipped_headings()}
        self._manifest = check_manifest(bundle.files)
        self._faults = [Fault(message=message) for message in self._manifest.problems]
        self._cases: list[CaseFinding] = []

    def verify(self, digest: str | None) -> Verification:
        bundle, runs, left_out = self._bundle, list[RunResult](), tuple[layout.LeftOut, ...]()
        if digest not in (None, self._manifest.digest):
            message = f"this is not the bundle that was published: its digest is {self._manifest.digest}"
            self._faults.insert(0, Fault(message=message))
        with self._noting_damage():
            left_out = bundle.index.left_out
            unlisted = {name.split("/")[1] for name in bundle.files.sizes if name.startswith("runs/")}
            for run in sorted(unlisted - set(bundle.index.runs)):
                self._faults.append(Fault(run=run, message=f"it has files, and {layout.INDEX} does not list it"))
            for run in bundle.index.runs:
                with self._noting_damage(run):
                    runs.append(self._run(run))
            if len(runs) == len(bundle.index.runs):
                as_recorded = ranked(summarise(bundle, run) for run in bundle.runs())
                self._faults += misstatements(bundle, as_recorded)
        return Verification(
            ok=not self._faults,
            digest=self._manifest.digest,
            digest_checked=digest is not None,
            files=len(bundle.files.sizes),
            faults=tuple(self._faults),
            cases=tuple(self._cases),
            left_out=left_out,
            runs=ranked(runs).runs,
        )

    @contextmanager
    def _noting_damage(self, run: str | None = None) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # A bundle may hold anything that its types allow.
            self._faults.append(Fault(run=run, message=f"cannot be checked: {describe(error)}"))

    def _run(self, run: str) -> RunResult:
        bundle = self._bundle
        stored, entries = bundle.run_file(run), bundle.entries(run)
        self._faults += ledger_faults(run, stored, entries, bundle.files.sizes)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            checked = list(pool.map(partial(self._entry, stored), entries))
        used, episodes = Counter[str](), []
        for entry, attempts in zip(entries, checked, strict=True):
            for each in attempts:
                key = each.episode.key
                variant = f"{key.variant}, " if key.variant else ""
                which = f"{variant}repeat {key.repeat}, attempt {key.attempt}: " * (len(attempts) > 1)
                self._faults += [Fault(run=run, case=entry.id, message=which + problem) for problem in each.problems]
                used.update(each.events)
            standing = {attempt.key for attempt in layout.latest(entry.attempts)}
            last = [each for each in attempts if each.episode.key in standing]
            episodes += [each.episode for each in last]
            self._cases.append(self._finding(stored, entry, last))
        if not any(fault.run == run for fault in self._faults) and not _is_what_was_used(stored.spent, used):
            self._faults.append(Fault(run=run, message="its stated calls, tokens or cost are not those in its traces"))
        return summary_of(bundle, stored.run, bundle.cases(run), episodes)

    def _entry(self, stored: layout.RunFile, entry: layout.Entry) -> list[_Checked]:
        checked = [_Checked(episode_of(attempt)) for attempt in entry.attempts]
        for attempt, each in zip(entry.attempts, checked, strict=True):
            try:
                self._attempt(stored, entry, attempt, each)
            except Exception as error:
                each.problems.append(f"cannot be checked: {describe(error)}")
            if each.how == "missing":
                each.episode = each.episode.model_copy(update={"grade": None})
        return checked

    def _attempt(self, stored: layout.RunFile, entry: layout.Entry, attempt: layout.Attempt, checked: _Checked) -> None:
        bundle, info, problems = self._bundle, stored.run.info, checked.problems
        trace, record = bundle.trace(attempt.key), bundle.record(attempt.key, entry.case)
        checked.events = _used(trace.events)
        problems += regrade.broken_blobs(trace, self._manifest.unsound, bundle.blobs.names)
        if problems:
            return
        problems += regrade.inconsistencies(record)
        is_scored = record.ended is not None and record.ended.outcome == "scored"
        if attempt not in layout.latest(entry.attempts):
            problems += ["it was played to its end, and then played again"] * is_scored
        elif attempt.gradings and record.ended:
            readings = regrade.FreshReadings(trace, self._readings)
            if is_scored and info.judge_version:
                has_score = attempt.gradings[-1].grade.score is not None
                problems += answer_faults(stored, attempt.key, record, trace, readings, is_scored=has_score)
            grade, problem = regrade.regrade(readings, info, attempt, record, trace)
            problems += filter(None, [problem])
            checked.episode = checked.episode.model_copy(update={"grade": grade})
            checked.how = _how(info, entry.case, attempt, grade.outcome == "scored")
        elif checked.episode.grade and checked.episode.grade.outcome != "scored":
            checked.how = "excluded"  # It was taken up again, and the run stopped before it ended.
        elif attempt.gradings:
            problems.append("it has a score, and its trace has no end")
        if not problems and self._flagger.flags(record, trace.truth) != attempt.flags:
            problems.append("its flags on identical frames are not those that its frames get")
        if self._replayer and record.steps:
            case = self._replayer.trusted(entry.case)
            again = None if isinstance(case, str) else Record(case, record.events)
            found = [*differences(again, trace.truth, info), *other_findings(again, trace)] if again else []
            checked.replay = case if isinstance(case, str) else "differs" if found else "matches"
            problems += found

    def _finding(self, stored: layout.RunFile, entry: layout.Entry, last: Sequence[_Checked]) -> CaseFinding:
        info, flags = stored.run.info, [attempt.flags for attempt in layout.latest(entry.attempts)]
        originals = [each.episode for each in last if each.episode.key.variant is None]
        scores = [each.grade.score for each in originals if each.grade and each.grade.score is not None]
        replays = sorted((each.replay for each in last if each.replay), key=lambda result: result == "matches")
        same = [each.same_as_truth for each in flags]
        is_short = len(originals) < info.repeats
        return CaseFinding(
            run=stored.run.id,
            case=entry.id,
            checked="missing" if is_short else max((each.how for each in last), key=get_args(How).index),
            graders=tuple(sorted({each.episode.grader for each in last if each.episode.grader})),
            score=sum(scores) / len(scores) if scores else None,
            origin=layout.origin_of(info),
            same_as_truth=None if None in same else sum(len(steps or ()) for steps in same),
            carried_over=sum(len(each.carried_over) for each in flags),
            shipped=entry.case.spec.id in self._shipped and self._shipped[entry.case.spec.id]()[0] == entry.case.spec,
            replay=replays[0] if replays else None,
        )


def _how(info: RunInfo, case: Case, attempt: layout.Attempt, is_scored: bool) -> How:
    if not is_scored:
        return "excluded"
    if attempt.gradings[-1].grader != marking.VERSION:
        return "other version"
    return "hash-checked" if info.judge_version or needs_findings(case.spec) else "regraded"


def _used(events: Sequence[Event]) -> Counter[str]:
    used = Counter[str]()
    for use in map(use_of, events):
        amounts = {name: use[name] or 0 for name in ("input_tokens", "output_tokens", "usd")}
        used.update(amounts | {"calls": use["input_tokens"] is not None, "priced_calls": use["usd"] is not None})
    used["failed_calls"] = sum(isinstance(event, Failed) for event in events)
    return used


def _is_what_was_used(spent: Spent, used: Counter[str]) -> bool:
    """The cost is unknown if, and only if, that of a call is."""
    if (spent.usd is not None) != (used["priced_calls"] == used["calls"]):
        return False
    stated = spent.model_dump(exclude={"served", "priced_usd"})
    stated["usd"] = spent.priced_usd if spent.usd is None else spent.usd
    return all(math.isclose(value, used[name], abs_tol=1e-9) for name, value in stated.items())
