"""A generator on Gemini's video models (Omni). Each step is a background interaction, not linked to the one before."""

import base64
from typing import Literal

from pydantic import Field, PositiveInt

from ...core import CallError, Cue, InvalidError, StopRunError, TransientError, Usage
from .. import google
from ..agents.chat import encoded
from ..errors import JsonBody
from ..hosted import drop_none, merged
from .hosted_video import HostedVideo, VideoRequest, VideoResult, VideoSettings, as_ended_job
from .inputs import in_template

_FAILED_STATUSES = ("failed", "cancelled")
_OTHER_FINAL_STATUSES = ("completed", "incomplete", "requires_action", "requires_continuation")


class GoogleVideoSettings(VideoSettings, google.GeminiSettings):
    """The settings of a video model on the Gemini API."""

    tokens_per_second = {"360p": 2900, "720p": 5800, "1080p": 8700, "4k": 17_400}

    api_key_env: str | None = "GEMINI_API_KEY"
    api_version: str = Field(default="v1beta", pattern=r"^v\w+$")
    resolution: Literal["360p", "720p", "1080p", "4k"] = "720p"
    durations: tuple[PositiveInt, ...] = Field(default=tuple(range(3, 11)), min_length=1)


class GoogleVideoGenerator(HostedVideo[GoogleVideoSettings]):
    """A generator that animates a frame with a Gemini video model."""

    Settings = GoogleVideoSettings
    missing = staticmethod(google.missing_dependencies)

    def __init__(self, settings: GoogleVideoSettings) -> None:
        self.settings = settings
        self.client = google.gemini_client(settings)

    def prompt_for(self, cue: Cue) -> str:
        """Return a prompt that asks for one continuous shot. Otherwise the model may cut between scenes."""
        return in_template("one-shot", cue)

    def order(self, request: VideoRequest) -> str | None:
        settings = self.settings
        image = {"type": "image", "mime_type": request.frame.media_type, "data": encoded(request.frame)}
        shape = {"aspect_ratio": request.ratio, "resolution": settings.resolution, "duration": f"{request.duration}s"}
        if settings.resolution not in ("360p", "720p"):  # A larger video does not fit in the response.
            shape["delivery"] = "uri"
        body = {
            "model": settings.model,
            "input": [image, {"type": "text", "text": request.prompt}],
            "background": True,
            "store": True,
            "response_format": {"type": "video", **shape},
            # The task `image_to_video` makes the image the video's first frame.
            "generation_config": drop_none(video_config={"task": "image_to_video"}, seed=request.seed),
        }
        extra = {
            name: value for name, value in merged(body, settings.extra_body).items() if name in settings.extra_body
        }
        with self.client.translate_errors():
            job: str | None = self.client.api.interactions.create(**body, extra_body=extra).id
        return job

    def collect(self, job: str, request: VideoRequest) -> VideoResult | None:
        with self.client.translate_errors():
            found: JsonBody = self.client.api.interactions.get(job).model_dump(mode="json", exclude_none=True)
            status, video = found["status"], found.get("output_video") or {}
            if status in ("queued", "in_progress"):
                return None
            spent = _usage(found["usage"]) if found.get("usage") else None
            if status != "completed" or not (video.get("data") or video.get("uri")):
                raise _failure(found, spent)
            usage = _with_video_tokens(spent or Usage(), request.duration)
            notes = drop_none(said=found.get("output_text") or None)
            if video.get("data"):
                return VideoResult(base64.urlsafe_b64decode(video["data"]), usage, found.get("model"), notes)
        return VideoResult(self._download(video["uri"]), usage, found.get("model"), notes, downloaded=True)

    def _download(self, uri: str) -> bytes:
        """Download a video. The SDK takes only the file's name from the address, and asks the API for it."""
        try:
            with self.client.translate_errors():
                data: bytes = self.client.api.files.download(file=uri)
        except CallError as error:  # A file that is not found may just not be ready yet.
            raise TransientError(f"the download failed: {error}") from None
        return data


def _failure(interaction: JsonBody, usage: Usage | None) -> CallError:
    status = interaction["status"]
    faults = [
        *([interaction["error"]] if interaction.get("error") else ()),
        *interaction.get("errors", ()),
        *(step["error"] for step in interaction.get("steps", ()) if "error" in step),
    ]
    if status == "budget_exceeded":
        return as_ended_job(StopRunError("the job passed a budget that is set at Google"), usage)
    if status in _FAILED_STATUSES or (faults and status in _OTHER_FINAL_STATUSES):
        return as_ended_job(google.failure_of_job(faults[0] if faults else {"message": status}), usage)
    if status in _OTHER_FINAL_STATUSES:
        said = interaction.get("output_text") or "nothing"
        return as_ended_job(InvalidError(f"the job is {status}, with no video. The model said: {said}"), usage)
    return TransientError(f"the job's status is {status}")


def _usage(counts: JsonBody) -> Usage:
    thoughts = counts.get("total_thought_tokens", 0)
    by_modality = {each.get("modality"): each.get("tokens") for each in counts.get("output_tokens_by_modality", ())}
    return Usage(
        input_tokens=counts.get("total_input_tokens", 0),
        output_tokens=counts.get("total_output_tokens", 0) + thoughts,
        reasoning_tokens=thoughts,
        output_video_tokens=by_modality.get("video") or 0,
    )


def _with_video_tokens(usage: Usage, seconds: int) -> Usage:
    """Add the video's length, and count output that is not broken down as video tokens, which cost more."""
    tokens = usage.output_video_tokens or usage.output_tokens - usage.reasoning_tokens
    return usage.model_copy(update={"output_video_tokens": tokens, "video_seconds": float(seconds)})
