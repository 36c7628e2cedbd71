"""Measures local geometry with SuperPoint and LightGlue."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from ..pairs import Pair
from . import DecodedClip, Values, compared
from .geometry import ratios
from .networks import batch_on, pretrained, tensor_of

_KEYPOINTS = 1024


class LightGlue:
    """The measure that gives `lightglue-matches` and `lightglue-inliers`."""

    def __init__(self, folder: Path, device: str) -> None:
        self._device, self._model = device, pretrained("LightGlueForKeypointMatching", folder, device)
        self._model.keypoint_detector.keypoint_decoder.max_keypoints = _KEYPOINTS

    def __call__(self, footage: DecodedClip, pairs: Sequence[Pair]) -> list[Values]:
        height, width = (side // 8 * 8 for side in footage.frames.shape[:2])

        def features(frames: list[int]) -> list[Any]:
            pixels = tensor_of([footage.frames[index] for index in frames], (width, height), self._device, (0.0, 1.0))
            grey = torch.einsum("bchw,c->bhw", pixels, pixels.new_tensor((0.299, 0.587, 0.114)))
            found = self._model.keypoint_detector(grey[:, None].expand(-1, 3, -1, -1))
            points = found.keypoints * pixels.new_tensor((width, height))
            return [(points[at, real], found.descriptors[at, real]) for at, real in enumerate(found.mask.bool())]

        def compare(ours: Any, theirs: Any) -> Values:
            counts = len(ours[0]), len(theirs[0])
            matches = torch.empty(0, dtype=torch.long, device=self._device)
            if min(counts):
                points, descriptors, mask = (
                    torch.nn.utils.rnn.pad_sequence(list(both), batch_first=True)[None]
                    for both in (*zip(ours, theirs, strict=True), [ours[0].new_ones(count).int() for count in counts])
                )
                # The model's `forward` would find each frame's keypoints again for every pair.
                matches = self._model._match_image_pair(points, descriptors, height, width, mask)[0][0, 0].long()
            (mine,) = torch.where((matches[: counts[0]] >= 0) & (matches[: counts[0]] < counts[1]))
            return ratios("lightglue", ours[0][mine].cpu().numpy(), theirs[0][matches[mine]].cpu().numpy(), min(counts))

        with torch.inference_mode():
            return compared(pairs, features, compare, batch_on(self._device))
