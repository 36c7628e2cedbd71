"""What differs between the exams that test a generator. As it stands, it is the world-model track's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ..core import Agent, Case, Generator, Record, Settings
from ..core.options import Options
from ..core.words import MEMORY_SUITES, Exam
from ..models.gate import Gate
from ..store import EpisodeKey, RunInfo, StoredEpisode
from .controls import GENERATORS, ControlGenerator
from .drivers import drive_script
from .episode import Episode

if TYPE_CHECKING:
    from .check import Checker


@dataclass(frozen=True)
class Sitting:
    """One case of a run, at one repeat, as the store has it now."""

    info: RunInfo
    case: Case
    episodes: Mapping[str | None, StoredEpisode]
    """By variant."""
    record: Callable[[str | None], Record]
    """Of a variant."""


@dataclass(frozen=True)
class Crew:
    """The run's models, each with the gate that its calls go through."""

    generator: Generator
    generator_gate: Gate
    agent: Agent | None
    """None if the run has none, or a control."""
    agent_gate: Gate | None


class Calls(NamedTuple):
    """The most that a case takes beyond its script and its spec's own questions, for a dry run."""

    seconds: Sequence[float] = ()
    """Of each further step that is drawn."""
    replies: int = 0
    """Of the agent."""
    questions: int = 0
    """For each judge."""


class Conduct:
    controls: Sequence[str] = GENERATORS
    """Its control generators."""
    shown: Sequence[str] = GENERATORS
    """Those that run when no generator is named."""
    needs_judge = True
    """For a case that starts from a photo."""
    may_judge = False
    """Whether a judge that is named also reads the cases that need none."""

    def control(self, settings: Settings, cases: Mapping[str, Case]) -> Generator:
        return ControlGenerator(settings, cases)

    def prepare(self, cases: Sequence[Case], options: Options) -> Options:
        """Before anything is spent: gives the options to keep, or raises `InputError` if the run cannot be graded."""
        return options

    def fit(self, generator: Generator, options: Options) -> Generator:
        """The generator as this run uses it. Raises `InputError` if it is of no use."""
        return generator

    def group(self, options: Options) -> str:
        """What sets runs apart that must never be ranked together, besides modality and evidence."""
        return ""

    def calls(self, case: Case, options: Options) -> Calls:
        return Calls()

    def further(self, sitting: Sitting) -> Iterable[EpisodeKey]:
        """The variants that are due. Those that the store has are left out, and it is asked again after the rest."""
        return ()

    def generator(self, key: EpisodeKey, case: Case, crew: Crew) -> tuple[Generator, Gate | None]:
        return crew.generator, crew.generator_gate

    def drive(self, episode: Episode, key: EpisodeKey, sitting: Callable[[], Sitting], crew: Crew) -> None:
        """To its end. It has begun, and may have steps from its parent or from before a resume."""
        drive_script(episode)

    def check(self, checker: "Checker") -> None:
        """Holds one spec's cases to what `cases check` promises."""
        checker.check_world_model_spec()


def conduct_of(exam: Exam) -> Conduct:
    found: Conduct = Conduct() if exam in ("agent", "wm") else import_module(f"{__package__}.{exam}").CONDUCT
    return found


def every_control() -> list[str]:
    exams: tuple[Exam, ...] = ("wm", "pilot", *MEMORY_SUITES)
    return list(dict.fromkeys(name for exam in exams for name in conduct_of(exam).controls))
