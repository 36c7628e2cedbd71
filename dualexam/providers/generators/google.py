"""A generator on Gemini's image models. No conversation is kept between edits: the model gets frames and a prompt."""

import base64
from collections.abc import Sequence
from typing import Literal

from pydantic import Field, field_validator

from ...core import Abilities, Cue, Generation, Image, Start, Usage
from ...media import images
from .. import google
from ..agents.chat import encoded
from ..hosted import drop_none, merged
from .inputs import FrameHistorySession, History, frames_and_prompt, nearest_ratio, pad_to_ratio

_MAX_IMAGES = 14
_MAX_SIDE = 2048
_RATIOS = ("1:1", "2:3", "3:2", "3:4", "4:3", "4:5", "5:4", "9:16", "16:9", "21:9")
"""The aspect ratios that every model accepts."""


class GoogleImageSettings(google.GeminiSettings):
    """The settings of an image model on the Gemini API."""

    size: Literal["512", "1K", "2K", "4K", "8K"] | None = Field(
        default=None, description="The size of the image. By default, it is the model's own."
    )
    history: History = Field(
        default="last", description="The earlier frames that each edit gets. `all` is the first and the last 13."
    )
    send_seed: bool = Field(default=True, description="Whether to send a seed. Some models refuse one.")

    @field_validator("size", mode="before")
    @classmethod
    def _as_text(cls, size: object) -> object:
        return "512" if size == 512 else size

    @field_validator("model")
    @classmethod
    def _not_a_video_model(cls, model: str) -> str:
        for mark, provider in (("gemini-omni", "google-video"), ("veo-", "veo")):
            if model.startswith(mark):
                raise ValueError(f"{model} makes video, so its provider is `{provider}`")
        return model

    def likely_calls(self, seconds: float) -> list[Usage]:
        """Return roughly what one edit uses."""
        drawn = 2000 if self.size in ("4K", "8K") else 1120
        shown = {"last": 1, "first_and_last": 2, "all": _MAX_IMAGES // 2}[self.history]
        return [Usage(input_tokens=200 + 1120 * shown, output_tokens=drawn + 300, output_image_tokens=drawn)]


class GoogleGenerator:
    """A generator that edits frames with a Gemini image model."""

    Settings = GoogleImageSettings
    abilities = Abilities(modality="image")
    missing = staticmethod(google.missing_dependencies)

    def __init__(self, settings: GoogleImageSettings) -> None:
        self.settings = settings
        self.client = google.gemini_client(settings)

    def open(self, start: Start) -> FrameHistorySession:
        """Return a session that makes one edit for each step."""
        return FrameHistorySession(start, self._draw)

    def _draw(self, frames: Sequence[Image], cue: Cue, seed: int) -> Generation:
        settings, ratio = self.settings, nearest_ratio(frames[0], _RATIOS)
        earlier, text = frames_and_prompt(frames, cue, settings.history, _MAX_IMAGES)
        shown, changes = zip(*(pad_to_ratio(frame, ratio, longest=_MAX_SIDE) for frame in earlier), strict=True)
        parts = [{"inlineData": {"mimeType": each.media_type, "data": encoded(each)}} for each in shown]
        sent_seed = seed if settings.send_seed else None
        config = drop_none(
            responseModalities=["IMAGE"],
            imageConfig=drop_none(aspectRatio=ratio, imageSize=settings.size),
            seed=sent_seed,
        )
        body = {"contents": [{"role": "user", "parts": [*parts, {"text": text}]}], "generationConfig": config}
        with self.client.translate_errors():
            response = self.client.post(settings.model, merged(body, settings.extra_body))
            usage = google.usage_of(response)
            reason, answer = google.candidate_of(response, usage)
            final = [part for part in answer if not part.get("thought")]  # A model may draw sketches while it thinks.
            pictures = [part["inlineData"]["data"] for part in final if "inlineData" in part]
            if not pictures:
                raise google.no_answer(reason, usage)
            usage = usage and _with_image_tokens(usage)
            try:
                drawn = images.from_bytes(base64.urlsafe_b64decode(pictures[-1]))
            except ValueError as problem:
                raise google.no_answer(f"{reason}, with {problem}", usage) from None
            notes = drop_none(
                prompt=text,
                ratio=ratio,
                seed=sent_seed,
                images=[each.sha256 for each in shown],
                resized=list(changes) if any(changes) else None,
                said="".join(part.get("text", "") for part in final) or None,
            )
            return Generation(clip=drawn, usage=usage, model=response.get("modelVersion"), notes=notes)


def _with_image_tokens(usage: Usage) -> Usage:
    """Count output that is not broken down as image tokens, which cost many times what text does."""
    drawn = usage.output_image_tokens or usage.output_tokens - usage.reasoning_tokens
    return usage.model_copy(update={"output_image_tokens": drawn})
