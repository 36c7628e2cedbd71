"""A generator on Veo, through Vertex AI. The Gemini API does not offer it."""

import os
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from ...core import InputError, InvalidError, Usage
from ...core.models import Price
from .. import google
from ..errors import blocked
from ..google import NO_CREDENTIALS, credentials, credentials_file
from ..hosted import drop_none
from .hosted_video import HostedVideo, VideoRequest, VideoResult, VideoSettings, as_ended_job

_NO_PROJECT = "no Google Cloud project: set `project`, or the environment variable GOOGLE_CLOUD_PROJECT"


class VeoSettings(VideoSettings, google.GoogleApiSettings):
    """The settings of a Veo video model on Vertex AI."""

    url_variable = "GOOGLE_VERTEX_BASE_URL"
    price_form = "`price: {second: N}` in dollars per second of video"

    api_key_env: str | None = Field(default=None, description="A variable that holds an access token.")
    project: str | None = Field(
        default=None,
        pattern=r"^[\w.:-]+$",
        description="The Google Cloud project. The default is GOOGLE_CLOUD_PROJECT.",
    )
    location: str = Field(default="us-central1", pattern=r"^[a-z0-9-]+$")
    """The Google Cloud region."""
    resolution: Literal["720p", "1080p", "4k"] = "720p"
    durations: tuple[PositiveInt, ...] = Field(default=(4, 6, 8), min_length=1)
    enhance_prompt: bool | None = Field(default=None, description="Whether the service may rewrite the prompt.")
    """Veo 3 always does, and does not return what it wrote."""

    @field_validator("price")
    @classmethod
    def _not_by_the_token(cls, price: Price | None) -> Price | None:
        if price and (price.input or price.output):
            raise ValueError(f"Veo counts no tokens. Give {cls.price_form}")
        return price

    @model_validator(mode="after")
    def _veo_3_always_rewrites(self) -> Self:
        if self.enhance_prompt is False and self.model.startswith("veo-3"):
            raise ValueError("Veo 3 always rewrites prompts, and refuses `enhance_prompt: false`. Leave it out")
        return self

    def resolved(self, beside: Path) -> Self:
        project = self.project or os.environ.get("GOOGLE_CLOUD_PROJECT") or None
        return super().resolved(beside).model_copy(update={"project": project})


class VeoGenerator(HostedVideo[VeoSettings]):
    """A generator that animates a frame with Veo."""

    Settings = VeoSettings

    def __init__(self, settings: VeoSettings) -> None:
        google.require_sdk()
        if settings.project is None:
            raise InputError(_NO_PROJECT, code="missing_key")
        self.settings = settings
        access = {"project": settings.project, "location": settings.location, "enterprise": True}
        self.client = google.GoogleClient(settings, credentials=credentials(settings), **access)

    @staticmethod
    def missing() -> list[str]:
        """Return what this machine lacks in order to run Veo with the default settings."""
        file = credentials_file()
        return google.missing_dependencies() or ([] if file and file.is_file() else [NO_CREDENTIALS])

    def order(self, request: VideoRequest) -> str | None:
        settings = self.settings
        source = {
            "prompt": request.prompt,
            "image": {"image_bytes": request.frame.read(), "mime_type": request.frame.media_type},
        }
        config = drop_none(
            number_of_videos=1,
            duration_seconds=request.duration,
            aspect_ratio=request.ratio,
            resolution=settings.resolution,
            seed=request.seed,
            generate_audio=False,
            enhance_prompt=settings.enhance_prompt,
            http_options={"extra_body": settings.extra_body},
        )
        with self.client.translate_errors():
            job: str | None = self.client.api.models.generate_videos(
                model=settings.model, source=source, config=config
            ).name
        return job

    def collect(self, job: str, request: VideoRequest) -> VideoResult | None:
        from google.genai.types import GenerateVideosOperation

        with self.client.translate_errors():
            operation = self.client.api.operations.get(GenerateVideosOperation.model_validate({"name": job}))
            if not operation.done:
                return None
            if operation.error:
                raise as_ended_job(google.failure_of_job(operation.error))
            result = operation.response
            for each in (result and result.generated_videos) or ():
                if each.video and each.video.video_bytes:
                    # Veo does not return the prompt as it rewrote it.
                    notes = drop_none(may_rewrite_prompt=self.settings.enhance_prompt is not False)
                    return VideoResult(each.video.video_bytes, Usage(video_seconds=request.duration), notes=notes)
            if result and result.rai_media_filtered_count:
                raise as_ended_job(blocked(None, "; ".join(result.rai_media_filtered_reasons or ())))
            empty = InvalidError(f"job {job} is done with no video in its result, and may have been billed")
            empty.maybe_billed = True
            raise as_ended_job(empty)
