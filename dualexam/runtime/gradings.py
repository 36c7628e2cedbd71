"""Grades stored episodes, when they end and again for `rescore`. Judges are asked only what is not yet stored."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..core import (
    Agent,
    CallError,
    Case,
    Conversation,
    Grade,
    InputError,
    Journal,
    ReaderContext,
    Readings,
    Record,
    Reply,
    StopRunError,
)
from ..core.base import digest
from ..core.errors import describe, reason_code_of
from ..core.exam import exam_named
from ..core.grade import Asked, AskJudge, ByProbes, Judge, Panel, ReadingStore
from ..core.record import Failed, Judged
from ..core.runs import EpisodeKey, RunInfo
from ..core.spec import GRADING_KEYS
from ..grading.facts import timelines
from ..grading.judge import for_a_judge
from ..grading.readings import grade_readings, read_record
from ..grading.trace import Trace
from ..grading.versions import current_version, is_current
from ..loading.specs import FUNCTION, cases_of, read_specs
from ..media.images import read_image
from ..providers.caller import ModelCaller, ask_agent
from ..store import EpisodeStore, Store
from .replay import CannotReplayError, has_whole_blobs, lacks_references, missing_events

log = logging.getLogger(__name__)


def grade_episode(
    store: EpisodeStore,
    info: RunInfo,
    key: EpisodeKey,
    record: Record,
    judges: Sequence[tuple[Agent, ModelCaller]] = (),
) -> Grade:
    """Grade an episode that has ended, store the grading and return it.

    If a reader or a needed replay fails, the episode is invalid until it is graded again. It is not played again.
    """
    assert record.ended is not None
    try:
        if record.ended.outcome == "scored" and lacks_references(record):
            add_missing_references(store, key, record)
    except CannotReplayError as error:
        reason = f"the grader needs a replay of it, which cannot be done here: {error}"
        result = Grade(outcome="invalid", ending=record.ended.ending, reason=reason, reason_code="other")
    else:
        journal = judges and store.journal(key)
        result = grade_record(
            store, info, key, record, [_asker(journal, *judge) for judge in judges] if journal else ()
        )
    store.add_grading(key, current_version(record.case.spec.exam), result)
    return result


def add_missing_references(store: EpisodeStore, key: EpisodeKey, record: Record) -> None:
    """Replay a record that lacks references, and append them both to the store and to `record`.

    Raises `CannotReplayError`, and then stores nothing.
    """
    events = missing_events(record)
    store.journal(key).append(*events)
    for event in events:
        record.add(event)


def grade_record(
    store: ReadingStore, info: RunInfo, key: EpisodeKey, record: Record, asks: Sequence[AskJudge] = ()
) -> Grade:
    """Read an ended record and return its grade, without storing the grade.

    `asks` has a function for each judge. Without them, only stored answers are used. If a reader fails, the grade is
    invalid, except that `StopRunError` is raised again.
    """
    assert record.ended is not None
    if record.ended.outcome != "scored":
        return grade_readings(record, Readings())
    try:
        trace = trace_of(store, info, key, record, asks)
        result = grade_readings(trace.record, trace.readings)
        if info.judges_all and result.outcome == "scored" and not record.case.spec.judged:
            result = result.model_copy(
                update={"by_probes": _by_probes(Trace(record, read_record(record, ReaderContext(store))), trace)}
            )
    except StopRunError:
        raise
    except (Exception, SystemExit) as error:
        reason, code = f"a reader failed: {describe(error)}", reason_code_of(error)
        return Grade(outcome="invalid", ending=record.ended.ending, reason=reason, reason_code=code)
    return result


def trace_of(
    store: ReadingStore, info: RunInfo, key: EpisodeKey, record: Record, asks: Sequence[AskJudge] = ()
) -> Trace:
    """Return the record with the checks and the readings by which this run grades it."""
    record = with_checks_of_run(record, info)
    return Trace(record, read_record(record, context_of(store, info, key, asks)))


def with_checks_of_run(record: Record, info: RunInfo) -> Record:
    """Return the record with its checks put as questions, if the run has a judge in place of the probes."""
    return Record(for_a_judge(record.case), record.events) if info.judges_all else record


def context_of(store: ReadingStore, info: RunInfo, key: EpisodeKey, asks: Sequence[AskJudge] = ()) -> ReaderContext:
    """Return the context in which one episode of a run is read. Without `asks`, its judges give only stored answers."""
    judges = [Judge(each, asks[index] if asks else None) for index, each in enumerate(judge_versions(info, key))]
    voters, second = (judges[:-1], judges[-1:]) if info.has_second_judge else (judges, [])
    panel, second_panel = (Panel(info.rubric, each) if each and info.rubric else None for each in (voters, second))
    return ReaderContext(store, panel, info.options, second_panel)


def judge_versions(info: RunInfo, key: EpisodeKey) -> list[str]:
    """Return the version under which each of a run's judges stores its answers on one episode.

    A judge's answers are sampled, and its name may stand for other weights on another day. So they are never shared
    between episodes.
    """
    if not info.judge_version:
        return []
    first = f"{info.judge_version}/{key.id}"
    return [first, *(f"{first}/{number}" for number, _ in enumerate(info.other_judges, 2))]


def rescore_run(store: Store, run: str) -> None:
    """Add a grading to each episode that has ended. No model is called.

    An episode is replayed first if its record lacks what the grader needs. If that cannot be done on this machine,
    the episode keeps the grading that it has, and a warning gives the reason.
    """
    graded = changed = replayed = 0
    obstacles = Counter[str]()
    with store.lock_run(run):
        info = store.run(run).info
        cases = {case.id: case for case in store.cases(run)}
        if not all(is_current(each.grader, info.exam) for each in store.episodes(run) if each.grader):
            exam_named(info.exam).prepare_to_regrade(list(cases.values()), info.options)
        # Parents come first, so that their children inherit the steps that were replayed for them.
        for episode in sorted(store.episodes(run), key=lambda each: each.key.parent is not None):
            record = store.record(episode.key, cases[episode.key.case])
            if record.ended is None:
                continue
            if record.ended.outcome == "scored" and lacks_references(record):
                try:
                    add_missing_references(store, episode.key, record)
                except CannotReplayError as error:
                    obstacles[f"{record.case.spec.id} cannot be replayed here: {error}"] += 1
                    continue
                replayed += 1
                log.info("Replayed %s, to record how its steps truly look.", episode.key.case)
            grade = grade_episode(store, info, episode.key, record)
            graded += 1
            if not has_whole_blobs(store, episode.key):
                log.warning("%s has damaged evidence. `dualexam resume` mends it or plays it again.", episode.key.case)
            if episode.grade and episode.grade.score != grade.score:
                changed += 1
                before, after = _format_score(episode.grade.score), _format_score(grade.score)
                log.warning("%s: the score was %s, and is %s", episode.key.case, before, after)
    log.info("Episodes graded again: %d, of which %d changed and %d were replayed.", graded, changed, replayed)
    for obstacle, count in obstacles.items():
        log.warning("%s. Episodes that keep their stored grading: %d.", obstacle.rstrip("."), count)


def correct_run(store: Store, run: str, paths: Sequence[Path]) -> None:
    """Grade a run against corrected specs, and keep both its earlier cases and its earlier gradings.

    Raises `InputError`, and changes nothing, if a spec corrects no case or differs in more than how it is graded.
    """
    with store.lock_run(run):
        info, stored = store.info_as_stored(run), {case.id: case for case in store.cases(run)}
        corrected = {
            case.id: _as_correction(case, stored[case.id], info)
            for spec, document in read_specs(paths)
            for case in cases_of(spec, document, read_image, info.inventory.split)
            if case.id in stored
        }
        if not (changed := {name: case for name, case in corrected.items() if case.hash != stored[name].hash}):
            problem = "grades its cases as they were graded" if corrected else "has none of its cases"
            raise InputError(f"run {run} is left as it is, since this spec {problem}", code="no_cases")
        gradings, differing = [], 0
        for episode in (each for each in store.episodes(run) if each.key.case in changed and each.grade):
            grade = grade_record(store, info, episode.key, store.record(episode.key, changed[episode.key.case]))
            gradings.append((episode.key, current_version(info.exam), grade))
            differing += bool(episode.grade and episode.grade.score != grade.score)
        hashes = sorted(case.hash for case in (stored | changed).values())
        inventory = info.inventory.model_copy(update={"hash": digest(hashes), "suite": "custom"})
        store.correct(run, info.model_copy(update={"inventory": inventory}), changed.values(), gradings)
    log.info("Episodes graded against the corrected spec: %d, of which %d changed.", len(gradings), differing)


def _as_correction(new: Case, old: Case, info: RunInfo) -> Case:
    """Return a case that corrects a stored one. Raises `InputError` if the model would have been given another task."""

    def task(case: Case) -> dict[str, object]:
        keys = {key: value for key, value in case.spec.definition().items() if key not in (*GRADING_KEYS, "dataset")}
        data = {name: value for name, value in case.dependencies.items() if not name.startswith(FUNCTION)}
        row = case.row and (case.row.values if case.spec.environment else (case.instruction, case.row.attachments))
        return {**keys, "environment's version": case.environment_version, "picture": case.photo, "row": row, **data}

    new = new.model_copy(update={"spec": new.spec.model_copy(update={"cases": old.spec.cases}), "corrects": old})
    budget = new.spec.budget.model_copy(update=info.episode_budget)
    new = new.model_copy(update={"spec": new.spec.model_copy(update={"budget": budget})})
    then, now = task(old), task(new)
    if different := [key for key in then if then[key] != now.get(key)]:
        problem = f"{new.id} has another {different[0]} than in the run, and only its grading can be corrected"
        raise InputError(f"{problem}. Start a new run.", code="run_changed", file=new.file)
    if new.spec.judged and not info.judge:
        problem = f"{new.id} needs a judge, and this run has none. Give its answers to a new run with `replay:FILE`."
        raise InputError(problem, code="missing_key", file=new.file)
    return new


def _by_probes(probed: Trace, judged: Trace) -> ByProbes | None:
    """Return the probes' score of an episode, and how their verdicts compare with the judge's."""
    score, ours = grade_readings(probed.record, probed.readings).score, timelines(probed)
    pairs = Counter(
        (ours[check][step] == "pass", verdict == "pass")
        for check, timeline in timelines(judged).items()
        for step, verdict in timeline.items()
        if ours[check].get(step, "inapplicable") != "inapplicable"
    )
    counts = pairs[True, True], pairs[True, False], pairs[False, True], pairs[False, False]
    return None if score is None else ByProbes(score=score, verdicts=counts)


def _asker(journal: Journal, judge: Agent, caller: ModelCaller) -> AskJudge:
    """Return a function that asks a judge, and records its reply or its failures in the journal."""

    def ask(asked: Asked, conversation: Conversation) -> Reply:
        text, step = asked

        def on_failure(error: CallError) -> None:
            journal.append(Failed(step=step, reason=f"the judge: {describe(error)}", usage=error.usage))

        reply = ask_agent(caller, judge, conversation, on_failure)
        journal.append(Judged(step=step, question=text, reply=reply))
        return reply

    return ask


def _format_score(score: float | None) -> str:
    return "missing" if score is None else f"{score:.1f}"
