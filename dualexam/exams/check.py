"""Holds specs to what makes a case worth taking: it can be solved, it cannot be gamed, and its rules bite."""

import itertools
import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Literal

from gymnasium.utils.env_checker import check_env

from ..core import Case, Frozen, Record, Screen, Shadow
from ..core.errors import describe_crash
from ..core.grade import Grade
from ..core.probes import DEFORMED, MISSING, SEVERAL
from ..core.words import seed_from
from ..grading import Readings, grade, read_record
from ..grading.states import value_at
from ..vision.reader import FrameInView, ProbeReader
from . import controls
from .conduct import conduct_of
from .drawing import Drawing
from .drivers import Play, drive_play, drive_script
from .episode import CannotRestoreError, Episode

MOST_FOR_NOTHING = 10.0
"""What random play, dumping and shortcuts must each average less than."""
_RANDOM_TRIES = 5
"""For each case; on a screen, where a step costs far more, for each spec and at least one for each case."""
_NO_ORACLE = "it has no oracle, so nothing shows that it can be solved; the other checks were made"


class SpecCheck(Frozen):
    spec: str
    cases: int
    scores: dict[str, float] = {}
    """The mean score of each way of playing that was tried."""
    faults: tuple[str, ...] = ()
    skipped: str | None = None


def check_cases(cases: Sequence[Case]) -> Iterator[SpecCheck]:
    for spec, group in itertools.groupby(sorted(cases, key=lambda case: case.id), lambda case: case.spec):
        same = list(group)
        if spec.judged:
            yield SpecCheck(spec=spec.id, cases=len(same), skipped="only a judge can grade it")
            continue
        checker = Checker(same)
        try:
            checker.run()
        except Exception as error:
            checker.faults.append(describe_crash(error))
        scores = {name: fmean(each.score or 0.0 for each in grades) for name, grades in checker.grades.items()}
        faults, skipped = tuple(dict.fromkeys(checker.faults)), None if same[0].environment.has_oracle else _NO_ORACLE
        yield SpecCheck(spec=spec.id, cases=len(same), scores=scores, faults=faults, skipped=skipped)


def play_case(case: Case, play: Play) -> Record:
    """In memory, with nothing stored."""
    with Episode(case) as episode:
        episode.begin()
        drive_play(episode, play)
    return episode.record


def draw_case(case: Case, control: str, model: Literal["", "video"] = "") -> Record:
    settings = controls.ControlSettings(provider=control, model=model)
    generator = conduct_of(case.spec.exam).control(settings, {case.id: case})
    with Episode(case, drawing=Drawing(generator, case.seed)) as episode:
        episode.begin()
        drive_script(episode)
    return episode.record


class Checker:
    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases, self.spec = cases, cases[0].spec
        self.faults: list[str] = []
        self.grades: dict[str, list[Grade]] = {}

    def run(self) -> None:
        if lacking := self.cases[0].environment.missing():
            self.faults += [f"cannot run here: {each}" for each in lacking]
            return
        with Episode(self.cases[0]) as episode:  # The plays never look.
            episode.begin()
            for seat in episode.due:
                episode.observe(seat)
        if self.spec.track == "agent":
            self._check_agent_spec()
        elif self.spec.reads_photo:
            self._check_photo_spec()
        else:
            conduct_of(self.spec.exam).check(self)
        with self.cases[0].start() as environment, warnings.catch_warnings(action="ignore"):
            check_env(environment, skip_render_check=True)
        for constraint in self.spec.constraints:
            every = (result for grades in self.grades.values() for each in grades for result in each.failed)
            if constraint.id not in {result.check for result in every} and self.spec.is_played:
                self.faults.append(f"no play breaks {constraint.id!r}, so nothing shows that breaking it is caught")

    def _check_agent_spec(self) -> None:
        plays = self.cases[0].environment.offers("play")
        cheap = [name for name in plays if name == "dump" or name in self.spec.shortcuts]
        is_screen = issubclass(self.cases[0].environment, Screen)
        tries = math.ceil(_RANDOM_TRIES / max(len(self.cases), self.spec.cases)) if is_screen else _RANDOM_TRIES
        for case in self.cases:
            if case.environment.has_oracle:
                played = play_case(case, controls.named_play())
                self.expect("oracle", played, 100)
            else:
                played = play_case(case, controls.random_play(case.seed))
            self.check_replay(played)
            self.check_fairness(case)
            self.expect("noop", play_case(case, controls.AGENTS["noop"](0)), 0)
            for attempt in range(tries):
                self.grade("random", play_case(case, controls.random_play(seed_from(case.seed, attempt))))
            for name in cheap:
                self.grade(name, play_case(case, controls.named_play(name)))
        for name in plays.keys() - {"oracle", self.spec.oracle, *cheap}:  # One of these may be what breaks a rule.
            self.grade(name, play_case(self.cases[0], controls.named_play(name)))
        for name in ("random", *cheap):
            if (mean := fmean(each.score or 0.0 for each in self.grades[name])) >= MOST_FOR_NOTHING:
                self.faults.append(f"{name} averages {mean:.1f}, which is not under {MOST_FOR_NOTHING:g}")

    def _check_photo_spec(self) -> None:
        """Nothing knows a right rollout, but the photo itself must break no constraint, and must not score."""
        self.expect("noise", draw_case(self.cases[0], "noise"), 0)
        facts = self.expect("frozen", draw_case(self.cases[0], "frozen"), 0).frames[0].facts
        for name in self.spec.objects:
            if (state := facts.get(f"objects.{name}", MISSING)) in (MISSING, SEVERAL, DEFORMED):
                self.faults.append(f"in the photo itself, {name} is read as {state}. Fit its box closely around it")
        rules = {constraint.id for constraint in self.spec.constraints}
        broken = rules.intersection(result.check for result in self.grades["frozen"][0].failed)
        self.faults += [f"the photo itself breaks {name!r}" for name in sorted(broken)]

    def check_world_model_spec(self) -> None:
        for case in self.cases:
            true = draw_case(case, "reference")
            if any(each.view and each.view.timed_paths for each in true.steps):
                self.expect("reference, as stills", true, 100)
                true = draw_case(case, "reference", "video")
            readings = self.expect("reference", true, 100)
            self.check_replay(true)
            for control in ("frozen", "noise"):
                self.expect(control, draw_case(case, control), 0)
        unbroken = {constraint.id for constraint in self.spec.constraints}
        for altered in with_one_fact_wrong(true, readings):
            if not (unbroken := unbroken - {result.check for result in grade(true, altered).failed}):
                break
        self.faults += [
            f"no wrong fact breaks {name!r}, so nothing shows that it is caught" for name in sorted(unbroken)
        ]

    def grade(self, name: str, record: Record) -> tuple[Grade, Readings]:
        readings = read_record(record)
        result = grade(record, readings)
        self.grades.setdefault(name, []).append(result)
        if result.outcome != "scored" or result.ending == "error":
            self.faults.append(f"{record.case.id}, with {name}: {result.reason}")
        return result, readings

    def expect(self, name: str, record: Record, score: float) -> Readings:
        result, readings = self.grade(name, record)
        if result.score is not None and (result.score != score or result.success != (score == 100)):
            failed = "".join(f"; {each.check} is {each.verdict} at step {each.step}" for each in result.failed[:1])
            refused = [move.refused for stepped in record.steps for move in stepped.moves.values() if move.refused]
            failed += "".join(f"; an action was refused: {message}" for message in refused[:1])
            self.faults.append(f"{record.case.id}: {name} scores {result.score:.1f}, not {score:g}{failed}")
        return readings

    def check_replay(self, record: Record) -> None:
        if record.case.environment.replay == "none":
            return
        try:
            with Episode(record.case, past=record.prefix(len(record.steps))) as episode:
                episode.begin()
        except CannotRestoreError as error:
            self.faults.append(f"{record.case.id}: {error}")

    def check_fairness(self, case: Case) -> None:
        """The environment knows what can be deduced; its probes, if it has any, show that the picture is legible."""
        with case.start() as environment:
            self.faults += [f"{case.id}: {reason}" for reason in environment.unfair()]
            if isinstance(environment, Shadow) and (view := environment.view()):
                state = environment.state().model_dump(mode="json")
                facts = ProbeReader().read(FrameInView(frame=environment.frame(), view=view)).facts
                if illegible := [path for path in view.paths if facts.get(path) != value_at(state, path)]:
                    self.faults.append(f"{case.id}: the first frame does not show {illegible[0]} as it is")


def with_one_fact_wrong(record: Record, readings: Readings) -> Iterator[Readings]:
    """The readings, with one fact held at one value from the first step on."""
    probes = {tuple(probe.paths): probe for each in record.steps if each.view for probe in each.view.probes}
    for probe in probes.values():
        for path, label in itertools.product(probe.paths, probe.values):
            frames = {
                step: reading.model_copy(update={"facts": reading.facts | {path: label}}) if step else reading
                for step, reading in readings.frames.items()
            }
            yield replace(readings, frames=frames)
