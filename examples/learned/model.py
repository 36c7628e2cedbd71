"""A small world model of the meadow. From a frame and a move it draws every pixel of the next frame."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from meadow import DIRECTIONS, TILE
from networks import FRAME_SHAPE, Encoder, WeightsSettings, from_bytes, from_file, seeded, to_bytes
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss, one_hot, pixel_shuffle, relu, smooth_l1_loss

from dualexam.core import Abilities, Cue, Generation, Image, Start, UnsupportedError
from dualexam.media import images
from dualexam.tracks.coevolve.learners import Trajectory

WEIGHTS = Path(__file__).with_name("model.pt")
_WIDTH = 32
_BATCH = 16


class Network(nn.Module):  # type: ignore[misc]  # mypy skips torch.
    """Predicts the next frame, the reward and whether the episode ends. No pixel is copied from the frame before."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder(_WIDTH)
        self.move = nn.Linear(len(DIRECTIONS), 4 * _WIDTH)
        self.gather = nn.Conv2d(_WIDTH, 2 * _WIDTH, 3, padding=1)
        self.mix = nn.Sequential(nn.Conv2d(3 * _WIDTH, 2 * _WIDTH, 1), nn.ReLU())
        self.paint = nn.Conv2d(2 * _WIDTH, 3 * TILE**2, 1)
        self.backdrop = nn.Parameter(torch.zeros(3, *FRAME_SHAPE[:2]))
        self.outcome = nn.Sequential(nn.Linear(4 * _WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 2))

    def forward(self, frames: Tensor, directions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the next frames, the rewards, and the logits of the episodes' ends."""
        own = self.encoder(frames)
        gain, shift = self.move(one_hot(directions, len(DIRECTIONS)).float())[..., None, None].chunk(2, 1)
        features = self.mix(torch.cat([own, relu(self.gather(own) * (1 + gain) + shift)], 1))
        rewards, ends = self.outcome(torch.cat([features.amax((2, 3)), features.mean((2, 3))], 1)).unbind(1)
        return pixel_shuffle(self.paint(features), TILE) / 4 + 0.5 + self.backdrop, rewards, ends


class LearnedSettings(WeightsSettings):
    """The settings of the world model."""

    model: str = str(WEIGHTS)
    updates: PositiveInt = 1000
    """The number of batches on which it is trained each time that it learns."""


class Learned:
    """The world model as a generator that can update itself."""

    Settings = LearnedSettings
    abilities = Abilities(modality="image", inputs=frozenset({"numbers"}))

    def __init__(self, settings: LearnedSettings, seed: int = 0) -> None:
        with seeded(seed):
            self._settings, self._network = settings, Network()

    def prepare(self, cases: Sequence[str]) -> dict[str, str]:
        return {"weights": hashlib.sha256(from_file(self._network, Path(self._settings.model))).hexdigest()}

    def open(self, start: Start) -> "Rollout":
        return Rollout(self._network, start.earlier[-1][1] if start.earlier else start.frame)

    def save(self) -> bytes:
        return to_bytes(self._network)

    def load(self, weights: bytes) -> None:
        from_bytes(self._network, weights)

    def learn_from(self, trajectories: Sequence[Trajectory], seed: int) -> None:
        """Train the network to predict one step ahead."""
        steps = [
            (each.frames[n], int(cue.numbers["direction"]), each.frames[n + 1], each.rewards[n], _ends_at(each, n))
            for each in trajectories
            for n, cue in enumerate(each.cues)
            if cue.numbers
        ]
        if not steps:
            return
        before, directions, after, rewards, ends = (
            torch.from_numpy(np.array(each)) for each in zip(*steps, strict=True)
        )
        before, after, rewards, ends = _to_tensor(before), _to_tensor(after), rewards.float(), ends.float()
        optimiser = torch.optim.AdamW(self._network.parameters(), betas=(0.9, 0.98), fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, self._rate)
        with seeded(seed):
            for batch in torch.randint(len(steps), (self._settings.updates, _BATCH)):
                drawn, reward, end = self._network(before[batch], directions[batch])
                loss = 20 * smooth_l1_loss(drawn, after[batch], beta=0.1)
                loss += 0.1 * (
                    mse_loss(reward, rewards[batch]) * 4 + binary_cross_entropy_with_logits(end, ends[batch])
                )
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                schedule.step()

    def _rate(self, update: int) -> float:
        """Return the factor on the learning rate, which rises briefly and then falls to 0."""
        return 5 * min((update + 1) / 30, 1 - update / self._settings.updates)


class Rollout:
    """One episode of the world model. It remembers nothing but the last frame that it drew."""

    def __init__(self, network: Network, frame: Image) -> None:
        self._network, self._frame = network, np.array(images.decode(frame))

    def generate(self, cues: Sequence[Cue]) -> Generation:
        if self._frame.shape != FRAME_SHAPE or "direction" not in cues[0].numbers:
            raise UnsupportedError("this model draws only the meadow")
        frames = _to_tensor(torch.from_numpy(self._frame[None]))
        with torch.inference_mode():
            drawn, reward, end = self._network(frames, torch.tensor([int(cues[0].numbers["direction"])]))
        self._frame = (drawn[0] * 255).round().clamp(0, 255).byte().permute(1, 2, 0).contiguous().numpy()
        notes = {"reward": reward.item(), "terminated": end.item() > 0}
        return Generation(clip=images.encode(self._frame), notes=notes)


def _ends_at(trajectory: Trajectory, step: int) -> bool:
    return trajectory.terminated and step == len(trajectory.cues) - 1


def _to_tensor(frames: Tensor) -> Tensor:
    """Return frames of uint8 with their channels first, from 0 to 1."""
    return frames.permute(0, 3, 1, 2) / 255
