"""What the policy and the world model share: an encoder of frames, and a way to keep weights."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import torch
from meadow import SIDE, TILE
from torch import Tensor, nn

from dualexam.core import InputError, Settings

FRAME_SHAPE = ((SIDE + 2) * TILE, (SIDE + 2) * TILE, 3)


class WeightsSettings(Settings):
    """The settings of a model whose weights are the file `model`."""

    free = True
    parallel = False

    def resolved(self, beside: Path) -> Self:
        path = {"model": str((beside / Path(self.model).expanduser()).resolve())}
        return self.model_copy(update=path if "model" in self.model_fields_set else {})


class Encoder(nn.Module):  # type: ignore[misc]  # mypy skips torch.
    """Turns each patch of a frame into features. A patch has the size of a tile, which makes learning cheap."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.patches = nn.Conv2d(3, width, TILE, TILE)
        self.norm = nn.LayerNorm(width)

    def forward(self, frames: Tensor) -> Tensor:
        """Take frames from 0 to 1 with their channels first, and return a grid of features."""
        features = self.patches(4 * frames - 2)
        return self.norm(features.movedim(1, -1)).movedim(-1, 1)


def to_bytes(network: nn.Module) -> bytes:
    """Return a network's weights. They go through memory, since torch would write a file's name into them."""
    torch.save(network.state_dict(), data := io.BytesIO())
    return data.getvalue()


def from_bytes(network: nn.Module, weights: bytes) -> None:
    """Give a network the weights that `to_bytes` returned."""
    network.load_state_dict(torch.load(io.BytesIO(weights), weights_only=True))


def from_file(network: nn.Module, file: Path) -> bytes:
    """Give a network the weights in a file, and return them. Raises `InputError` if the file has none that fit."""
    if not file.is_file():
        command = f"python {Path(__file__).with_name('train.py')} --help"
        raise InputError(f"there is no file {file}. To train it, see: {command}", code="missing_file")
    try:
        from_bytes(network, weights := file.read_bytes())
    except Exception as error:
        raise InputError(f"{file} holds no weights of this model from train.py", code="bad_model") from error
    return weights


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Make torch repeatable within this block. The order of sums would depend on the number of threads."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
