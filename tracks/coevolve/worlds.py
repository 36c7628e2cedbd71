"""The two worlds in which an agent gains experience: the real environment, and a generator's imitation of it."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from dualexam.core import (
    PLAYER,
    Action,
    Agent,
    Case,
    Conversation,
    Generator,
    InputError,
    ReaderContext,
    Readings,
    Reply,
    ToolCall,
    Turn,
)
from dualexam.core.base import seed_from
from dualexam.core.models import ControlSettings
from dualexam.core.record import Briefed, Generated
from dualexam.core.runs import PromptStyle
from dualexam.grading.readings import grade_readings
from dualexam.media import images
from dualexam.providers.generators.session import GenerationSession
from dualexam.runtime.driver import choice_in, random_play
from dualexam.runtime.episode import Episode
from dualexam.training import SpecEnv, grade_so_far

from ..pilot.account import Account
from ..pilot.scoring import true_readings
from ..wm.controls import ControlGenerator
from .learners import Trajectory


def play_for_real(agent: Agent, case: Case, most_steps: int, exploration: float, style: PromptStyle) -> Trajectory:
    """Have an agent play an agent case on true frames, for at most so many steps, and return the episode.

    `exploration` is the share of its actions that are replaced by random ones. `style` is that of the cues' prompts.
    """
    scores, context = [0.0], ReaderContext()
    with _on_true_frames(case, style) as episode:
        for _ in _steps_of(agent, episode, exploration):
            scores.append(grade_so_far(episode.record, context).score or 0.0)
            if episode.environment.terminated or episode.step >= most_steps:
                break
        ended = episode.record.ended
        terminated = episode.environment.terminated or (ended is not None and not ended.ending.endswith("_limit"))
        if ended is None:
            episode.end("step_limit")  # This draws the last frame.
    record = episode.record
    return Trajectory(
        frames=np.stack([images.decode(frame) for frame in record.frames]),
        actions=[each.moves[PLAYER].action for each in record.steps[1:]],
        cues=[each.cue for each in record.steps if each.cue],
        rewards=(np.diff(scores) / 100).tolist(),
        terminated=terminated,
        briefing=record.of(Briefed)[0].briefings[PLAYER],
    )


def succeeds_for_real(agent: Agent, case: Case) -> bool:
    """Return whether an agent reaches the goal of one of the pilot's cases when it is shown the true frames."""
    with _on_true_frames(case, "still") as episode:
        for _ in _steps_of(agent, episode, exploration=0):
            pass
    return bool(grade_readings(episode.record, Readings(frames=true_readings(episode.record))).success)


class ImaginedEnv(SpecEnv):
    """A generator as a gymnasium environment. Each episode starts from the first frame of one of the given cases.

    Nothing else comes from the simulator: neither the rewards nor the ends of episodes depend on the true state.
    On agent cases, they are what the generator predicts. On the pilot's cases, the reward is 1 at the end of an episode
    whose frames show success.
    """

    def __init__(self, cases: Sequence[Case], generator: Generator) -> None:
        super().__init__(cases, generator=generator)
        self.steps_taken = 0

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        episode.act({PLAYER: self._choice(action)})
        observation, info = self._observe()
        reward, is_over = self._as_read() if episode.case.spec.is_generated else self._as_predicted()
        self.steps_taken += 1
        self._score += 100 * reward
        ended = episode.record.ended
        terminated = is_over or (ended is not None and not ended.ending.endswith("_limit"))
        return observation, reward, terminated, ended is not None and not terminated, info | {"score": self._score}

    def _check(self, case: Case) -> None:
        """Accept any case, since the experiment has checked them all."""

    def _draw_case(self) -> Case:
        return self._cases[self.np_random.integers(len(self._cases))]

    def _as_read(self) -> tuple[float, bool]:
        record = self._episode.record
        if record.ended is None:
            return 0.0, False
        return float(Account.model_validate(grade_so_far(record, self._context).details).pictured), True

    def _as_predicted(self) -> tuple[float, bool]:
        record = self._episode.record
        if record.steps[-1].intent is None:  # Nothing was drawn.
            return 0.0, False
        notes = record.of(Generated)[-1].generation.notes
        if not isinstance(reward := notes.get("reward"), int | float) or not math.isfinite(reward):
            raise InputError(
                f"the generator's `notes` must have a number as `reward`, and they have {reward!r}. "
                "To have the probes give the rewards, set `imagined_reward: probes`.",
                code="bad_plugin",
            )
        return float(reward), bool(notes.get("terminated"))


@contextmanager
def _on_true_frames(case: Case, style: PromptStyle) -> Iterator[Episode]:
    """Begin an episode that the `reference` control draws, so that it records cues and frames as the pilot does."""
    reference = ControlGenerator(ControlSettings(provider="reference"), {case.id: case})
    with Episode(case, session=GenerationSession(reference, case.seed, prompt_style=style)) as episode:
        episode.begin()
        yield episode


def _steps_of(agent: Agent, episode: Episode, exploration: float) -> Iterator[None]:
    """Let an agent play an episode to its end, and yield after each step."""
    case, briefed, turns = episode.case, episode.record.of(Briefed)[0], list[Turn]()
    rng = np.random.default_rng(seed_from(case.seed, "exploration"))
    random_actions = random_play(case.seed)(case, episode.environment, PLAYER)
    while episode.due:
        observation = episode.observe(PLAYER)
        if rng.random() < exploration and isinstance(action := next(random_actions, None), Action):
            arguments = action.to_json()
            call = ToolCall(name=str(arguments.pop("name")), arguments=json.dumps(arguments), id=f"step-{episode.step}")
            reply = Reply(calls=(call,))
        else:
            reply = agent.reply(
                Conversation(
                    id=f"{case.split}/{case.id}/{PLAYER}",
                    briefing=briefed.briefings[PLAYER],
                    tools=briefed.tools,
                    turns=tuple(turns),
                    observation=observation,
                    case=case.id,
                )
            )
        turns.append(Turn(observation=observation, reply=reply))
        # A reply that cannot be used costs a step, so that a budget of steps always runs out.
        episode.act({PLAYER: choice_in(reply)})
        yield
