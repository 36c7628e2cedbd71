"""Summarises a run's gradings as its results, and ranks runs against each other."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Self

from pydantic import PrivateAttr

from ..core import Case, Exam, Grade, GradedRun, InputError
from ..core.base import JsonObject
from ..core.errors import unknown
from ..core.exam import exam_named
from ..core.plugins import exam_entries
from ..core.results import (
    BothGraders,
    CategoryResult,
    Coverage,
    EpisodeResult,
    IndexResult,
    InventoryRef,
    Provenance,
    Repeats,
    Results,
    RunResult,
    RunUsage,
    by_category,
    categories_of,
    index_result,
)
from ..core.runs import Archive, EpisodeKey, Launch, RunInfo, Spent, StoredEpisode, StoredRun, Unconfirmed
from ..loading.config import controls_for
from ..stats import indices
from ..stats.indices import has_enough_scores, pass_k, ranks
from ..store import Store
from .boards import board_key, by_exam, citations, graders_of, rescore_notes
from .rows import EpisodeRow, StepRow, as_dataframe, episode_rows, step_rows
from .terminal import as_text
from .wording import counted

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class _Origin:
    """The store that a report's runs are in. It takes no part in comparing reports."""

    results: Path | None = field(default=None, compare=False)
    url: str | None = field(default=None, compare=False, repr=False)


class Report(Results):
    """The results of some runs. Printing it gives the tables that the command line shows."""

    _origin: _Origin = PrivateAttr(default=_Origin())

    def __str__(self) -> str:
        return as_text(self)

    def stored_in(self, results: Path | str, url: str | None = None) -> Self:
        """Return a copy that reads its episodes and steps from this results folder, or from the database at `url`."""
        copy = self.model_copy()
        copy._origin = _Origin(Path(results).expanduser().resolve(), url)
        return copy

    def episodes_dataframe(self) -> "pandas.DataFrame":
        """Return one row for each graded episode. Raises `InputError` if pandas or the store is missing."""
        with self._open() as store:
            return as_dataframe(EpisodeRow, episode_rows(store, self.runs))

    def steps_dataframe(self) -> "pandas.DataFrame":
        """Return one row for each step of those episodes. Raises `InputError` if pandas or the store is missing."""
        with self._open() as store:
            return as_dataframe(StepRow, step_rows(store, self.runs))

    def _open(self) -> Store:
        if self._origin.results is None:
            raise InputError("this report does not know its store. Call `stored_in(results)` on it", code="no_runs")
        return Store(self._origin.results, self._origin.url, create=False)


def runs_named(store: Store, name: str) -> list[StoredRun]:
    """Return the runs that a name stands for. Raises `InputError` if there are none.

    An id, a unique prefix of one, or `latest` stands for one run, and a config's name for its newest run. A tag such as
    `step=100` stands for the newest run of each config that has it. Commas join a config and tags: `gpt,step=100`.
    """
    ids = store.run_ids()
    if name == "latest" or name in ids:
        return [store.run(name)]
    runs = []
    for run_id in ids:
        with suppress(InputError):  # A damaged run does not keep the others from being named.
            runs.append(store.run(run_id))
    if newest := {run.info.name: run for run in runs if name in _labels(run) or {*name.split(",")} <= _labels(run)}:
        return list(newest.values())
    if name and any(run_id.startswith(name) for run_id in ids):
        return [store.run(name)]
    known = [*ids, *(label for run in runs for label in _labels(run)), "latest"] if ids else []
    raise InputError(unknown("run", name, known), code="unknown_run")


def one_run_named(store: Store, name: str) -> StoredRun:
    """Return the run that a name stands for, as in `runs_named`. Raises `InputError` unless there is exactly one."""
    first, *others = runs_named(store, name)
    if others:
        configs = ", ".join(run.info.name for run in (first, *others))
        message = f"several configs have the tag {name}: {configs}. Name one, as in {first.info.name},{name}"
        raise InputError(message, code="unknown_run")
    return first


def summarise(store: Archive, run: StoredRun) -> RunResult:
    """Return a run's results, from the cases and episodes that are stored for it."""
    return summary_of(store, run, store.cases(run.id), store.episodes(run.id))


def reportable(runs: Iterable[StoredRun]) -> list[StoredRun]:
    """Return the runs whose exams are installed, and warn of the others."""
    listed = list(runs)
    for exam in {run.info.exam for run in listed} - exam_entries().keys():
        _warn_once(f"The exam {exam!r} is not installed, so its runs are not shown.")
    return [run for run in listed if run.info.exam in exam_entries()]


def summary_of(store: Archive, run: StoredRun, cases: Sequence[Case], graded: Iterable[StoredEpisode]) -> RunResult:
    """Return a run's results from these cases and episodes, whose grades may differ from the stored ones."""
    info, spent, launches = run.info, store.spent(run.id), store.launches(run.id)
    episodes, one_of_each = list[EpisodeResult](), dict[tuple[str, bool], StoredEpisode]()
    for stored in graded:  # They are read only once, since a large run's whole grades would not fit in memory.
        if stored.grade:
            episodes.append(_episode_result(stored.key, stored.grade))
            one_of_each[stored.grader or "", stored.grade.score is None] = stored
    episodes.sort(key=lambda each: (each.case, each.variant or "", each.repeat))
    graders = {grader for grader, _ in one_of_each if grader}
    by_case: dict[str, list[EpisodeResult]] = {case.id: [] for case in cases}
    for episode in episodes:
        if episode.variant is None:  # Variants are compared with their case; they do not stand for it.
            by_case[episode.case].append(episode)
    scores = {case: [e.score for e in own] + [None] * (info.repeats - len(own)) for case, own in by_case.items()}
    outcomes = [{episode.outcome for episode in own} for own in by_case.values()]

    categories, results = categories_of(info, cases, lambda case: scores[case.id]), []
    groups = by_category(info, cases)
    for category in categories:
        within = groups[category.name]
        scored = sum(None not in scores[case.id] for case in within)
        results.append(category_result(category, len(within), scored, _metrics(within, by_case)))
    total, scored = sum(info.inventory.counts.values()), sum(result.scored for result in results)
    exam = exam_named(info.exam)
    own = exam.analyse(GradedRun(info, cases, episodes))
    return RunResult(
        id=run.id,
        track=info.track,
        memory_suite=info.memory_suite,
        config=info.name,
        models=tuple(_name_of(each, info) for each in (info.agent, info.model) if each),
        control=info.control,
        status=run.status,
        reason=run.reason,
        reason_code=launches[-1].stop_code if launches else None,
        group=info.group,
        graders=graders_of(one_of_each.values(), info.exam),
        tags=info.tags,
        inventory=InventoryRef(**info.inventory.model_dump(exclude={"counts"})),
        coverage=Coverage(
            inventory=total,
            planned=len(cases),
            scored=scored,
            invalid=sum("invalid" in each for each in outcomes),
            unsupported=sum("unsupported" in each and "invalid" not in each for each in outcomes),
            full=scored == total and info.inventory.suite == "full" and not own.partial,
        ),
        indices=own.indices,
        categories=tuple(results),
        metrics=_metrics(cases, by_case) | own.metrics,
        tables=tuple(own.tables),
        curves=tuple(own.curves),
        notes=(*own.notes, *_corrections(info, cases)),
        partial=own.partial,
        endings=Counter(episode.ending for episode in episodes if episode.outcome == "scored" and not episode.variant),
        did_not_play=Counter(filter(None, (_why_it_did_not_play(each) for each in episodes if not each.variant))),
        repeats=_repeats(info, cases, by_case),
        both_graders=_both_graders(info, cases, by_case),
        usage=_usage(spent, launches, is_running=run.status == "running"),
        provenance=Provenance(
            **info.model_dump(include={"model", "judge", "identity", "episode_budget", "repeats", "other_judges"}),
            agent=info.agent,
            options=exam.options_type.of(info.options).model_dump(mode="json", exclude_defaults=True),
            rubric=info.rubric.version if info.rubric else None,
            created=run.created,
            served=spent.served,
            graders=tuple(sorted(graders)),
            launches=tuple(launches),
        ),
        episodes=tuple(
            each.model_copy(update={"labels": each.labels | own.labels[each.id]}) if each.id in own.labels else each
            for each in episodes
        ),
    )


def category_result(category: indices.Category, planned: int, scored: int, metrics: dict[str, float]) -> CategoryResult:
    """Return a category's result, with the interval of its score."""
    low, high = indices.weighted_index([category], "overall").interval or (None, None)
    return CategoryResult(
        domain=category.domain,
        category=category.name,
        cases=category.cases,
        planned=planned,
        scored=scored,
        score=category.score,
        low=low,
        high=high,
        bounds=category.bounds,
        metrics=metrics,
    )


def index_results(exam: Exam, categories: Sequence[indices.Category]) -> dict[str, IndexResult]:
    """Return the index of these categories under each of the exam's weightings."""
    return {weighting: index_result(indices.weighted_index(categories, weighting)) for weighting in exam.weightings}


def ranked(runs: Iterable[RunResult], others: Callable[[], Iterable[RunResult]] = tuple) -> Report:
    """Rank each run among the listed ones that took the same cases in the same group, under the same grader.

    `others` gives further runs of the store, for an exam that sets its own beside them.
    """
    listed = list(runs)
    peers: dict[tuple[str, ...], list[int]] = {}
    for position, run in enumerate(listed):
        has_every_category = all(category.score is not None for category in run.categories)
        is_covered = has_every_category and has_enough_scores(run.coverage.planned, run.coverage.scored)
        if is_covered and not run.control and len(run.graders) <= 1:
            peers.setdefault(board_key(run), []).append(position)
    for positions in peers.values():
        for name in listed[positions[0]].indices:
            having = [position for position in positions if listed[position].indices[name].value is not None]
            places = ranks([listed[position].indices[name].bounds[0] for position in having])
            for position, place in zip(having, places, strict=True):
                run = listed[position]
                index = run.indices[name].model_copy(update={"rank": place})
                listed[position] = run.model_copy(update={"indices": run.indices | {name: index}})
    tables = (
        table
        for exam, own in by_exam(listed)
        for table in exam.tables_across(own, lambda: [*ranked(others()).runs, *listed])
    )
    return Report(
        runs=tuple(listed),
        pairings=tuple(tables),
        notes=(*rescore_notes(listed), *citations(listed)),
    )


def _labels(run: StoredRun) -> set[str]:
    return {run.info.name, *(f"{key}={value}" for key, value in run.info.tags.items())}


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning("%s", message)


def _corrections(info: RunInfo, cases: Sequence[Case]) -> Iterator[str]:
    if count := sum(case.corrects is not None for case in cases):
        yield f"{info.name} is graded against a spec that was corrected after the run, in {counted(count, 'case')}."


def _usage(spent: Spent, launches: Sequence[Launch], *, is_running: bool) -> RunUsage:
    """Return a run's usage. While it is running, its calls in flight are not lost, so the estimate leaves them out."""
    counted = spent.model_dump(include=set(RunUsage.model_fields))
    unconfirmed = (launches[-1].unconfirmed if launches else None) or Unconfirmed()
    if not (estimated := unconfirmed.charged if is_running else unconfirmed.total).calls:
        return RunUsage(**counted)
    is_priced = spent.usd is not None or all(launches[-1].prices.values())
    total = spent.priced_usd + estimated.usd if is_priced and estimated.usd is not None else None
    return RunUsage(**counted, estimated=estimated, estimated_total_usd=total)


def _episode_result(key: EpisodeKey, grade: Grade) -> EpisodeResult:
    return EpisodeResult(
        id=key.id,
        **key.model_dump(include={"case", "variant", "repeat", "attempt"}),
        **grade.model_dump(exclude={"checks", "steps", "failures"}),
        failed=tuple(grade.failed),
        rewards=tuple(step.reward for step in grade.steps),
        first_failure=grade.failures[0] if grade.failures else None,
    )


def _name_of(model: JsonObject, info: RunInfo) -> str:
    is_control = str(model["provider"]) in controls_for("generator") if info.agent else info.control
    return str(model["model"] if model["model"] and not is_control else model["provider"])


def _metrics(cases: Sequence[Case], by_case: dict[str, list[EpisodeResult]]) -> dict[str, float]:
    """Return each metric's mean over the scored cases that have it, with repeats averaged first."""
    means: dict[str, list[float]] = {}
    for case in cases:
        scored = [{"success": float(bool(e.success)), **e.metrics} for e in by_case[case.id] if e.outcome == "scored"]
        for name in dict.fromkeys(name for metrics in scored for name in metrics):
            means.setdefault(name, []).append(fmean([metrics[name] for metrics in scored if name in metrics]))
    return {name: fmean(values) for name, values in means.items()}


def _repeats(info: RunInfo, cases: Sequence[Case], by_case: dict[str, list[EpisodeResult]]) -> Repeats | None:
    whole = [case for case in cases if sum(each.outcome == "scored" for each in by_case[case.id]) == info.repeats]
    if info.repeats < 2 or not whole:
        return None

    def one_repeat(number: int) -> list[indices.Category]:
        return categories_of(info, whole, lambda case: [by_case[case.id][number].score])

    each_repeat = [one_repeat(number) for number in range(info.repeats)]
    successes = [sum(bool(each.success) for each in by_case[case.id]) for case in whole]
    return Repeats(
        count=info.repeats,
        cases=len(whole),
        pass_k=tuple(pass_k(successes, info.repeats)),
        spread={
            name: stdev(indices.weighted_index(each, name).value or 0.0 for each in each_repeat)
            for name in exam_named(info.exam).weightings
        },
    )


def _both_graders(info: RunInfo, cases: Sequence[Case], by_case: dict[str, list[EpisodeResult]]) -> BothGraders | None:
    probed = {case: [each.by_probes for each in own if each.by_probes] for case, own in by_case.items()}
    counts = [[sum(each.verdicts[cell] for each in own) for cell in range(4)] for own in probed.values() if own]
    if not any(map(any, counts)):
        return None
    from ..stats.agreement import kappa_of_counts

    kappa = kappa_of_counts([(each[:2], each[2:]) for each in counts])
    low, high = kappa.interval or (None, None)
    categories = categories_of(info, cases, lambda case: [each.score for each in probed[case.id]] or [None])
    return BothGraders(
        probes=index_results(exam_named(info.exam), categories)["overall"],
        verdicts=kappa.units,
        agreement=sum(each[0] + each[3] for each in counts) / kappa.units,
        kappa=kappa.value,
        low=low,
        high=high,
    )


def _why_it_did_not_play(episode: EpisodeResult) -> str | None:
    if episode.ending == "refusal":
        return "refusal"
    if episode.outcome == "unsupported" and episode.reason_code == "blocked":
        return "blocked"
    return "no_valid_action" if episode.metrics.get("valid_actions") == 0 else None
