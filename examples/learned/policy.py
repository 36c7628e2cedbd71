"""A small policy for the meadow, which sees only pixels. It learns with the DQN of Stable-Baselines3."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from meadow import DIRECTIONS
from networks import FRAME_SHAPE, Encoder, WeightsSettings, from_bytes, from_file, seeded, to_bytes
from pydantic import PositiveInt
from stable_baselines3 import DQN
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.dqn import CnnPolicy
from torch import Tensor, nn

from dualexam.core import Conversation, Image, Reply, ToolCall, UnsupportedError
from dualexam.media import images
from dualexam.tracks.coevolve.learners import Trajectory

WEIGHTS = Path(__file__).with_name("policy.pt")
ACTIONS = [*({"name": "move", "direction": direction} for direction in DIRECTIONS), {"name": "finish"}]
"""The actions in the order in which `dualexam.SpecEnv` numbers them."""
_WIDTH = 24
_BATCH = 32
_UPDATES_PER_TARGET = 50
"""The number of updates after which the target network is renewed."""


class Features(BaseFeaturesExtractor):  # type: ignore[misc]  # mypy skips Stable-Baselines3.
    """Convolutions over the patches of a frame, of which only each feature's highest value is kept."""

    def __init__(self, observation_space: gymnasium.spaces.Box) -> None:
        super().__init__(observation_space, 2 * _WIDTH)
        self.encoder = Encoder(_WIDTH)
        self.layers = nn.ModuleList(nn.Conv2d(_WIDTH, _WIDTH, 3, padding=1) for _ in range(3))
        self.last = nn.Conv2d(_WIDTH, 2 * _WIDTH, 1)

    def forward(self, frames: Tensor) -> Tensor:
        features = self.encoder(frames)
        for layer in self.layers:
            features = features + layer(features).relu()
        return self.last(features).amax((2, 3))


_ARCHITECTURE = {"features_extractor_class": Features, "net_arch": [64], "optimizer_kwargs": {"fused": True}}


class _Spaces(gymnasium.Env[Any, Any]):
    """The meadow's observations and actions. DQN asks for an environment even when it learns from stored steps."""

    observation_space = gymnasium.spaces.Box(0, 255, FRAME_SHAPE, np.uint8)
    action_space = gymnasium.spaces.Discrete(len(ACTIONS))


class PolicySettings(WeightsSettings):
    """The settings of the policy."""

    model: str = str(WEIGHTS)
    updates: PositiveInt = 1000
    """The number of batches on which it is trained each time that it learns, whether from real or imagined steps."""


class Policy:
    """The policy as an agent that can update itself."""

    Settings = PolicySettings

    def __init__(self, settings: PolicySettings, seed: int = 0) -> None:
        pictures = gymnasium.spaces.Box(0, 255, (3, *FRAME_SHAPE[:2]), np.uint8)
        with seeded(seed):
            policy = CnnPolicy(pictures, _Spaces.action_space, lambda progress: 0.0, **_ARCHITECTURE)
        self._settings, self._network = settings, policy.q_net

    def prepare(self, cases: Sequence[str]) -> dict[str, str]:
        return {"weights": hashlib.sha256(from_file(self._network, Path(self._settings.model))).hexdigest()}

    def reply(self, conversation: Conversation) -> Reply:
        """Take the action of the highest value in the latest frame."""
        frames = [images.decode(part) for part in conversation.observation if isinstance(part, Image)]
        if not frames or frames[-1].shape != FRAME_SHAPE:
            raise UnsupportedError("this policy plays only in the meadow")
        with torch.inference_mode():
            values = self._network(torch.tensor(frames[-1]).permute(2, 0, 1)[None])
        arguments = dict(ACTIONS[int(values.argmax())])
        return Reply(calls=(ToolCall(name=arguments.pop("name"), arguments=json.dumps(arguments)),))

    def save(self) -> bytes:
        return to_bytes(self._network)

    def load(self, weights: bytes) -> None:
        from_bytes(self._network, weights)

    def learn_in(self, world: gymnasium.Env[Any, Any], steps: int, seed: int) -> None:
        """Learn while playing in a world, with the updates spread evenly over the steps."""
        steps_per_update = max(steps // self._settings.updates, 1)
        with seeded(seed):
            learner = self._learner(world, steps, steps_per_update, seed)
            learner.learn(steps)
        self._network.load_state_dict(learner.q_net.state_dict())

    def learn_from(self, trajectories: Sequence[Trajectory], seed: int) -> None:
        """Learn from stored episodes alone."""
        with seeded(seed):
            learner = self._learner(_Spaces(), sum(len(each.actions) for each in trajectories), 1, seed)
            for each in trajectories:
                frames = each.frames.transpose(0, 3, 1, 2)
                for step, action in enumerate(each.actions):
                    number = ACTIONS.index({key: value for key, value in (action or {}).items() if value is not None})
                    ends = each.terminated and step == len(each.actions) - 1
                    outcome = np.array([number]), np.array([each.rewards[step]]), np.array([ends])
                    learner.replay_buffer.add(frames[step], frames[step + 1], *outcome, [{}])
            for done in range(0, self._settings.updates, _UPDATES_PER_TARGET):
                learner._update_current_progress_remaining(done, self._settings.updates)
                learner.train(min(_UPDATES_PER_TARGET, self._settings.updates - done), _BATCH)
                learner.q_net_target.load_state_dict(learner.q_net.state_dict())
        self._network.load_state_dict(learner.q_net.state_dict())

    def _learner(self, world: gymnasium.Env[Any, Any], steps: int, steps_per_update: int, seed: int) -> DQN:
        """Return a new DQN that starts from the policy's weights, and has room for this many steps."""
        learner = DQN(
            CnnPolicy,
            world,
            learning_rate=lambda remaining: 2e-3 * max(remaining, 0.1),
            buffer_size=steps,
            learning_starts=0,
            batch_size=_BATCH,
            gamma=0.8,
            train_freq=steps_per_update,
            target_update_interval=_UPDATES_PER_TARGET * steps_per_update,
            exploration_fraction=0.5,
            exploration_initial_eps=0.8,
            exploration_final_eps=0.3,
            policy_kwargs=dict(_ARCHITECTURE),
            seed=seed,
            device="cpu",
        )
        learner.set_logger(Logger(folder=None, output_formats=[]))
        for network in (learner.q_net, learner.q_net_target):
            network.load_state_dict(self._network.state_dict())
        return learner
