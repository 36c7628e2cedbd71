"""Runs the arms of a co-evolution experiment, round by round, and tests each pair of models that they reach.

Every task is named by its inputs, such as the hashes of the weights, and never by its arm. So what several arms share
is done once, and an experiment that was killed goes on by being run again.
"""

import itertools
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

from dualexam.api import run_request
from dualexam.core import CallError, Case, Frozen, StopRunError
from dualexam.core.base import seed_from
from dualexam.core.errors import describe
from dualexam.core.plugins import running_plugin
from dualexam.loading.config import Role
from dualexam.loading.selection import Selection
from dualexam.providers.generators.inputs import style_for
from dualexam.runtime.plan import Request
from dualexam.training import training_case

from .exam import ARMS, ArmName
from .journal import Journal, open_journal
from .learners import LearningAgent, LearningGenerator, Trajectory
from .plan import TRACKS, Plan, saved
from .worlds import ImaginedEnv, play_for_real, succeeds_for_real

M = TypeVar("M", bound=Frozen)
log = logging.getLogger(__name__)


class Pair(Frozen):
    """An agent and a generator, as the SHA-256 of their weights."""

    agent: str
    generator: str


class Scores(Frozen):
    """What one pair scored in the tests, each from 0 to 100."""

    agent: float
    """The agent's index on the agent track."""
    world_model: float
    """The generator's index on the world-model track."""
    coupled: float
    """The pair's success in the pilot, both in the picture and in the shadow."""
    imagined: float
    """The success in the pilot as the generator's frames show it."""
    real: float
    """The agent's success on the pilot's cases when it is shown true frames."""

    @property
    def gap(self) -> float:
        """The amount by which the agent does better inside its generator than it does in reality."""
        return self.imagined - self.real


class Point(Frozen):
    """One arm of one seed after one round. Round 0 is the start."""

    seed: int
    arm: ArmName
    round: int
    weights: Pair
    real_steps: int
    """The real steps that the arm has taken so far, outside the tests."""
    imagined_steps: int
    scores: Scores
    runs: dict[str, str]
    """The id of the stored run of each track."""


class Checkpoint:
    """A model with the weights of one round, as a run takes it."""

    def __init__(self, model: object, weights: str) -> None:
        self._model, self._weights = model, weights

    def prepare(self, cases: Sequence[str]) -> dict[str, str]:
        """Report the weights' hash. The model's own `prepare` would load its starting weights again."""
        return {"weights": self._weights}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)


class _Played(Frozen):
    episodes: str
    """The SHA-256 of the episodes."""
    count: int
    steps: int


class _Learned(Frozen):
    weights: str
    imagined_steps: int = 0


class _Tested(Frozen):
    score: float
    run: str = ""
    pictured: float = 0.0


def run_experiment(plan: Plan, folder: Path) -> list[Point]:
    """Do whatever the folder lacks of an experiment, and return every arm's result for each seed and round.

    Raises `InputError` if a model is faulty, and `StopRunError` if a test or a call of a model cannot be finished.
    """
    with ExitStack() as stack:
        built = {role: plan.build(role, stack) for role in plan.models}
        manifest = plan.manifest({role: weights for role, (_, weights) in built.items()})
        journal = stack.enter_context(open_journal(folder, manifest))
        start = Pair(**{role: journal.add_weights(weights) for role, (_, weights) in built.items()})
        points = list[Point]()
        for seed in plan.design.seeds:
            replicate = _Replicate(plan, journal, built["agent"][0], built["generator"][0], seed)
            points += (point for arm in ARMS for point in replicate.follow(arm, start))
        return points


class _Replicate:
    """The experiment at one seed. Its arms get the same cases and the same random seeds in each round."""

    def __init__(
        self, plan: Plan, journal: Journal, agent: LearningAgent, generator: LearningGenerator, seed: int
    ) -> None:
        self._plan, self._design, self._journal, self._seed = plan, plan.design, journal, seed
        self._models: dict[Role, Any] = {"agent": agent, "generator": generator}
        self._tests = {track: plan.tests(track, seed) for track in TRACKS}
        self._label = ""
        """The seed, the arm and the round that are under way. Messages and stored runs are named by it."""

    def follow(self, name: ArmName, pair: Pair) -> Iterator[Point]:
        """Yield an arm's result at the start and after each round."""
        arm, history, imagined_steps = ARMS[name], list[_Played](), 0
        for number in range(self._design.rounds + 1):
            self._label = f"seed {self._seed}, {name}, round {number}" if number else f"seed {self._seed}, start"
            if number and (arm.updates_generator or arm.agent_learns):
                history.append(self._play(pair.agent, number))
                if arm.updates_generator:
                    generator = self._learn_from("generator", pair.generator, history).weights
                    pair = pair.model_copy(update={"generator": generator})
                if arm.agent_learns:
                    is_real = arm.agent_learns == "real"
                    learned = self._learn_from("agent", pair.agent, history) if is_real else self._dream(pair, history)
                    pair = pair.model_copy(update={"agent": learned.weights})
                    imagined_steps += learned.imagined_steps
            scores, runs = self._test(pair)
            if number or name == next(iter(ARMS)):
                shown = f"agent {scores.agent:.1f}, world model {scores.world_model:.1f}, coupled {scores.coupled:.1f}"
                log.info("%s: %s", self._label, shown)
            yield Point(
                seed=self._seed,
                arm=name,
                round=number,
                weights=pair,
                real_steps=sum(each.steps for each in history),
                imagined_steps=imagined_steps,
                scores=scores,
                runs=runs,
            )

    def _play(self, agent: str, number: int) -> _Played:
        """Have an agent spend one round's budget of real steps."""

        def task() -> _Played:
            model, style = self._loaded("agent", agent), style_for(self._models["generator"].abilities)
            trajectories, left, cases = list[Trajectory](), self._design.real_steps, self._training_cases(number)
            while left:
                trajectories.append(play_for_real(model, next(cases), left, self._design.exploration, style))
                left -= len(trajectories[-1].actions)
            steps = sum(len(each.actions) for each in trajectories)
            return _Played(episodes=self._journal.add_trajectories(trajectories), count=len(trajectories), steps=steps)

        return self._once(("play", number, agent), _Played, task)

    def _learn_from(self, role: Role, weights: str, history: Sequence[_Played]) -> _Learned:
        """Have a model learn from all the real episodes of an arm."""

        def task() -> _Learned:
            model = self._loaded(role, weights)
            trajectories = [one for each in history for one in self._journal.trajectories(each.episodes)]
            model.learn_from(trajectories, seed_from(self._seed, len(history), role))
            return _Learned(weights=self._journal.add_weights(saved(model)))

        return self._once(("learn from", role, weights, [each.episodes for each in history]), _Learned, task)

    def _dream(self, pair: Pair, history: Sequence[_Played]) -> _Learned:
        """Have an agent learn inside its generator, from the first frames of the arm's real episodes."""

        def task() -> _Learned:
            rounds = (itertools.islice(self._training_cases(n), each.count) for n, each in enumerate(history, 1))
            starts = [self._plan.to_imagine(case) for cases in rounds for case in cases]
            agent = self._loaded("agent", pair.agent)
            with ImaginedEnv(starts, self._loaded("generator", pair.generator)) as world:
                agent.learn_in(world, self._design.imagined_steps, seed_from(self._seed, len(history), "agent"))
            return _Learned(weights=self._journal.add_weights(saved(agent)), imagined_steps=world.steps_taken)

        return self._once(("learn in", pair.agent, pair.generator, [each.count for each in history]), _Learned, task)

    def _test(self, pair: Pair) -> tuple[Scores, dict[str, str]]:
        """Return a pair's scores, and the ids of their runs."""

        def on_true_frames() -> _Tested:
            agent = self._loaded("agent", pair.agent)
            by_category: dict[str, list[bool]] = {}
            for case in self._tests["pilot"]:
                by_category.setdefault(case.spec.category, []).append(succeeds_for_real(agent, case))
            return _Tested(score=100 * fmean(map(fmean, by_category.values())))

        tested = {
            "agent": self._take("agent", {"agent": pair.agent}),
            "wm": self._take("wm", {"generator": pair.generator}),
            "pilot": self._take("pilot", {"generator": pair.generator, "agent": pair.agent}),
        }
        scores = Scores(
            agent=tested["agent"].score,
            world_model=tested["wm"].score,
            coupled=tested["pilot"].score,
            imagined=tested["pilot"].pictured,
            real=self._once(("true frames", pair.agent), _Tested, on_true_frames).score,
        )
        return scores, {track: each.run for track, each in tested.items()}

    def _take(self, track: str, weights: dict[Role, str]) -> _Tested:
        """Have models take a track's test as an ordinary stored run. The first of them is the one under test."""

        def task() -> _Tested:
            tested, *partner = (Checkpoint(self._loaded(role, each), each) for role, each in weights.items())
            request = Request(
                Selection(track, given=self._tests[track]),
                names=[tested],
                agents=partner,
                configs=[{"name": self._label, "concurrency": 1}],
                tags={"seed": str(self._seed)} | {str(role): each for role, each in weights.items()},
            )
            (run,) = run_request(request, self._journal.folder, None).runs
            unscored = (f"{each.case} is {each.outcome}: {each.reason}" for each in run.episodes if each.score is None)
            if reason := run.reason or next(unscored, None):
                raise StopRunError(f"the test of the {track} track is unfinished, because {reason}")
            pictured = 100 * run.metrics.get("pictured_success", 0.0)
            return _Tested(score=next(iter(run.indices.values())).value or 0.0, run=run.id, pictured=pictured)

        return self._once(("test", track, weights), _Tested, task)

    def _training_cases(self, number: int) -> Iterator[Case]:
        """Yield the cases of a round's real episodes, taking the specs in turn. None has the seed of a test."""
        tested, split = {case.seed for cases in self._tests.values() for case in cases}, seed_from(self._seed, number)
        drawn = (training_case(task, split, index) for index in itertools.count(1) for task in self._plan.tasks)
        return (case for case in drawn if case.seed not in tested)

    def _loaded(self, role: Role, weights: str) -> Any:
        self._models[role].load(self._journal.weights.get(weights))
        return self._models[role]

    def _once(self, inputs: Sequence[object], kind: type[M], task: Callable[[], M]) -> M:
        """Return a task's result from the journal. A fault in a model's code is reported with its file and line."""

        def guarded() -> M:
            try:
                return task()
            except CallError as error:
                reason = str(error) if isinstance(error, StopRunError) else describe(error)
                raise StopRunError(f"{self._label}: {reason}. The same command goes on from here.") from error
            except Exception:
                with running_plugin():
                    raise

        return self._journal.once((self._seed, *inputs), kind, guarded)
