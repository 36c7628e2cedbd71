"""The agent exam: the environment is fixed, and a model's actions are tested."""

import math
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from dualexam.audit.cases import MOST_FOR_NOTHING, Checker
from dualexam.core import (
    Analysis,
    CaseAttempts,
    Driver,
    Exam,
    Grade,
    GradedRun,
    InputError,
    ReaderContext,
    Readings,
    Record,
    Screen,
    Settings,
)
from dualexam.core.base import JsonObject, seed_from
from dualexam.core.exam import CaseChecks, Rows
from dualexam.core.plugins import registered
from dualexam.core.results import Figure
from dualexam.core.runs import EpisodeKey
from dualexam.grading.readings import read_for_checks
from dualexam.grading.trace import Trace
from dualexam.loading.specs import benchmark_named
from dualexam.runtime.driver import CONTROL_AGENTS, fixed_play, named_play, play_in_memory, random_play

from .answers import with_checked_answer
from .levels import level_tables
from .scoring import grade_agent
from .tries import AgentOptions, briefings_for, next_try, tries_table

_KEEP_THEIR_OWN_MEMORY = ("command", "serve", "replay")
_RANDOM_TRIES = 5
"""The number of random plays of each case. A step on a screen costs far more, so there a whole spec shares them."""


class AgentExam(Exam):
    """An agent acts in an environment, and is graded on the exact state, its answer and the files that it leaves."""

    title = "Agent track"
    actor = "agent"
    world = "environment"
    agent_controls = tuple(CONTROL_AGENTS)
    weightings = ("case_weighted", "equal_domain")
    takes_score_tables = True
    options_type = AgentOptions
    evidence_on_answers = ("judge", "function")

    def read_dataset(self, path: Path) -> Rows:
        from .datasets import DatasetFile  # Jinja is imported only for a run that needs it.

        return DatasetFile(path)

    def check_model(self, settings: Settings, options: JsonObject) -> None:
        if settings.provider in _KEEP_THEIR_OWN_MEMORY and AgentOptions.of(options).tries > 1:
            raise InputError("an outside agent keeps its own conversation, so it cannot be asked for notes in `tries`")

    def episodes_per_case(self, options: JsonObject) -> int:
        return AgentOptions.of(options).tries

    def has_variants(self, options: JsonObject) -> bool:
        return AgentOptions.of(options).tries > 1

    def variants(self, attempts: CaseAttempts) -> Iterable[EpisodeKey]:
        return next_try(attempts)

    def drive(self, driver: Driver) -> None:
        if driver.has_agent:
            driver.run_agent(briefings_for(driver))
        else:
            seed = seed_from(driver.record.case.seed, driver.key.variant, driver.key.repeat)
            driver.run_play(CONTROL_AGENTS[str(driver.info.model["provider"])](seed))

    def read(self, record: Record, context: ReaderContext) -> Readings:
        return with_checked_answer(read_for_checks(record, context), record, context)

    def grade(self, record: Record, readings: Readings) -> Grade:
        return grade_agent(Trace(record, readings))

    def analyse(self, run: GradedRun) -> Analysis:
        tables, metrics = level_tables(run)
        options = AgentOptions.of(run.info.options)
        if options.tries > 1:
            tables.append(tries_table(run))
        notes = [f'{run.info.name} had this system prompt: "{options.system_prompt}"'] if options.system_prompt else []
        specs = {case.spec.id: case.spec for case in run.cases}.values()
        notes += sorted({spec.credit for spec in specs if spec.credit})
        names = {spec.benchmark for spec in specs}
        if len(names) == 1 and (name := names.pop()) and name in registered("benchmark"):
            tables.insert(0, official := benchmark_named(name).official(run))
            if isinstance(headline := official.rows[-1][-1], Figure) and headline.value is not None:
                metrics["official"] = headline.value
        return Analysis(run.weighted_indices(self.weightings), tables, metrics=metrics, notes=notes)

    def check_cases(self, checks: CaseChecks) -> None:
        _check_agent_spec(Checker(checks))


def _check_agent_spec(checker: Checker) -> None:
    """Check that the oracle scores 100, and that doing nothing, random play and shortcuts earn almost nothing."""
    plays = checker.cases[0].environment.offers("play")
    cheap = [name for name in plays if name == "dump" or name in checker.spec.shortcuts]
    is_screen = issubclass(checker.cases[0].environment, Screen)
    tries = math.ceil(_RANDOM_TRIES / max(len(checker.cases), checker.spec.cases)) if is_screen else _RANDOM_TRIES
    for case in checker.cases:
        if case.environment.has_oracle:
            played = play_in_memory(case, named_play())
            checker.expect("oracle", played, 100)
        else:
            played = play_in_memory(case, random_play(case.seed))
        checker.check_replay(played)
        checker.check_fairness(case)
        checker.expect("noop", play_in_memory(case, fixed_play()), 0)
        for attempt in range(tries):
            checker.grade("random", play_in_memory(case, random_play(seed_from(case.seed, attempt))))
        for name in cheap:
            checker.grade(name, play_in_memory(case, named_play(name)))
    for name in plays.keys() - {"oracle", checker.spec.oracle, *cheap}:  # One of these may be what breaks a rule.
        checker.grade(name, play_in_memory(checker.cases[0], named_play(name)))
    for name in ("random", *cheap):
        if (mean := fmean(each.score or 0.0 for each in checker.grades[name])) >= MOST_FOR_NOTHING:
            checker.faults.append(f"{name} averages {mean:.1f}, which is not under {MOST_FOR_NOTHING:g}")
