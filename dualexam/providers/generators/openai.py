"""A generator on OpenAI's image edits. No hidden state is kept between edits: the model gets frames and a prompt."""

import base64
import math
from collections.abc import Sequence
from functools import cache
from typing import Literal

from pydantic import Field, field_validator

from ...core import Abilities, Cue, Generation, Image, Start, Usage
from ...media import images
from ..errors import JsonBody, parse_body, translate_errors
from ..hosted import Client, HostedSettings
from ..pricing import count_at, openai_usage
from .inputs import FrameHistorySession, History, frames_and_prompt

_MAX_IMAGES = 16
_MIN_PIXELS = 655_360
_MAX_PIXELS = 8_294_400
_MAX_SIDE = 3840


class OpenAIImageSettings(HostedSettings):
    """The settings of an image model on OpenAI's API."""

    url_variable = "OPENAI_BASE_URL"

    api_key_env: str | None = "OPENAI_API_KEY"
    quality: Literal["low", "medium", "high", "xhigh", "max"] = "medium"
    """The quality to order."""
    size: str | None = Field(
        default=None, description="A size such as 1280x720. By default, it is nearest to the first frame's."
    )
    history: History = Field(
        default="last", description="The earlier frames that each edit gets. `all` is the first and the last 15."
    )

    @field_validator("size")
    @classmethod
    def _a_size_on_offer(cls, size: str | None) -> str | None:
        width, _, height = (size or "").partition("x")
        if size not in (None, "auto") and not (
            width.isdigit() and height.isdigit() and _is_offered(int(width), int(height))
        ):
            raise ValueError(
                f"expected WIDTHxHEIGHT in multiples of 16 up to {_MAX_SIDE}, within 3:1, "
                f"and of {_MIN_PIXELS:,} to {_MAX_PIXELS:,} pixels"
            )
        return size

    def likely_calls(self, seconds: float) -> list[Usage]:
        """Return roughly what one edit uses."""
        shown = 1200 * {"last": 1, "first_and_last": 2, "all": _MAX_IMAGES // 2}[self.history]
        drawn = {"low": 400, "medium": 1500}.get(self.quality, 6000)
        return [Usage(input_tokens=100 + shown, image_tokens=shown, output_tokens=drawn)]


class OpenAIGenerator:
    """A generator that edits frames with an OpenAI image model."""

    Settings = OpenAIImageSettings
    abilities = Abilities(modality="image")

    def __init__(self, settings: OpenAIImageSettings) -> None:
        self.settings = settings
        self.client = Client("openai", settings)

    def open(self, start: Start) -> FrameHistorySession:
        """Return a session that makes one edit for each step."""
        return FrameHistorySession(start, self._draw)

    def _draw(self, frames: Sequence[Image], cue: Cue, seed: int) -> Generation:
        settings = self.settings
        earlier, text = frames_and_prompt(frames, cue, settings.history, _MAX_IMAGES)
        shown = [images.sendable(frame) for frame in earlier]
        size = settings.size or nearest_size(frames[0].width, frames[0].height)
        files = [(f"{n}.{each.media_type.split('/')[1]}", each.read(), each.media_type) for n, each in enumerate(shown)]
        with translate_errors(self.client.sdk):
            raw = self.client.api.images.with_raw_response.edit(
                model=settings.model,
                image=files if len(files) > 1 else files[0],
                prompt=text,
                size=size,
                quality=settings.quality,
                store=False,
                extra_body=settings.extra_body,
            )
            response = parse_body(raw.content)
            return Generation(
                clip=images.from_bytes(base64.b64decode(response["data"][0]["b64_json"])),
                usage=_usage(response["usage"]) if response.get("usage") else None,
                model=response.get("model"),
                notes={"prompt": text, "size": size, "images": [each.sha256 for each in shown]},
            )


@cache
def nearest_size(width: int, height: int) -> str:
    """Return the offered size that is nearest in shape and area, as `WIDTHxHEIGHT`."""
    ratio = min(max(width / height, 1 / 3), 3)
    area = min(max(width * height, _MIN_PIXELS), _MAX_PIXELS)
    wanted = math.sqrt(area * ratio), math.sqrt(area / ratio)
    sides = range(16, _MAX_SIDE + 1, 16)
    best = min(((w, h) for w in sides for h in sides if _is_offered(w, h)), key=lambda size: math.dist(size, wanted))
    return f"{best[0]}x{best[1]}"


def _is_offered(width: int, height: int) -> bool:
    short, long = sorted((width, height))
    in_steps = width % 16 == 0 and height % 16 == 0
    return in_steps and long <= min(_MAX_SIDE, 3 * short) and _MIN_PIXELS <= width * height <= _MAX_PIXELS


def _usage(usage: JsonBody) -> Usage | None:
    counted = openai_usage(usage)
    return counted and counted.model_copy(update={"image_tokens": count_at(usage, "input_tokens_details.image_tokens")})
