"""A small learned world model of Minesweeper, and the generator that plugs it in. train.py makes its weights."""

import hashlib
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Self

import numpy as np
import PIL.Image
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import gelu, pixel_shuffle

from dualexam.core import Abilities, Cue, Frozen, Generation, Image, InputError, Settings, Start, UnsupportedError

Pixels = NDArray[np.uint8]
WEIGHTS = Path(__file__).with_name("weights.pt")
WINDOW = 144
"""The side of the square around the pointer that the network sees and redraws. The rest of a frame is carried over."""
_PATCH = 6


class Pointer(Frozen):
    x: int
    y: int
    button: Literal["left", "right"]

    @classmethod
    def of(cls, controls: Mapping[str, object]) -> Self:
        if "pointer" not in controls:
            raise UnsupportedError("this model takes clicks, and the step has no pointer")
        return cls.model_validate(controls["pointer"])

    def window(self, frame: Pixels) -> Pixels:
        """A view: writing to it changes the frame."""
        left, top = self.x - WINDOW // 2, self.y - WINDOW // 2
        if not (0 <= left <= frame.shape[1] - WINDOW and 0 <= top <= frame.shape[0] - WINDOW):
            raise UnsupportedError(f"this model takes no click within {WINDOW // 2} pixels of the frame's edge")
        return frame[top : top + WINDOW, left : left + WINDOW]


class Network(nn.Module):  # type: ignore[misc]  # mypy skips torch.
    """A U-Net that is told the button at its narrowest. For each pixel it gives a colour, and how much of it to use."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [nn.Conv2d(3, 32, _PATCH, _PATCH), nn.Conv2d(32, 48, 4, 2, 1), nn.Conv2d(48, 64, 4, 2, 1)]
        )
        narrow = (64, WINDOW // _PATCH // 4, WINDOW // _PATCH // 4)
        size = int(np.prod(narrow))
        self.summary = nn.Sequential(nn.Flatten(), nn.Linear(size, 128), nn.LayerNorm(128))
        self.button = nn.Embedding(2, 128)
        self.plan = nn.Sequential(nn.Linear(128, 128), nn.GELU(), nn.Linear(128, size), nn.Unflatten(1, narrow))
        self.up = nn.ModuleList([nn.ConvTranspose2d(64, 48, 4, 2, 1), nn.ConvTranspose2d(48, 32, 4, 2, 1)])
        self.paint = nn.Sequential(nn.Conv2d(32, 64, 3, 1, 1), nn.GELU(), nn.Conv2d(64, 4 * _PATCH**2, 1))

    def forward(self, before: Tensor, is_right_click: Tensor) -> tuple[Tensor, Tensor]:
        """The next windows, and the logits of how much each pixel was painted over."""
        levels = [before]
        for layer in self.down:
            levels.append(gelu(layer(levels[-1])))
        features = self.plan(self.summary(levels[-1]) + self.button(is_right_click.long()))
        for layer in self.up:
            features = gelu(layer(features + levels.pop()))
        colour, cover = pixel_shuffle(self.paint(features + levels.pop()), _PATCH).split([3, 1], dim=1)
        return before + cover.sigmoid() * (colour - before), cover


def to_tensor(windows: Pixels) -> Tensor:
    """Channels first, from -2 to 2."""
    return torch.from_numpy(windows).permute(0, 3, 1, 2) / 63.75 - 2


def to_pixels(windows: Tensor) -> Pixels:
    return np.asarray(((windows + 2) * 63.75).round().clamp(0, 255).permute(0, 2, 3, 1), np.uint8)


def decode(image: Image) -> Pixels:
    return np.array(PIL.Image.open(io.BytesIO(image.read())).convert("RGB"))


class LearnedSettings(Settings):
    free = True
    parallel = False

    model: str = str(WEIGHTS)

    def resolved(self, beside: Path) -> Self:
        return self.model_copy(update={"model": str((beside / Path(self.model).expanduser()).resolve())})


class Learned:
    Settings = LearnedSettings
    abilities = Abilities(modality="image", inputs=frozenset({"pointer"}))

    def __init__(self, settings: LearnedSettings) -> None:
        self._weights, self._network = Path(settings.model), Network().eval()

    def prepare(self, cases: Sequence[str]) -> dict[str, str]:
        if not self._weights.is_file():
            command = f"python {Path(__file__).with_name('train.py')} --out {self._weights}"
            raise InputError(f"there is no file {self._weights}. To train it, run: {command}", code="missing_file")
        data = self._weights.read_bytes()
        try:
            self._network.load_state_dict(torch.load(io.BytesIO(data), weights_only=True))
        except Exception as error:
            raise InputError(f"{self._weights} holds no weights from train.py", code="bad_model") from error
        return {"weights": hashlib.sha256(data).hexdigest()}

    def open(self, start: Start) -> "Rollout":
        return Rollout(self._network, start.earlier[-1][1] if start.earlier else start.frame)


class Rollout:
    """Remembers nothing but the last frame that it drew."""

    def __init__(self, network: Network, frame: Image) -> None:
        self._network, self._frame = network, decode(frame)

    def generate(self, cues: Sequence[Cue]) -> Generation:
        pointer = Pointer.of(cues[0].controls)
        window = pointer.window(self._frame)
        with torch.inference_mode():
            drawn, _ = self._network(to_tensor(window[None]), torch.tensor([pointer.button == "right"]))
        window[:] = to_pixels(drawn)[0]
        picture, png = PIL.Image.fromarray(self._frame), io.BytesIO()
        picture.save(png, "PNG", compress_level=2)
        return Generation(clip=Image.of(png.getvalue(), "image/png", width=picture.width, height=picture.height))
