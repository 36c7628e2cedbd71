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

from ..core import Case, InputError, InvalidError, Record
from ..core.errors import describe
from ..core.record import Event, Failed
from ..core.results import RunResult
from ..core.runs import RunInfo, Spent, StoredEpisode
from ..grading.files import needs_findings
from ..grading.versions import current_version, is_current, is_older
from ..loading.specs import shipped_headings
from ..report.summary import Report, ranked, summarise, summary_of
from ..runtime.gradings import grade_record
from ..runtime.replay import was_voided
from ..store.episodes import usage_columns
from . import layout, regrade
from .answers import answer_faults, contradictions, up_to_date
from .bundle import Bundle, BundleFiles, episode_of
from .consistency import check_manifest, ledger_faults, misstatements
from .findings import CaseFinding, Fault, How, UnverifiedRun, Verification
from .regrade import Flagger
from .replay import Replayer, differences, other_findings


def verify_bundle(
    path: Path, digest: str | None, replay: bool, specs: Sequence[Path | str], most_gigabytes: float
) -> Verification:
    """Verify the bundle at `path`, and return all that was found.

    `digest` is the published hash that the bundle must have. With `replay`, episodes are also replayed, and `specs`
    names the reviewer's own copies of specs to trust. Raises `InputError` if an argument is bad, or if the path is not
    a bundle of at most `most_gigabytes`.
    """
    wanted = None if digest is None else digest.strip().lower().removeprefix("sha256:")
    if wanted is not None and not re.fullmatch(r"[0-9a-f]{64}", wanted):
        raise InputError("--digest takes the 64 hexadecimal digits that `audit export` printed")
    if specs and not replay:
        raise InputError("--spec is for --replay")
    with closing(BundleFiles(path, most_gigabytes)) as files:
        return _Verifier(Bundle(files), Replayer(specs) if replay else None).verify(wanted)


@dataclass
class _Checked:
    """The result of checking one attempt."""

    recorded: StoredEpisode
    episode: StoredEpisode
    """The episode with the grade that its evidence gets now."""
    how: How = "missing"
    problems: list[str] = field(default_factory=list)
    events: Counter[str] = field(default_factory=Counter)
    """The calls, tokens and cost that its events record."""
    is_latest: bool = True
    """Whether no later attempt has replaced it."""
    was_damaged: bool = False
    replay: str | None = None
    no_new_score: str | None = None
    """Why the installed grader cannot score an attempt that an older one did."""


class _Verifier:
    """Checks one bundle, and collects its faults and the finding for each case."""

    def __init__(self, bundle: Bundle, replayer: Replayer | None) -> None:
        self._bundle, self._replayer = bundle, replayer
        self._readings, self._flagger = dict[tuple[str, str], Any](), Flagger()
        self._shipped = {spec.id: spec.read for spec in shipped_headings()}
        self._manifest = check_manifest(bundle.files)
        self._faults = [Fault(message=message) for message in self._manifest.problems]
        self._cases: list[CaseFinding] = []

    def verify(self, digest: str | None) -> Verification:
        """Make every check, and return the results. `digest` is the published hash, if one was given."""
        bundle, runs, left_out = self._bundle, list[RunResult](), tuple[layout.LeftOut, ...]()
        recorded: Sequence[RunResult] = ()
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
                    runs.append(self._check_run(run))
            if len(runs) == len(bundle.index.runs):
                recorded = [summarise(bundle, run) for run in bundle.runs()]
                self._faults += misstatements(bundle, _as_ranked_then(recorded, bundle.index.format))
        unverified = {case.run for case in self._cases if case.checked == "older grader"}
        return Verification(
            ok=not self._faults,
            scores_verified=not self._faults and not unverified,
            digest=self._manifest.digest,
            digest_checked=digest is not None,
            files=len(bundle.files.sizes),
            faults=tuple(self._faults),
            cases=tuple(self._cases),
            left_out=left_out,
            runs=ranked(runs).runs,
            unverified=tuple(UnverifiedRun.of(run) for run in recorded if run.id in unverified),
        )

    @contextmanager
    def _noting_damage(self, run: str | None = None) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # A bundle may hold anything that its types allow.
            self._faults.append(Fault(run=run, message=f"cannot be checked: {describe(error)}"))

    def _check_run(self, run: str) -> RunResult:
        bundle = self._bundle
        stored, entries = bundle.run_file(run), bundle.entries(run)
        self._faults += ledger_faults(run, stored, entries, bundle.files.sizes)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            checked = list(pool.map(partial(self._check_entry, stored), entries))
        used, episodes = Counter[str](), []
        for entry, attempts in zip(entries, checked, strict=True):
            for each in attempts:
                key = each.episode.key
                variant = f"{key.variant}, " if key.variant else ""
                which = f"{variant}repeat {key.repeat}, attempt {key.attempt}: " if len(attempts) > 1 else ""
                self._faults += [Fault(run=run, case=entry.id, message=which + problem) for problem in each.problems]
                used.update(each.events)
            last = [each for each in attempts if each.is_latest]
            episodes += [each.episode for each in last]
            damaged = [old for old, each in zip(entry.attempts, attempts, strict=True) if each.was_damaged]
            self._cases.append(self._finding(stored, entry, last, damaged))
        if not any(fault.run == run for fault in self._faults) and not _matches_usage(stored.spent, used):
            self._faults.append(Fault(run=run, message="its stated calls, tokens or cost are not those in its traces"))
        return summary_of(bundle, stored.run, bundle.cases(run), episodes)

    def _check_entry(self, stored: layout.RunFile, entry: layout.Entry) -> list[_Checked]:
        checked = [_Checked(episode_of(attempt), episode_of(attempt)) for attempt in entry.attempts]
        standing = {attempt.key for attempt in layout.latest(entry.attempts)}
        for attempt, each in zip(entry.attempts, checked, strict=True):
            try:
                each.is_latest = attempt.key in standing
                self._check_attempt(stored, entry, attempt, each)
            except Exception as error:
                each.problems.append(f"cannot be checked: {describe(error)}")
            if each.how == "missing":
                each.episode = each.episode.model_copy(update={"grade": None})
        return checked

    def _check_attempt(
        self, stored: layout.RunFile, entry: layout.Entry, attempt: layout.Attempt, checked: _Checked
    ) -> None:
        bundle, info, problems = self._bundle, stored.run.info, checked.problems
        trace, record = bundle.trace(attempt.key), bundle.record(attempt.key, entry.case)
        checked.events = _usage_of(trace.events)
        if was_voided(record) and not checked.is_latest:
            checked.was_damaged = True
            return
        problems += regrade.broken_blobs(trace, self._manifest.unsound, bundle.blobs.names)
        if problems:
            return
        problems += regrade.inconsistencies(record)
        is_scored = record.ended is not None and record.ended.outcome == "scored"
        has_older_grader = bool(attempt.gradings) and is_older(attempt.gradings[-1].grader, info.exam)
        if not checked.is_latest:
            if is_scored:
                problems.append("it was played to its end, and then played again")
        elif has_older_grader and is_scored:
            self._regrade_older(stored, attempt, record, checked)
        elif attempt.gradings and record.ended:
            readings = regrade.FreshReadings(trace, self._readings)
            if is_scored and info.judge_version:
                has_score = attempt.gradings[-1].grade.score is not None
                problems += answer_faults(stored, attempt.key, record, trace, readings, is_scored=has_score)
            grade, problem = regrade.regrade(readings, info, attempt, record, trace, bundle.index.format)
            problems += filter(None, [problem])
            checked.episode = checked.episode.model_copy(update={"grade": grade})
            checked.how = _how_checked(info, entry.case, attempt, grade.outcome == "scored")
        elif checked.episode.grade and checked.episode.grade.outcome != "scored":
            checked.how = "excluded"  # It was resumed, and the run stopped before it ended.
        elif attempt.gradings:
            problems.append("it has a score, and its trace has no end")
        if not problems and self._flagger.flags(record, trace.truth) != attempt.flags:
            problems.append("its flags on identical frames are not those that its frames get")
        if self._replayer and record.steps:
            case = self._replayer.trusted(entry.case)
            again = None if isinstance(case, str) else Record(case, record.events)
            found: list[str] = []
            if again:
                found += differences(again, trace.truth, info, is_older=has_older_grader or not is_scored)
                found += other_findings(again, trace)
            checked.replay = case if isinstance(case, str) else "differs" if found else "matches"
            problems += [problem for problem in found if problem not in problems]

    def _regrade_older(
        self, stored: layout.RunFile, attempt: layout.Attempt, record: Record, checked: _Checked
    ) -> None:
        """Check all that does not need the older grader, and score the attempt with the installed one."""
        info, trace = stored.run.info, self._bundle.trace(attempt.key)
        readings = regrade.FreshReadings(trace, self._readings)
        checked.problems += contradictions(stored, attempt, record, trace)
        if info.judge_version:
            has_score = attempt.gradings[-1].grade.score is not None
            checked.problems += answer_faults(
                stored, attempt.key, record, trace, readings, is_scored=has_score, is_older=True
            )
        try:
            fresh = up_to_date(record, self._replayer or Replayer(()))
        except InvalidError as error:
            checked.problems.append(str(error))
            return
        grade = None if isinstance(fresh, str) else grade_record(readings, info, attempt.key, fresh)
        if isinstance(fresh, str):
            checked.no_new_score = fresh
        elif grade and grade.score is None:
            checked.no_new_score = grade.reason
        checked.episode = StoredEpisode(key=attempt.key, grade=grade, grader=current_version(info.exam))
        checked.how = "older grader"

    def _finding(
        self, stored: layout.RunFile, entry: layout.Entry, last: Sequence[_Checked], damaged: Sequence[layout.Attempt]
    ) -> CaseFinding:
        info, flags = stored.run.info, [attempt.flags for attempt in layout.latest(entry.attempts)]
        originals = [each for each in last if each.episode.key.variant is None]
        replays = sorted((each.replay for each in last if each.replay), key=lambda result: result == "matches")
        same = [each.same_as_truth for each in flags]
        is_short = len(originals) < info.repeats
        return CaseFinding(
            run=stored.run.id,
            case=entry.id,
            checked="missing" if is_short else max((each.how for each in last), key=get_args(How).index),
            graders=tuple(sorted({each.recorded.grader for each in last if each.recorded.grader})),
            score=_mean_score([each.episode for each in originals]),
            recorded_score=_mean_score([each.recorded for each in originals]),
            no_new_score=next((each.no_new_score for each in last if each.no_new_score), None),
            origin=layout.origin_of(info),
            same_as_truth=None if None in same else sum(len(steps or ()) for steps in same),
            carried_over=sum(len(each.carried_over) for each in flags),
            shipped=entry.case.spec.id in self._shipped and self._shipped[entry.case.spec.id]()[0] == entry.case.spec,
            replay=replays[0] if replays else None,
            damaged_attempts=tuple(map(_score_before_damage, damaged)),
        )


def _score_before_damage(attempt: layout.Attempt) -> float | None:
    return next((each.grade.score for each in reversed(attempt.gradings) if each.grade.score is not None), None)


def _as_ranked_then(runs: Sequence[RunResult], bundle_format: int) -> Report:
    """Rank runs as the bundle's report did. In format 1, the version of the grader did not keep runs apart."""
    return ranked(run.model_copy(update={"graders": ()}) if bundle_format == 1 else run for run in runs)


def _mean_score(episodes: Sequence[StoredEpisode]) -> float | None:
    scores = [each.grade.score for each in episodes if each.grade and each.grade.score is not None]
    return sum(scores) / len(scores) if scores else None


def _how_checked(info: RunInfo, case: Case, attempt: layout.Attempt, is_scored: bool) -> How:
    if not is_scored:
        return "excluded"
    if not is_current(attempt.gradings[-1].grader, info.exam):
        return "other version"
    ran_code = needs_findings(case.spec) or case.spec.conditions_on("function")
    return "hash-checked" if info.judge_version or ran_code else "regraded"


def _usage_of(events: Sequence[Event]) -> Counter[str]:
    used = Counter[str]()
    for use in map(usage_columns, events):
        amounts = {name: use[name] or 0 for name in ("input_tokens", "output_tokens", "usd")}
        used.update(amounts | {"calls": use["input_tokens"] is not None, "priced_calls": use["usd"] is not None})
    used["failed_calls"] = sum(isinstance(event, Failed) for event in events)
    return used


def _matches_usage(spent: Spent, used: Counter[str]) -> bool:
    """Return whether the stated usage is that of the traces. The cost must be unknown exactly if any call's is."""
    if (spent.usd is not None) != (used["priced_calls"] == used["calls"]):
        return False
    stated = spent.model_dump(exclude={"served", "priced_usd"})
    stated["usd"] = spent.priced_usd if spent.usd is None else spent.usd
    return all(math.isclose(value, used[name], abs_tol=1e-9) for name, value in stated.items())
