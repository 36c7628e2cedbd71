"""The coupled pilot: an agent plays in a generator's world, and matched runs test each of the two alone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

from dualexam.audit.cases import MOST_FOR_NOTHING, Checker
from dualexam.core import (
    PLAYER,
    Analysis,
    Case,
    CaseAttempts,
    Driver,
    Generator,
    Grade,
    GradedRun,
    ReaderContext,
    Readings,
    Record,
    Settings,
)
from dualexam.core.actions import ActionError, Choice
from dualexam.core.base import JsonObject, seed_from
from dualexam.core.exam import CaseChecks, ExtraCalls
from dualexam.core.results import RunResult, Table
from dualexam.core.runs import EpisodeKey
from dualexam.grading.readings import grade_readings
from dualexam.grading.trace import Trace
from dualexam.runtime.driver import CONTROL_AGENTS, control_generator, fixed_play, play_in_memory

from ..wm.controls import GENERATORS, ControlGenerator
from ..wm.exam import GeneratorExam
from . import report, scoring
from .account import ORACLE, REFERENCE, REPLAY, Account, PilotOptions
from .controls import FAULTY_AGENTS, FAULTY_GENERATORS, FaultySession
from .pairings import pairings

_STEP_SECONDS = 2.0
"""The length of a generated step that a dry run assumes."""
_RANDOM_TRIES = 2


class PilotExam(GeneratorExam):
    """An agent sees only a generator's frames, and the shadow says what its actions truly did."""

    title = "Coupled pilot"
    actor = "agent"
    options_type = PilotOptions
    agent_controls = (*CONTROL_AGENTS, *FAULTY_AGENTS)
    generator_controls = (*GENERATORS, *FAULTY_GENERATORS)
    default_generators = ("reference", "forgetful", "frozen")
    asks_own_questions = True

    def control_generator(self, settings: Settings, cases: Mapping[str, Case]) -> Generator:
        return ControlGenerator(settings, cases, FaultySession if settings.provider in FAULTY_GENERATORS else None)

    def extra_calls(self, case: Case, options: JsonObject) -> ExtraCalls:
        steps = case.spec.budget.steps
        if case.photo:
            return ExtraCalls([_STEP_SECONDS] * steps, replies=steps, questions=3 * steps)
        if PilotOptions.of(options).matched:
            return ExtraCalls([_STEP_SECONDS] * 3 * steps, replies=2 * steps)
        return ExtraCalls([_STEP_SECONDS] * steps, replies=steps)

    def variants(self, attempts: CaseAttempts) -> Iterable[EpisodeKey]:
        """Return the three matched runs, once the coupled episode has a score."""
        coupled = attempts.episodes.get(None)
        is_matched = PilotOptions.of(attempts.info.options).matched and not attempts.case.photo
        if not (is_matched and coupled and coupled.grade and coupled.grade.score is not None):
            return ()
        return [coupled.key.model_copy(update={"variant": name, "attempt": 1}) for name in (REFERENCE, ORACLE, REPLAY)]

    def generator_for(self, key: EpisodeKey, case: Case) -> Generator | None:
        return control_generator(case, "reference") if key.variant == REFERENCE else None

    def drive(self, driver: Driver) -> None:
        case, key = driver.record.case, driver.key
        if key.variant == REPLAY:
            choices = _choices_in(driver.attempts().record(None))
        elif key.variant == ORACLE:
            choices = choices_of("oracle", case, 0)
        elif driver.has_agent:
            driver.run_agent()
            return
        else:
            control = str((driver.info.agent or {})["provider"])
            choices = choices_of(control, case, seed_from(case.seed, key.repeat))
        driver.run_play(fixed_play(choices[len(driver.record.steps) - 1 :]))

    def read(self, record: Record, context: ReaderContext) -> Readings:
        return scoring.read(record, context)

    def grade(self, record: Record, readings: Readings) -> Grade:
        return scoring.grade(Trace(record, readings))

    def analyse(self, run: GradedRun) -> Analysis:
        return report.analyse(run)

    def tables_across(self, runs: Sequence[RunResult], others: Callable[[], Sequence[RunResult]]) -> Sequence[Table]:
        return pairings(runs, others)

    def page_values(self, grade: Grade) -> Mapping[str, object]:
        account = Account.model_validate(grade.details)
        return {"account": account, "curves": report.curves_of(account)}

    def check_cases(self, checks: CaseChecks) -> None:
        """Draw and read only the oracle's frames. Other plays are graded as the shadow has them."""
        checker = Checker(checks)
        for case in checks.cases:
            played = play_pair(case, "oracle", "reference")
            checker.expect("oracle", played, 100)
            checker.check_replay(played)
            checker.check_fairness(case)
            if 2 * (len(played.steps) - 1) > case.spec.budget.steps + 4:
                checks.faults.append(f"{case.id}: the oracle leaves too few steps to spare")
            if case.index == 1:
                checker.expect("frozen", play_pair(case, "oracle", "frozen"), 0)
            for attempt, name in enumerate(["noop", *["random"] * _RANDOM_TRIES]):
                record = play_pair(case, name, "frozen", seed_from(case.seed, attempt))
                grade = grade_readings(record, Readings(frames=scoring.true_readings(record)))
                checks.grades.setdefault(name, []).append(grade)
        for name, most in (("noop", 1e-9), ("random", MOST_FOR_NOTHING)):
            if (mean := fmean(each.score or 0.0 for each in checks.grades[name])) >= most:
                checks.faults.append(f"{name} averages {mean:.1f}")


def choices_of(control: str, case: Case, seed: int) -> Sequence[Choice]:
    """Return all the actions of a control agent. It never looks at the picture, so they are known beforehand."""
    if control in FAULTY_AGENTS:
        return FAULTY_AGENTS[control](case)
    return _choices_in(play_in_memory(case, CONTROL_AGENTS[control](seed)))


def play_pair(case: Case, agent: str, generator: str, seed: int = 0) -> Record:
    """Play a control agent in a control generator, in memory, and return the record."""
    return play_in_memory(case, fixed_play(choices_of(agent, case, seed)), control_generator(case, generator))


def _choices_in(record: Record) -> Sequence[Choice]:
    moves = [each.moves[PLAYER] for each in record.steps[1:]]
    return [move.action or ActionError(move.refused) for move in moves]
