"""The network, and its training."""

from pathlib import Path

import numpy as np
import torch
from samples import STEPS_PER_UNIT, UNKNOWN
from torch import nn

_CROP, _BATCH = 72, 16
_HARD_SHARE = 0.4
"""This share of the crops is taken where the network last went wrong."""


def _layer(inputs: int, outputs: int, *, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())


def _doubling(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1), nn.Upsample(scale_factor=2))


class Network(nn.Module):
    """A U-Net of three levels. The coarsest sees far enough to find a thing again in another pose."""

    def __init__(self, planes: int) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(planes, 32, stride=2), _layer(32, 32))
        self.down = nn.Sequential(_layer(32, 64, stride=2), _layer(64, 64))
        self.wide = nn.Sequential(_layer(64, 64, stride=2), _layer(64, 64), _layer(64, 64), _doubling(64, 64))
        self.up = nn.Sequential(_layer(64, 64), _doubling(64, 32))
        self.last = nn.Sequential(_layer(32, 16), nn.Conv2d(16, 1, 1))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        fine = self.fine(inputs)
        coarse = self.down(fine)
        return self.last(fine + self.up(coarse + self.wide(coarse)))


def train(folder: Path, steps: int, weights: Path) -> None:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    files = [np.load(path) for path in sorted(folder.glob("*/samples/*.npz"))]
    samples = [pair for each in files for pair in zip(each["inputs"], each["targets"], strict=True)]
    network = Network(samples[0][0].shape[2]).to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=steps, pct_start=0.1)
    hard: list[tuple[int, int, int]] = []
    for step in range(steps):
        places = [_place(samples, hard, rng) for _ in range(_BATCH)]
        inputs, targets = _batch(samples, places, rng)
        with torch.autocast("cpu", torch.bfloat16):
            logits = network(inputs)
        losses = nn.functional.binary_cross_entropy_with_logits(logits.float(), targets.clamp(0), reduction="none")
        losses = losses * (targets != UNKNOWN)
        optimiser.zero_grad()
        losses.mean().backward()
        optimiser.step()
        schedule.step()
        worst = losses.detach().flatten(1).topk(12).values.mean(1)
        hard = [*hard[-3000:], *(place for place, loss in zip(places, worst, strict=True) if loss > 0.9)]
        if step % 1000 == 0:
            print(f"step {step} of {steps}: loss {losses.mean().item():.4f}", flush=True)
    _export(network, inputs[:1].float(), weights)


def _place(samples: list, hard: list[tuple[int, int, int]], rng: np.random.Generator) -> tuple[int, int, int]:
    """Return a sample's number, and the row and column of a crop in cells."""
    if len(hard) > 500 and rng.random() < _HARD_SHARE:
        number, row, column = hard.pop(rng.integers(len(hard)))
        row, column = row + rng.integers(-4, 5), column + rng.integers(-4, 5)
    else:
        number = int(rng.integers(len(samples)))
        row, column = (rng.integers(-8, side - _CROP // 2 + 9) for side in samples[number][1].shape)
    rows, columns = samples[number][1].shape
    return number, int(np.clip(row, 0, rows - _CROP // 2)), int(np.clip(column, 0, columns - _CROP // 2))


def _batch(samples: list, places: list[tuple[int, int, int]], rng: np.random.Generator) -> tuple[torch.Tensor, ...]:
    inputs = np.stack([samples[n][0][2 * y : 2 * y + _CROP, 2 * x : 2 * x + _CROP] for n, y, x in places])
    targets = np.stack([samples[n][1][None, y : y + _CROP // 2, x : x + _CROP // 2] for n, y, x in places])
    if rng.random() < 0.5:
        inputs, targets = inputs[:, :, ::-1].copy(), targets[..., ::-1].copy()
    return torch.from_numpy(inputs).permute(0, 3, 1, 2).bfloat16() / STEPS_PER_UNIT, torch.from_numpy(targets).float()


def _export(network: Network, example: torch.Tensor, weights: Path) -> None:
    whole, sides = nn.Sequential(network, nn.Sigmoid()).eval(), {2: "height", 3: "width"}
    torch.onnx.export(
        whole,
        (example,),
        weights,
        input_names=["planes"],
        dynamic_axes={"planes": sides},
        opset_version=13,
        dynamo=False,
    )
