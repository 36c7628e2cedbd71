"""An exam in which an agent's score falls when it takes more steps than the spec's par."""

from dataclasses import replace

from pydantic import Field, NonNegativeInt, PositiveInt

from dualexam.core import Analysis, Case, ExamOptions, Grade, GradedRun, ReaderContext, Readings, Record, Spec
from dualexam.core.base import JsonObject
from dualexam.tracks.agent.exam import AgentExam


class EfficiencySpec(Spec):
    """An agent's spec, with one more key."""

    par: PositiveInt = Field(description="The most steps that still earn the full score.")


class EfficiencyOptions(ExamOptions):
    """The exam's own keys in a config."""

    spare_steps: NonNegativeInt = Field(default=0, description="Steps that are allowed beyond each spec's par.")


class EfficiencyExam(AgentExam):
    """Plays and checks goals as the agent track does, and then scales the score by par over steps."""

    title = "Efficiency"
    spec_type = EfficiencySpec
    options_type = EfficiencyOptions
    takes_score_tables = False

    def ranking_group(self, options: JsonObject) -> str:
        spare = EfficiencyOptions.of(options).spare_steps
        return f"{spare}-spare" if spare else ""

    def read(self, record: Record, context: ReaderContext) -> Readings:
        """Add the run's options to the readings, since `grade` is given nothing else."""
        return replace(super().read(record, context), own=EfficiencyOptions.of(context.options))

    def grade(self, record: Record, readings: Readings) -> Grade:
        spec, grade = record.case.spec, super().grade(record, readings)
        assert isinstance(spec, EfficiencySpec) and grade.score is not None
        allowed, steps = spec.par + readings.own.spare_steps, len(record.steps) - 1
        score = grade.score * allowed / max(steps, allowed)
        return grade.model_copy(update={"score": score, "details": {"allowed": allowed, "steps": steps}})

    def analyse(self, run: GradedRun) -> Analysis:
        def solved(case: Case) -> list[float | None]:
            return [100.0 * bool(episode.success) if episode else None for episode in run.scored(case)]

        return Analysis({"efficiency": run.index(run.scores), "solved": run.index(solved)})
