"""How reveal and persist are both taken: with controls of known faults, and a last shot that may be drawn again."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from pydantic import BaseModel

from ..core import PLAYER, Case, Generator, InputError, Record, Settings
from ..core.grade import Grade
from ..core.options import Options
from ..core.record import Revised
from ..core.revision import WRITTEN, Arm, LastShot
from ..grading import grade, read_record
from ..grading.last_shot import locked_steps
from ..models.generators.folder import FolderGenerator
from ..store import EpisodeKey
from .chaining import starts_anew
from .conduct import Calls, Conduct, Crew, Sitting
from .episode import Episode
from .faults import BY_EDITING, Faulty
from .reviser import Brief
from .script import script_of

if TYPE_CHECKING:
    from .check import Checker

R = TypeVar("R", bound=BaseModel)


class Revisable(Conduct, ABC):
    faults: ClassVar[Mapping[str, str | None]]
    """By control."""

    @abstractmethod
    def expected(self, case: Case) -> Mapping[str, str]:
        """The diagnosis that each control with a known fault must get."""

    @abstractmethod
    def questions(self, case: Case, *, is_whole: bool) -> int:
        """The most that a judge is asked of an episode, or only of its last shot."""

    def control(self, settings: Settings, cases: Mapping[str, Case]) -> Generator:
        if settings.provider not in self.faults:
            return super().control(settings, cases)
        return Faulty(self.faults[settings.provider], settings, cases, takes_hints=settings.provider == "suggestible")

    def fit(self, generator: Generator, options: Options) -> Generator:
        if options.revise and isinstance(generator, FolderGenerator):
            raise InputError("--revise draws new shots, which a folder cannot. Run your model with `command:` instead.")
        abilities = generator.abilities
        if options.revise and "text" not in abilities.inputs:
            raise InputError("--revise rewrites prompts, and this generator takes no text.")
        if options.revise and not (abilities.restorable or starts_anew(abilities)):
            raise InputError(
                "--revise goes on from the locked shots, and this generator's sessions cannot be restored."
            )
        return generator

    def calls(self, case: Case, options: Options) -> Calls:
        asked = self.questions(case, is_whole=True)
        if (revise := options.revise) is None:
            return Calls(questions=asked)
        script, drawn = script_of(case), revise.candidates * len(revise.arms)
        return Calls(
            [cue.seconds for cue in script[locked_steps(case.spec, len(script)) :]] * drawn,
            revise.candidates * sum(arm in WRITTEN for arm in revise.arms),
            asked + drawn * self.questions(case, is_whole=False),
        )

    def further(self, sitting: Sitting) -> Iterator[EpisodeKey]:
        """Even a right original gets its candidates: to pass it over would tell a target-blind selector the answer."""
        revise, original = sitting.info.options.revise, sitting.episodes.get(None)
        if revise and original and original.grade and original.grade.outcome == "scored":
            locked = locked_steps(sitting.case.spec, len(sitting.record(None).steps) - 1)
            child = {"attempt": 1, "parent": original.key.id, "shared_steps": locked}
            for variant in (variant for arm in revise.arms for variant in revise.variants(arm)):
                yield original.key.model_copy(update={"variant": variant, **child})

    def drive(self, episode: Episode, key: EpisodeKey, sitting: Callable[[], Sitting], crew: Crew) -> None:
        if key.variant and not episode.record.of(Revised):
            brief = _brief(key, sitting())
            if crew.agent and crew.agent_gate and brief.arm in WRITTEN:
                episode.revise(episode.wait_for(partial(brief.by_model, crew.agent, crew.agent_gate, key.id)))
            else:
                episode.revise(brief.by_rule())
        revised = {event.step: event.prompt for event in episode.record.of(Revised)}
        for cue in script_of(episode.case, episode.prompt_style)[episode.step :]:
            episode.act({PLAYER: cue.action}, cue.model_copy(update={"prompt": revised.get(cue.step, cue.prompt)}))
        episode.end("finished")

    def check(self, checker: "Checker") -> None:
        from .check import draw_case

        for case in checker.cases:
            offered, remembered = case.environment.offers("fault"), Remembered()
            for control, due in self.expected(case).items():
                if self.faults.get(control) not in (None, *BY_EDITING, *offered):
                    continue
                record = draw_case(case, control)
                checker.grades.setdefault(control, []).append(result := remembered.grade(record))
                if (given := result.labels.get("diagnosis", result.reason)) != due:
                    checker.faults.append(f"{case.id}: {control} is diagnosed as {given!r}, not {due!r}")
                if control == "reference":
                    checker.check_replay(record)
                    checker.faults += self.unfair(record, result)

    def unfair(self, true: Record, result: Grade) -> Sequence[str]:
        named = LastShot.model_validate(result.details["last_shot"]).named
        return [f"{true.case.id}: its last shot's prompt gives the answer away with {word!r}" for word in named[:1]]


class Remembered:
    """Readings in memory, for the many frames that controls have in common."""

    def __init__(self) -> None:
        self._readings: dict[tuple[str, str], Any] = {}

    def grade(self, record: Record) -> Grade:
        return grade(record, read_record(record, self))

    def reading(self, evidence: str, reader: str, kind: type[R]) -> R | None:
        return self._readings.get((evidence, reader))

    def add_reading(self, evidence: str, reader: str, reading: R) -> R:
        self._readings[evidence, reader] = reading
        return reading


def _brief(key: EpisodeKey, sitting: Sitting) -> Brief:
    revise, graded = sitting.info.options.revise, sitting.episodes[None].grade
    arm, _, number = str(key.variant).partition("/")
    assert revise and graded
    shot = LastShot.model_validate(graded.details["last_shot"])
    return Brief(sitting.record(None), shot, key.shared_steps + 1, cast(Arm, arm), int(number), revise.candidates)
