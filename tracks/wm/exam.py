"""The world-model exam: the actions are fixed, and an image or video generator is tested."""

import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from dualexam.audit.cases import Checker
from dualexam.core import Case, Clip, Driver, Exam, Generator, Grade, ReaderContext, Readings, Record, Settings
from dualexam.core.errors import describe
from dualexam.core.exam import CaseChecks, StepEnds
from dualexam.core.record import Stepped
from dualexam.core.results import RunResult
from dualexam.grading.readings import read_for_checks
from dualexam.grading.trace import Trace
from dualexam.grading.versions import FRAME_GRADER

from .advice import cases_for
from .checks import check_photo_spec, check_world_model_spec
from .controls import GENERATORS, ControlGenerator
from .report import probe_citations
from .scoring import grade_world_model

log = logging.getLogger(__name__)


class GeneratorExam(Exam):
    """The base of every exam that tests a generator. By default, a script chooses the actions."""

    actor: Literal["agent", "script"] = "script"
    world = "generator"
    grader_version = FRAME_GRADER
    generator_controls: Sequence[str] = GENERATORS
    default_generators: Sequence[str] = GENERATORS

    def control_generator(self, settings: Settings, cases: Mapping[str, Case]) -> Generator:
        return ControlGenerator(settings, cases)

    def advice_for(self, inputs: frozenset[str]) -> str:
        return cases_for(inputs)

    def drive(self, driver: Driver) -> None:
        driver.run_script()

    def citations(self, runs: Sequence[RunResult]) -> Iterable[str]:
        return probe_citations(runs)


class WorldModelExam(GeneratorExam):
    """A generator draws a script's steps. The requested changes must happen, and nothing else may."""

    title = "World-model track"
    reads_photos = True
    judge_may_replace_probes = True
    has_script_prompt = True
    weightings = ("overall", "case_weighted", "equal_domain")
    factors = ("effect", "preservation", "lost_frames")
    takes_score_tables = True

    def match_steps(self, clip: Clip, nominal: StepEnds, record: Record, steps: Sequence[Stepped]) -> StepEnds:
        """Find the steps in a video that runs early or late. The memory suites do not, since they test timing too."""
        from .timing import EndsEarlyError, match_steps

        try:
            return match_steps(clip, nominal, steps)
        except EndsEarlyError:
            raise
        except Exception as error:  # The clip may have been paid for, and grading will report a broken reader.
            log.warning("%s: its video was not matched to its steps: %s", record.case.id, describe(error))
            return nominal

    def read(self, record: Record, context: ReaderContext) -> Readings:
        return read_for_checks(record, context)

    def grade(self, record: Record, readings: Readings) -> Grade:
        return grade_world_model(Trace(record, readings))

    def check_older_grade(self, grade: Grade) -> str | None:
        product = 100 * grade.metrics.get("effect", math.nan) * grade.metrics.get("preservation", math.nan)
        if grade.score is None or math.isclose(grade.score, product, abs_tol=1e-6):
            return None
        return "its recorded score is not the product of its recorded effect and preservation"

    def check_cases(self, checks: CaseChecks) -> None:
        checker = Checker(checks)
        if checker.spec.reads_photo:
            check_photo_spec(checker)
        else:
            check_world_model_spec(checker)
