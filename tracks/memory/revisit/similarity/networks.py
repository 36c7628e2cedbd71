"""Loads pretrained networks from folders, for the metrics that are a cosine or a distance of their features."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from dualexam.media.images import Pixels, resize

from ..pairs import Pair
from . import DecodedClip, Values, compared

Tensor = Any
IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
"""The mean and the standard deviation of ImageNet's pixels, by channel."""


def batch_on(device: str) -> int:
    """Return the number of frames in a batch on this device."""
    return 4 if device == "cpu" else 16


def tensor_of(frames: Sequence[Pixels], size: Sequence[int], device: str, scale: Any = IMAGENET) -> Tensor:
    """Return whole frames as a batch of this width and height, normalised by the mean and deviation in `scale`.

    The usual image processors are not used, because they would crop the sides away.
    """
    stacked = torch.from_numpy(np.stack([resize(frame, size[0], size[1]) for frame in frames])).to(device)
    mean, deviation = (torch.tensor(each, device=device) for each in scale)
    return ((stacked / 255 - mean) / deviation).permute(0, 3, 1, 2)


def pretrained(kind: str, folder: Path, device: str) -> Any:
    """Load the transformers model of class `kind` for inference.

    Raises `ValueError` if any weights are missing, because transformers would fill them in at random.
    """
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model, found = getattr(transformers, kind).from_pretrained(folder, dtype=torch.float32, output_loading_info=True)
    if absent := sorted(found["missing_keys"]):
        raise ValueError(f"it is not a {kind}: it has no {absent[0]}")
    return model.to(device).eval()


class Descriptor(ABC):
    """A measure that gives each frame a vector. The similarity of two frames is the cosine of their vectors."""

    def __init__(self, name: str, device: str, size: Sequence[int], batch: int) -> None:
        self._name, self._device, self._size, self._batch = name, device, size, batch

    def __call__(self, footage: DecodedClip, pairs: Sequence[Pair]) -> list[Values]:
        return compared(
            pairs,
            lambda frames: self.vectors([footage.frames[index] for index in frames]),
            lambda ours, theirs: {self._name: float(ours @ theirs)},
            self._batch,
        )

    def vectors(self, frames: Sequence[Pixels], size: Sequence[int] | None = None) -> Tensor:
        """Return a unit vector for each frame. `size` replaces the network's usual width and height."""
        with torch.inference_mode():
            described = self._describe(tensor_of(frames, size or self._size, self._device))
            return functional.normalize(described.flatten(1).float()).cpu()

    @abstractmethod
    def _describe(self, pixels: Tensor) -> Tensor: ...


class Dino(Descriptor):
    """The descriptor that DINOv2 gives."""

    def __init__(self, name: str, folder: Path, device: str, size: Sequence[int]) -> None:
        super().__init__(name, device, size, batch_on(device))
        self._model = pretrained("Dinov2Model", folder, device)

    def _describe(self, pixels: Tensor) -> Tensor:
        return self._model(pixel_values=pixels).pooler_output


class ExportedNetwork(Descriptor):
    """A network whose code is in no library, as `torch.export` saved it. It runs at the shape that it was saved at."""

    def __init__(self, name: str, folder: Path, device: str) -> None:
        from torch.export.passes import move_to_device_pass

        if len(files := list(folder.glob("*.pt2"))) != 1:
            raise ValueError(f"it must hold one .pt2 file, and holds {len(files)}")
        program = torch.export.load(files[0])
        batch, _, height, width = program.example_inputs[0][0].shape
        super().__init__(name, device, (width, height), batch)
        self._model = move_to_device_pass(program, device).module()

    def _describe(self, pixels: Tensor) -> Tensor:
        found = self._model(functional.pad(pixels, (0,) * 7 + (self._batch - len(pixels),)))
        return (found[0] if isinstance(found, tuple | list) else found)[: len(pixels)]


class Lpips:
    """The measure that gives the negative of LPIPS 0.1 on AlexNet.

    Its folder holds torchvision's weights together with those of LPIPS, or those of a whole `lpips.LPIPS`.
    """

    _LAYERS = ((0, 4, 2, False), (3, 1, 2, True), (6, 1, 1, True), (8, 1, 1, False), (10, 1, 1, False))
    """Each convolution's number in AlexNet, its stride and its padding, and whether pooling comes before it."""

    def __init__(self, folder: Path, device: str) -> None:
        from safetensors.torch import load_file

        stored: dict[str, Tensor] = {}
        for file in sorted(folder.iterdir()):
            if file.suffix == ".safetensors":
                stored |= load_file(file)
            elif file.suffix in (".pth", ".pt"):
                stored |= torch.load(file, map_location="cpu", weights_only=True)
        named = {re.sub(r"^net\.slice\d", "features", key): value for key, value in stored.items()}
        wanted = [
            (f"features.{number}.weight", f"features.{number}.bias", f"lin{place}.model.1.weight")
            for place, (number, *_) in enumerate(self._LAYERS)
        ]
        if absent := [key for keys in wanted for key in keys if key not in named]:
            raise ValueError(f"it has no {absent[0]}")
        self._device, self._weights = device, [[named[key].float().to(device) for key in keys] for keys in wanted]

    def __call__(self, footage: DecodedClip, pairs: Sequence[Pair]) -> list[Values]:
        def features(frames: list[int]) -> list[Any]:
            # LPIPS's own shift and scale, for pixels from -1 to 1, are the same as ImageNet's.
            now = tensor_of([footage.frames[each] for each in frames], footage.frames.shape[1::-1], self._device)
            layers = []
            for (_, stride, padding, pools), (weight, bias, _) in zip(self._LAYERS, self._weights, strict=True):
                now = functional.conv2d(
                    functional.max_pool2d(now, 3, 2) if pools else now, weight, bias, stride, padding
                )
                now = now.relu()
                layers.append(now / (now.norm(dim=1, keepdim=True) + 1e-10))
            return list(zip(*layers, strict=True))

        def compare(ours: Any, theirs: Any) -> Values:
            layers = zip(ours, theirs, self._weights, strict=True)
            return {"lpips": -sum(float(((a - b) ** 2 * line[0]).sum(0).mean()) for a, b, (_, _, line) in layers)}

        with torch.inference_mode():
            return compared(pairs, features, compare, batch_on(self._device))
