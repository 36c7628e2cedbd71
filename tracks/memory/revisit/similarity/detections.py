"""Measures object identity as published: GroundingDINO and SAM2 find things, and DINOv2 and CLIP recognise them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from dualexam.media.images import Pixels

from ..pairs import Pair
from . import DecodedClip, Values, compared
from .networks import Dino, Tensor, batch_on, pretrained, tensor_of

_BOX_THRESHOLD, _TEXT_THRESHOLD = 0.25, 0.2
"""The detector's thresholds for a box, and for the word that names it."""
_ANCHORS, _CANDIDATES = 10, 30
_SHORT_SIDE, _LONG_SIDE, _CROP = 800, 1333, 224
_CLIP_SCALE = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)
"""The mean and the standard deviation by which CLIP's input is normalised."""


class Corners(NamedTuple):
    """The box of one detected thing."""

    word: int
    """The index in the vocabulary of the word that names it."""
    confidence: float
    corners: tuple[int, int, int, int]


class Detection(NamedTuple):
    """A detected thing, with its DINOv2 vector as `look` and its CLIP vector as `meaning`."""

    box: Corners
    look: Tensor
    meaning: Tensor


class Detector:
    """Finds the things that `prompts/things.txt` lists, with GroundingDINO."""

    def __init__(self, folder: Path, device: str) -> None:
        from transformers import AutoTokenizer

        self._device, self._model = device, pretrained("GroundingDinoForObjectDetection", folder, device)
        words = (Path(__file__).parents[1] / "prompts" / "things.txt").read_text(encoding="utf-8").split()
        tokenizer = AutoTokenizer.from_pretrained(folder)
        self._text = tokenizer(" . ".join(words) + " .", return_tensors="pt").to(device)
        tokens = self._text["input_ids"][0]
        is_stop = tokens == tokenizer.convert_tokens_to_ids(".")
        self._is_word = ~is_stop & ~torch.isin(tokens, tokens.new_tensor(tokenizer.all_special_ids))
        self._words = is_stop.cumsum(0)

    def boxes(self, frames: Sequence[Pixels]) -> list[list[Corners]]:
        """Return the boxes that are found in each frame, the most confident first."""
        height, width = frames[0].shape[:2]
        scale = min(_SHORT_SIDE / min(height, width), _LONG_SIDE / max(height, width))
        pixels = tensor_of(frames, (round(width * scale), round(height * scale)), self._device)
        found = self._model(pixels, **{key: value.expand(len(frames), -1) for key, value in self._text.items()})
        chances = found.logits.sigmoid()[..., : len(self._words)]
        confidences, (named, tokens) = chances.amax(2), (chances * self._is_word).max(2)
        middles, halves = found.pred_boxes[..., :2], found.pred_boxes[..., 2:] / 2
        corners = torch.cat([middles - halves, middles + halves], 2).clamp(0, 1) * pixels.new_tensor(
            (width, height) * 2
        )
        corners = corners.round().int()
        is_kept = (
            (confidences > _BOX_THRESHOLD)
            & (named > _TEXT_THRESHOLD)
            & ((corners[..., 2:] - corners[..., :2]).amin(2) > 1)
        )
        return [
            [
                Corners(
                    int(self._words[tokens[at, query]]),
                    float(confidences[at, query]),
                    tuple(corners[at, query].tolist()),
                )
                for query in (confidences[at] * is_kept[at]).argsort(descending=True)[:_CANDIDATES]
                if is_kept[at, query]
            ]
            for at in range(len(frames))
        ]


class Detections:
    """The measure that gives `object-appearance` and `object-semantics`."""

    def __init__(self, detector: Detector, sam: Any, dino: Dino, clip: Any, device: str) -> None:
        self._detector, self._sam, self._dino, self._clip, self._device = detector, sam, dino, clip, device

    def __call__(self, footage: DecodedClip, pairs: Sequence[Pair]) -> list[Values]:
        def features(indices: list[int]) -> list[list[Detection]]:
            frames = [footage.frames[index] for index in indices]
            return list(map(self._described, frames, self._detector.boxes(frames)))

        with torch.inference_mode():
            return compared(pairs, features, found_again, batch_on(self._device) // 4)

    def _described(self, frame: Pixels, boxes: Sequence[Corners]) -> list[Detection]:
        if not boxes:
            return []
        (height, width), side = frame.shape[:2], self._sam.config.prompt_encoder_config.image_size
        prompts = torch.tensor([[box.corners for box in boxes]]) * side / torch.tensor((width, height) * 2)
        pixels = tensor_of([frame], (side, side), self._device)
        masks = self._sam(pixels, input_boxes=prompts.to(self._device), multimask_output=False).pred_masks[0]
        masks = (functional.interpolate(masks, (height, width), mode="bilinear")[:, 0] > 0).cpu().numpy()
        cuts = [np.s_[top:bottom, left:right] for left, top, right, bottom in (box.corners for box in boxes)]
        masked = [frame[cut] * mask[cut][..., None] for cut, mask in zip(cuts, masks, strict=True)]
        side = self._clip.config.vision_config.image_size
        crops = tensor_of([frame[cut] for cut in cuts], (side, side), self._device, _CLIP_SCALE)
        meanings = functional.normalize(self._clip.get_image_features(pixel_values=crops).pooler_output).cpu()
        return list(map(Detection, boxes, self._dino.vectors(masked, (_CROP, _CROP)), meanings))


def found_again(ours: Sequence[Detection], theirs: Sequence[Detection]) -> Values:
    """Match the first frame's most confident detections with those of the second frame, and return both metrics.

    Each takes the most similar of the remaining detections of the same word, or scores 0 if there is none.
    """
    anchors, left, looks, meanings = ours[:_ANCHORS], dict(enumerate(theirs)), 0.0, 0.0
    for anchor in anchors:
        alike = {at: float(anchor.look @ each.look) for at, each in left.items() if each.box.word == anchor.box.word}
        if alike:
            match = left.pop(best := max(alike, key=alike.__getitem__))
            looks += (alike[best] + 1) / 2
            meanings += match.box.confidence / 2 + (float(anchor.meaning @ match.meaning) + 1) / 4
    return {"object-appearance": looks / max(len(anchors), 1), "object-semantics": meanings / max(len(anchors), 1)}
