"""The base class that the reveal and persist exams share."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeVar, cast

from pydantic import BaseModel

from dualexam.audit.cases import Checker
from dualexam.core import Case, CaseAttempts, Driver, Generator, Grade, InputError, ReaderContext, Record, Settings
from dualexam.core.base import JsonObject
from dualexam.core.exam import CaseChecks, ExtraCalls
from dualexam.core.record import Revised
from dualexam.core.runs import EpisodeKey
from dualexam.grading.readings import grade_readings, read_record
from dualexam.providers.generators.calls import starts_anew
from dualexam.providers.generators.folder import FolderGenerator
from dualexam.runtime.script import script_of

from ..wm.checks import draw_with_control
from ..wm.exam import GeneratorExam
from .controls import BY_EDITING, Faulty
from .last_shot import WRITTEN, Arm, LastShot, RevisionOptions, locked_steps
from .reviser import Brief

R = TypeVar("R", bound=BaseModel)


class RevisableExam(GeneratorExam):
    """An exam whose controls have known faults, and whose last shot may be drawn again from other prompts."""

    has_goals = False
    asks_own_questions = True
    weightings = ()
    options_type = RevisionOptions
    faults: ClassVar[Mapping[str, str | None]]
    """The fault of each control, by the control's name. A control with None has no fault."""

    @abstractmethod
    def expected(self, case: Case) -> Mapping[str, str]:
        """Return the diagnosis that each control must get on this case."""

    @abstractmethod
    def questions(self, case: Case, *, is_whole: bool) -> int:
        """Return the most questions that a judge is asked about a whole episode, or only about its last shot."""

    def control_generator(self, settings: Settings, cases: Mapping[str, Case]) -> Generator:
        if settings.provider not in self.faults:
            return super().control_generator(settings, cases)
        return Faulty(self.faults[settings.provider], settings, cases, takes_hints=settings.provider == "suggestible")

    def has_reviser(self, options: JsonObject) -> bool:
        return RevisionOptions.of(options).revise is not None

    def adapt_generator(self, generator: Generator, options: JsonObject) -> Generator:
        if not self.has_reviser(options):
            return generator
        if isinstance(generator, FolderGenerator):
            raise InputError("--revise draws new shots, which a folder cannot. Run your model with `command:` instead.")
        abilities = generator.abilities
        if "text" not in abilities.inputs:
            raise InputError("--revise rewrites prompts, and this generator takes no text.")
        if not (abilities.restorable or starts_anew(abilities)):
            raise InputError(
                "--revise goes on from the locked shots, and this generator's sessions cannot be restored."
            )
        return generator

    def extra_calls(self, case: Case, options: JsonObject) -> ExtraCalls:
        asked = self.questions(case, is_whole=True)
        if (revise := RevisionOptions.of(options).revise) is None:
            return ExtraCalls(questions=asked)
        script, drawn = script_of(case), revise.candidates * len(revise.arms)
        return ExtraCalls(
            [cue.seconds for cue in script[locked_steps(case.spec, len(script)) :]] * drawn,
            revise.candidates * sum(arm in WRITTEN for arm in revise.arms),
            asked + drawn * self.questions(case, is_whole=False),
        )

    def variants(self, attempts: CaseAttempts) -> Iterator[EpisodeKey]:
        """Yield the candidates of each arm, once the original episode has a score.

        Even a right original gets candidates, because skipping it would tell a target-blind selector the answer.
        """
        revise, original = RevisionOptions.of(attempts.info.options).revise, attempts.episodes.get(None)
        if revise and original and original.grade and original.grade.outcome == "scored":
            locked = locked_steps(attempts.case.spec, len(attempts.record(None).steps) - 1)
            child = {"attempt": 1, "parent": original.key.id, "shared_steps": locked}
            for variant in (variant for arm in revise.arms for variant in revise.variants(arm)):
                yield original.key.model_copy(update={"variant": variant, **child})

    def drive(self, driver: Driver) -> None:
        if driver.key.variant and not driver.record.of(Revised):
            brief = _brief(driver.key, driver.attempts())
            is_by_model = driver.has_agent and brief.arm in WRITTEN
            driver.record_revision(brief.by_model(driver) if is_by_model else brief.by_rule())
        driver.run_script()

    def check_cases(self, checks: CaseChecks) -> None:
        checker = Checker(checks)

        for case in checker.cases:
            offered, remembered = case.environment.offers("fault"), Remembered()
            for control, due in self.expected(case).items():
                if self.faults.get(control) not in (None, *BY_EDITING, *offered):
                    continue
                record = draw_with_control(case, control)
                checker.grades.setdefault(control, []).append(result := remembered.grade(record))
                if (given := result.labels.get("diagnosis", result.reason)) != due:
                    checker.faults.append(f"{case.id}: {control} is diagnosed as {given!r}, not {due!r}")
                if control == "reference":
                    checker.check_replay(record)
                    checker.faults += self.unfair(record, result)

    def unfair(self, true: Record, result: Grade) -> Sequence[str]:
        """Return a fault for each prompt that gives the answer away, given the `reference` control's episode."""
        named = LastShot.model_validate(result.details["last_shot"]).named
        return [f"{true.case.id}: its last shot's prompt gives the answer away with {word!r}" for word in named[:1]]


class Remembered:
    """A reading store in memory, which saves reading the many frames that controls have in common again."""

    def __init__(self) -> None:
        self._readings: dict[tuple[str, str], Any] = {}

    def grade(self, record: Record) -> Grade:
        """Read and grade a record, reusing the readings made so far."""
        return grade_readings(record, read_record(record, ReaderContext(self)))

    def reading(self, evidence: str, reader: str, kind: type[R]) -> R | None:
        """Return a reading that was made before, or None."""
        return self._readings.get((evidence, reader))

    def add_reading(self, evidence: str, reader: str, reading: R) -> R:
        """Keep a reading, and return it."""
        self._readings[evidence, reader] = reading
        return reading


def _brief(key: EpisodeKey, attempts: CaseAttempts) -> Brief:
    revise, graded = RevisionOptions.of(attempts.info.options).revise, attempts.episodes[None].grade
    arm, _, number = str(key.variant).partition("/")
    assert revise and graded
    shot = LastShot.model_validate(graded.details["last_shot"])
    return Brief(attempts.record(None), shot, key.shared_steps + 1, cast(Arm, arm), int(number), revise.candidates)
