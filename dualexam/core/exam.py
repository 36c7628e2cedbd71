"""What an exam is: the one interface between the engine and each way of testing a model.

The engine names no exam. It finds each through the entry point group `dualexam.exams`, and asks it what to do at every
stage: loading a spec, preparing a run, playing an episode, grading it, and reporting the results.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, Self

from ..stats.indices import Weighting
from .actions import Action, Choice
from .base import Frozen, JsonObject
from .case import Case, Row
from .environment import Environment
from .errors import CallError, InputError
from .grade import Grade, JudgeAnswer, ReaderContext, Readings
from .models import Conversation, Generator, Reply, Settings
from .observations import Clip, Image
from .plugins import exam_entries, load_exam
from .record import Noted, Record, Revised, Stepped
from .results import Analysis, GradedRun, RunResult, Table
from .runs import EpisodeKey, RunInfo, StoredEpisode
from .spec import Spec

Play = Callable[[Case, Environment, str], Iterator[Choice]]
"""Yields the actions of one seat. Unlike a model, it may look at the environment."""


class ExamOptions(Frozen):
    """The base of an exam's own keys in a config. A run keeps the values that it began with.

    The engine itself knows one such key: `second_judge` names a judge that rereads, and has no vote.
    """

    @classmethod
    def of(cls, written: Mapping[str, object]) -> Self:
        """Parse this exam's options. Those of other exams are ignored, so that one config can serve them all."""
        return cls.model_validate({key: value for key, value in written.items() if key in cls.model_fields})


@dataclass(frozen=True)
class CaseAttempts:
    """The stored episodes of one case at one repeat: the original, and any variants of it."""

    info: RunInfo
    case: Case
    episodes: Mapping[str | None, StoredEpisode]
    """The episodes by variant. The original is under None."""
    record: Callable[[str | None], Record]
    """Reads the record of a variant from the store."""


class Driver(Protocol):
    """An episode that has begun, with the loops that can play it to its end.

    The episode may already have steps, from its parent or from before a resume. Every loop goes on from there.
    """

    info: RunInfo
    key: EpisodeKey
    record: Record
    has_agent: bool
    """Whether the run has an agent that is a model, and not a control."""

    def attempts(self) -> CaseAttempts:
        """Return what the store now holds of this case at this repeat."""

    def run_agent(self, briefings: Mapping[str, str] | None = None) -> None:
        """Let the run's agent choose every action. `briefings` replace the seats' own, as its system prompts."""

    def run_play(self, play: Play) -> None:
        """Take the actions that a play yields. A seat whose play has run out finishes."""

    def run_script(self) -> None:
        """Take the steps of the case's script, with any prompts that were revised."""

    def ask_agent(self, conversation: Conversation) -> Reply:
        """Ask the run's agent something outside the episode's turns, with retries and under the run's budget."""

    def record_failure(self, error: CallError) -> None:
        """Store a call that gave no usable answer, with what it cost."""

    def record_revision(self, revised: Revised) -> None:
        """Store a new prompt for a step that has not been taken yet."""

    def record_notes(self, noted: Noted) -> None:
        """Store the notes that the agent brings from an earlier try, with what they cost."""


class Rows(Protocol):
    """The rows of a spec's dataset, as its exam has read them."""

    columns: dict[str, Any]
    """The type of each column in conditions."""

    def __len__(self) -> int: ...

    def rows(self, spec: Spec, at: Callable[[str], AbstractContextManager[None]]) -> Iterator[Row]:
        """Yield the row of each case. `at` gives the line of one of the spec's keys to an error within its block."""


class ExtraCalls(NamedTuple):
    """The most calls that a case takes beyond its script and its spec's own questions. A dry run counts them."""

    seconds: Sequence[float] = ()
    """The length of each further step that the generator draws."""
    replies: int = 0
    """The number of replies from the agent."""
    questions: int = 0
    """The number of questions for each judge."""


class StepEnds(NamedTuple):
    """Where each step ends in a clip of several: the index and the picture of its last frame."""

    indices: tuple[int, ...]
    frames: tuple[Image, ...]
    lag: float = 0.0
    """The seconds by which the clip runs behind its script. It is negative if the clip runs early."""


class CachedItem(NamedTuple):
    """One thing that `dualexam prepare` fetched or drew, or the reason why it could not."""

    kind: Literal["weights", "metric", "renders"]
    name: str
    problem: str | None = None


class Illustration(NamedTuple):
    """One picture that shows why an episode got its score."""

    caption: str
    """One or two sentences that say how to read the picture."""
    draw: Callable[[], Image]
    """Draws it as a JPEG, about 1,000 pixels wide. It is called only when the picture is needed, on any thread."""


@dataclass
class CaseChecks:
    """The cases of one spec, and what `dualexam cases check` has found of them so far."""

    cases: Sequence[Case]
    faults: list[str] = field(default_factory=list)
    grades: dict[str, list[Grade]] = field(default_factory=dict)
    """The grades that each control or play has earned."""


class Exam(Protocol):
    """One way of testing a model. Subclass it, and register the subclass under `dualexam.exams`.

    A subclass sets `title`, `actor` and `world`, and implements `drive`, `read` and `grade`. All else has a default.
    One instance serves every run and every thread, so it keeps no state.
    """

    name: str
    """The name of its entry point. The engine sets it."""
    track: str
    """The `track` of its specs. The engine sets it."""
    title: str
    """The heading of its leaderboards."""
    actor: Literal["agent", "script"]
    """Who chooses the actions."""
    world: Literal["environment", "generator"]
    """What answers them. Behind a generator, the environment takes the same actions unseen, as its shadow."""

    # Specs and cases.

    spec_type: type[Spec] = Spec
    """The type of its specs. A subclass adds the exam's own block."""
    has_goals: bool = True
    """Whether its specs have goals and constraints. If not, the exam alone decides what counts as success."""
    reads_photos: bool = False
    """Whether probes can read frames against a spec's own photo, with no judge."""
    evidence_on_answers: Sequence[Literal["judge", "function"]] = ()
    """The kinds of evidence, besides state and files, with which its `read` checks an agent's answer."""
    takes_whole_clusters: bool = False
    """Whether selecting a case also selects the others of its cluster, because they are scored together."""

    def check_spec(self, spec: Spec, environment: type[Environment]) -> str | None:
        """Return why the exam's block does not fit the rest of a spec, or None if it does."""
        return None

    def read_dataset(self, path: Path) -> Rows:
        """Read the file that a spec names as its `dataset`."""
        raise InputError(f"a spec of {self.name} has no `dataset`", code="bad_spec")

    def check_cases(self, checks: CaseChecks) -> None:
        """Play one spec's cases with controls for `cases check`, and add the grades and faults to `checks`."""
        return

    # Preparing a run. Nothing has been spent yet, so these may raise `InputError`.

    options_type: type[ExamOptions] = ExamOptions
    """The type of its own keys in a config."""
    agent_controls: Sequence[str] = ()
    """The names of its built-in agents. Controls behave in a known way, and are never ranked."""
    generator_controls: Sequence[str] = ()
    """The names of its built-in generators."""
    default_generators: Sequence[str] = ()
    """The controls that run when no generator is named."""
    judge_use: Literal["needed", "optional"] = "needed"
    """With `needed`, a case that has questions or a photo needs a judge. With `optional`, a named one reads all."""
    judge_may_replace_probes: bool = False
    """Whether its checks can be put to a judge or a person, with `--evidence judge` or `audit sample`."""

    def prepare(self, cases: Sequence[Case], options: JsonObject) -> JsonObject:
        """Check that the run can be graded, and return the options to store with it."""
        return options

    def check_model(self, settings: Settings, options: JsonObject) -> None:
        """Check that the model under test can be run with these options."""
        return

    def episodes_per_case(self, options: JsonObject) -> int:
        """Return how often each repeat plays a case from its start. A dry run counts them all."""
        return 1

    def cache(self, cases: Sequence[Case], options: JsonObject) -> Iterable[CachedItem]:
        """Fetch what grading needs from the internet, for `dualexam prepare`."""
        return ()

    def has_reviser(self, options: JsonObject) -> bool:
        """Return whether an agent that is named beside the generator rewrites its prompts."""
        return False

    def control_generator(self, settings: Settings, cases: Mapping[str, Case]) -> Generator:
        """Build the one of `generator_controls` that `settings.provider` names, for these cases by id."""
        raise InputError(f"{self.name} has no control generators", code="unknown_name")

    def adapt_generator(self, generator: Generator, options: JsonObject) -> Generator:
        """Return the generator as this run uses it. Raises `InputError` if the exam cannot use it."""
        return generator

    def advice_for(self, inputs: frozenset[str]) -> str:
        """Return a sentence on which cases a generator can take, if it takes only these kinds of input."""
        return ""

    def ranking_group(self, options: JsonObject) -> str:
        """Return a label for options that change the scores. Runs with different labels are never ranked together."""
        return ""

    def extra_calls(self, case: Case, options: JsonObject) -> ExtraCalls:
        """Return the calls that a dry run must count beyond the case's script and questions."""
        return ExtraCalls()

    # Playing episodes.

    seconds_per_still: float | None = None
    """If set, an image model draws a frame this often within each step, and not only the step's last."""
    has_script_prompt: bool = False
    """Whether exported inputs include one prompt for the whole script. That could give a hidden answer away."""

    @abstractmethod
    def drive(self, driver: Driver) -> None:
        """Play an episode to its end, with one of the driver's loops."""

    def has_variants(self, options: JsonObject) -> bool:
        """Return whether `variants` may ask for anything. By default it may, if the exam overrides it."""
        return type(self).variants is not Exam.variants

    def variants(self, attempts: CaseAttempts) -> Iterable[EpisodeKey]:
        """Return the further episodes that a case needs. It is asked again whenever the run has none left to play."""
        return ()

    def generator_for(self, key: EpisodeKey, case: Case) -> Generator | None:
        """Return a control that answers this episode in place of the run's generator, if it has one."""
        return None

    def match_steps(self, clip: Clip, nominal: StepEnds, record: Record, steps: Sequence[Stepped]) -> StepEnds:
        """Return where the steps end in a clip of several. `steps` starts with the step before the clip.

        By default they end where the script's times put them. Raises `ValueError` if the clip is unusable.
        """
        return nominal

    # Grading. It needs no environment, and `audit verify` repeats it from a bundle.

    grader_version: str = "1"
    """Raise it whenever the same evidence could get another grade. Scores of two versions are never compared."""
    judge_form: type[Action] = JudgeAnswer
    """The form of its judges' answers."""
    asks_own_questions: bool = False
    """Whether it asks judges more than the questions in a spec."""

    @abstractmethod
    def read(self, record: Record, context: ReaderContext) -> Readings:
        """Read the evidence of an episode that was played to its end. Do all slow or paid work in `context.read`."""

    @abstractmethod
    def grade(self, record: Record, readings: Readings) -> Grade:
        """Return the episode's grade, as a pure function of its record and its readings."""

    def check_older_grade(self, grade: Grade) -> str | None:
        """Return how a grade from an earlier version of the grader contradicts itself, or None if it does not."""
        return None

    def prepare_to_regrade(self, cases: Sequence[Case], options: JsonObject) -> None:
        """Load what `read` needs, before `rescore` grades a run that another version of the grader scored.

        If it raises `InputError`, the run keeps its grades. `audit verify` never calls it.
        """
        return

    # Reporting.

    weightings: Sequence[Weighting] = ("overall",)
    """The ways in which categories are averaged into indices. `compare` pairs runs on these."""
    factors: Sequence[str] = ()
    """The metrics that every leaderboard shows beside the score."""
    takes_score_tables: bool = False
    """Whether `report --scores` may index a table of its categories that was measured elsewhere."""
    illustrates: str = ""
    """What `illustration` shows, as a phrase that can follow "To see". If it is empty, none is asked for."""

    def analyse(self, run: GradedRun) -> Analysis:
        """Return a run's indices, with any tables, curves and notes."""
        return Analysis(run.weighted_indices(self.weightings))

    def tables_across(self, runs: Sequence[RunResult], others: Callable[[], Sequence[RunResult]]) -> Sequence[Table]:
        """Return tables that set several of its runs side by side. `others` gives ranked runs of other exams."""
        return ()

    def citations(self, runs: Sequence[RunResult]) -> Iterable[str]:
        """Return sentences on how often its grader is wrong, to show under these runs."""
        return ()

    def illustration(self, record: Record, readings: Readings) -> Illustration | None:
        """Return a scored episode's picture for the viewer, the HTML report and `transcript --frames`, if it has one.

        It is asked only for episodes that this version of the grader scored.
        """
        return None

    def page_values(self, grade: Grade) -> Mapping[str, object]:
        """Return further values for the templates with which its folder extends the viewer's page of an episode."""
        return {}


def exam_named(name: str) -> Exam:
    """Return the installed exam of this name. Raises `InputError` if there is none."""
    exam: Exam = load_exam(name)
    return exam


def all_exams() -> Iterator[Exam]:
    """Yield every installed exam, importing each only when it is reached."""
    return map(exam_named, exam_entries())
