"""Gemini's video models (Omni), as interactions that run in the background. None is linked to the one before."""

import base64
from typing import Literal

from pydantic import Field, PositiveInt

from ...core import CallError, Cue, InvalidError, StopRunError, TransientError, Usage
from .. import google
from ..agents.chat import encoded
from ..errors import JsonBody
from ..hosted import given, merged
from .hosted_video import HostedVideo, Made, VideoRequest, VideoSettings, job_over
from .prompts import in_template

_GIVEN_UP = ("failed", "cancelled")
_WITHOUT_VIDEO = ("completed", "incomplete", "requires_action", "requires_continuation")


class GoogleVideoSettings(VideoSettings, google.GeminiSettings):
    tokens_per_second = {"360p": 2900, "720p": 5800, "1080p": 8700, "4k": 17_400}

    api_key_env: str | None = "GEMINI_API_KEY"
    api_version: str = Field(default="v1beta", pattern=r"^v\w+$")
    resolution: Literal["360p", "720p", "1080p", "4k"] = "720p"
    durations: tuple[PositiveInt, ...] = Field(default=tuple(range(3, 11)), min_length=1)


class GoogleVideoGenerator(HostedVideo[GoogleVideoSettings]):
    Settings = GoogleVideoSettings
    missing = staticmethod(google.lacking)

    def __init__(self, settings: GoogleVideoSettings) -> None:
        self.settings = settings
        self.client = google.gemini_client(settings)

    def worded(self, cue: Cue) -> str:
        """Without this, the model may cut between scenes. The task `image_to_video` makes the image its first frame."""
        return in_template("one-shot", cue)

    def order(self, shot: VideoRequest) -> str | None:
        settings = self.settings
        image = {"type": "image", "mime_type": shot.frame.media_type, "data": encoded(shot.frame)}
        shape = {"aspect_ratio": shot.ratio, "resolution": settings.resolution, "duration": f"{shot.duration}s"}
        if settings.resolution not in ("360p", "720p"):  # A larger video does not fit in the response.
            shape["delivery"] = "uri"
        body = {
            "model": settings.model,
            "input": [image, {"type": "text", "text": shot.prompt}],
            "background": True,
            "store": True,
            "response_format": {"type": "video", **shape},
            "generation_config": given(video_config={"task": "image_to_video"}, seed=shot.seed),
        }
        extra = {
            name: value for name, value in merged(body, settings.extra_body).items() if name in settings.extra_body
        }
        with self.client.sorted_failures():
            job: str | None = self.client.api.interactions.create(**body, extra_body=extra).id
        return job

    def collect(self, job: str, shot: VideoRequest) -> Made | None:
        with self.client.sorted_failures():
            found: JsonBody = self.client.api.interactions.get(job).model_dump(mode="json", exclude_none=True)
            status, video = found["status"], found.get("output_video") or {}
            if status in ("queued", "in_progress"):
                return None
            spent = _usage(found["usage"]) if found.get("usage") else None
            if status != "completed" or not (video.get("data") or video.get("uri")):
                raise _failure(found, spent)
            usage = _with_the_video(spent or Usage(), shot.duration)
            notes = given(said=found.get("output_text") or None)
            if video.get("data"):
                return Made(base64.urlsafe_b64decode(video["data"]), usage, found.get("model"), notes)
        return Made(self._download(video["uri"]), usage, found.get("model"), notes, downloaded=True)

    def _download(self, uri: str) -> bytes:
        """The SDK takes only the file's name from the address, and asks the API for it."""
        try:
            with self.client.sorted_failures():
                data: bytes = self.client.api.files.download(file=uri)
        except CallError as error:  # A file that is not found may be not yet ready.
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
        return job_over(StopRunError("the job passed a budget that is set at Google"), usage)
    if status in _GIVEN_UP or (faults and status in _WITHOUT_VIDEO):
        return job_over(google.failure_of_job(faults[0] if faults else {"message": status}), usage)
    if status in _WITHOUT_VIDEO:
        said = interaction.get("output_text") or "nothing"
        return job_over(InvalidError(f"the job is {status}, with no video. The model said: {said}"), usage)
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


def _with_the_video(usage: Usage, seconds: int) -> Usage:
    """Output that is not broken down counts as video, which is the dearer."""
    tokens = usage.output_video_tokens or usage.output_tokens - usage.reasoning_tokens
    return usage.model_copy(update={"output_video_tokens": tokens, "video_seconds": float(seconds)})
