"""The coupled pilot: an agent plays in a generator's world, and matched runs take the pair apart."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from ..core import PLAYER, Case, Generator, Record, Settings
from ..core.actions import ActionError
from ..core.options import Options
from ..core.record import Move
from ..core.words import seed_from
from ..grading import Readings, grade
from ..grading.pilot.scores import as_it_is
from ..models.gate import Gate
from ..store import EpisodeKey
from . import controls, planted
from .check import MOST_FOR_NOTHING, play_case
from .conduct import Calls, Conduct, Crew, Sitting
from .drawing import Drawing
from .drivers import drive_agent
from .episode import Episode
from .world import Choice

if TYPE_CHECKING:
    from .check import Checker

REFERENCE, ORACLE, REPLAY = "reference", "oracle", "replay"
"""The matched runs: the agent on true frames; the oracle's actions, and the agent's own again, in the generator."""
_SECONDS = 2.0
_RANDOM_TRIES = 2


class Pilot(Conduct):
    controls = (*controls.GENERATORS, *planted.GENERATORS)
    shown = ("reference", "forgetful", "frozen")

    def control(self, settings: Settings, cases: Mapping[str, Case]) -> Generator:
        is_planted = settings.provider in planted.GENERATORS
        return controls.ControlGenerator(settings, cases, planted.PlantedSession if is_planted else None)

    def calls(self, case: Case, options: Options) -> Calls:
        steps, is_matched = case.spec.budget.steps, options.matched and not case.photo
        return Calls([_SECONDS] * steps * (1 + 2 * is_matched), steps * (1 + is_matched), 3 * steps * bool(case.photo))

    def further(self, sitting: Sitting) -> Iterable[EpisodeKey]:
        first = sitting.episodes.get(None)
        if (
            sitting.info.options.matched
            and not sitting.case.photo
            and first
            and first.grade
            and first.grade.score is not None
        ):
            return [
                first.key.model_copy(update={"variant": name, "attempt": 1}) for name in (REFERENCE, ORACLE, REPLAY)
            ]
        return ()

    def generator(self, key: EpisodeKey, case: Case, crew: Crew) -> tuple[Generator, Gate | None]:
        return (_control(REFERENCE, case), None) if key.variant == REFERENCE else super().generator(key, case, crew)

    def drive(self, episode: Episode, key: EpisodeKey, sitting: Callable[[], Sitting], crew: Crew) -> None:
        case = episode.case
        if key.variant == REPLAY:
            _take(episode, _choices(sitting().record(None)))
        elif key.variant == ORACLE:
            _take(episode, choices_of("oracle", case, 0))
        elif crew.agent and crew.agent_gate:
            drive_agent(episode, crew.agent, crew.agent_gate, key.id)
        else:
            name = str((sitting().info.agent or {})["provider"])
            _take(episode, choices_of(name, case, seed_from(case.seed, key.repeat)))

    def check(self, checker: "Checker") -> None:
        """Only the oracle's frames are drawn and read. Other plays are graded as the shadow has them."""
        for case in checker.cases:
            played = play_pair(case, "oracle", "reference")
            checker.expect("oracle", played, 100)
            checker.check_replay(played)
            checker.check_fairness(case)
            if 2 * (len(played.steps) - 1) > case.spec.budget.steps + 4:
                checker.faults.append(f"{case.id}: the oracle leaves too few steps to spare")
            if case.index == 1:
                checker.expect("frozen", play_pair(case, "oracle", "frozen"), 0)
            for attempt, name in enumerate(["noop", *["random"] * _RANDOM_TRIES]):
                record = play_pair(case, name, "frozen", seed_from(case.seed, attempt))
                checker.grades.setdefault(name, []).append(grade(record, Readings(frames=as_it_is(record))))
        for name, most in (("noop", 1e-9), ("random", MOST_FOR_NOTHING)):
            if (mean := fmean(each.score or 0.0 for each in checker.grades[name])) >= most:
                checker.faults.append(f"{name} averages {mean:.1f}")


def choices_of(control: str, case: Case, seed: int) -> Sequence[Choice]:
    """A control agent never looks at the picture, so all its actions are known beforehand."""
    if control in planted.AGENTS:
        return planted.AGENTS[control](case)
    return _choices(play_case(case, controls.AGENTS[control](seed)))


def play_pair(case: Case, agent: str, generator: str, seed: int = 0) -> Record:
    """Two controls, in memory."""
    with Episode(case, drawing=Drawing(_control(generator, case), case.seed)) as episode:
        episode.begin()
        _take(episode, choices_of(agent, case, seed))
    return episode.record


def _control(name: str, case: Case) -> Generator:
    return CONDUCT.control(controls.ControlSettings(provider=name), {case.id: case})


def _choices(record: Record) -> list[Choice]:
    moves: list[Move] = [each.moves[PLAYER] for each in record.steps[1:]]
    return [move.action or ActionError(move.refused) for move in moves]


def _take(episode: Episode, choices: Sequence[Choice]) -> None:
    """Each frame is drawn before the next action, as it is for an agent that looks."""
    while episode.due:
        episode.observe(PLAYER)
        episode.act({PLAYER: choices[episode.step] if episode.step < len(choices) else {"name": "finish"}})


CONDUCT = Pilot()
