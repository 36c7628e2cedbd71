"""The base of the hosted video generators. Each step is one job, and a subclass makes the service's own requests."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

from pydantic import Field, PositiveFloat, PositiveInt

from ...core import (
    Abilities,
    CallError,
    Clip,
    Cue,
    Generation,
    Image,
    InvalidError,
    JobFailedError,
    Start,
    TransientError,
    Usage,
)
from ...core.base import JsonObject, seed_from
from ..errors import NotFoundError
from ..hosted import HostedSettings, drop_none
from .inputs import nearest_ratio, pad_to_ratio

_MIN_SIDE = 360
_MAX_SIDE = 1920


class VideoSettings(HostedSettings):
    """The settings that all hosted video models share."""

    tokens_per_second: ClassVar[dict[str, int]] = {}
    """The approximate tokens in a second of video, by resolution. Estimates and reservations use it."""

    timeout: PositiveFloat | None = Field(default=3600.0, description="The seconds to wait for one job.")
    resolution: str = "720p"
    """The resolution to order."""
    durations: tuple[PositiveInt, ...] = Field(
        min_length=1, description="The lengths in seconds that the model offers."
    )
    send_seed: bool = Field(default=True, description="Whether to send a seed. Some models refuse one.")

    def duration(self, seconds: float) -> int:
        """Return the offered duration that is nearest to `seconds`. A tie goes to the longer one."""
        return min(self.durations, key=lambda offered: (abs(offered - seconds), -offered))

    def likely_calls(self, seconds: float) -> list[Usage]:
        """Return roughly what each call uses for a step of this length."""
        parts = math.ceil(seconds / max(self.durations))
        duration = self.duration(seconds / parts)
        tokens = duration * self.tokens_per_second.get(self.resolution, 0)
        return [Usage(output_tokens=tokens, output_video_tokens=tokens, video_seconds=duration)] * parts


@dataclass(frozen=True)
class VideoRequest:
    """The request for one step, in the service's terms."""

    prompt: str
    frame: Image
    ratio: str
    duration: int
    seed: int | None


@dataclass(frozen=True)
class VideoResult:
    """The video that a finished job produced, with what it used."""

    data: bytes
    usage: Usage
    model: str | None = None
    notes: JsonObject = field(default_factory=dict)
    downloaded: bool = False
    """Whether the video was downloaded separately from the job's result. If so, fetching it again may repair it."""


S = TypeVar("S", bound=VideoSettings)


class HostedVideo(ABC, Generic[S]):
    """A hosted video service as a generator. A subclass implements `order` and `collect`."""

    ratios: ClassVar[tuple[str, ...]] = ("16:9", "9:16")
    settings: S

    @property
    def abilities(self) -> Abilities:
        """The abilities of a video model that works in jobs, with its longest duration as its longest clip."""
        return Abilities(modality="video", jobs=True, clip_seconds=max(self.settings.durations))

    def open(self, start: Start) -> "HostedJobSession[S]":
        """Return a session that continues from the latest frame."""
        return HostedJobSession(self, start)

    def prompt_for(self, cue: Cue) -> str:
        """Return the prompt that the service is sent for a cue."""
        return cue.prompt

    @abstractmethod
    def order(self, request: VideoRequest) -> str | None:
        """Submit a job, and return its id if the response has one."""

    @abstractmethod
    def collect(self, job: str, request: VideoRequest) -> VideoResult | None:
        """Return a job's video, or None if it is not ready. Raises a `CallError` if the job or the request failed."""


class HostedJobSession(Generic[S]):
    """A session that submits and collects the job for one step."""

    def __init__(self, service: HostedVideo[S], start: Start) -> None:
        self._service, self._seed = service, start.seed
        self._ratio = nearest_ratio(start.frame, service.ratios)
        last = start.earlier[-1][1] if start.earlier else start.frame
        self._frame, self._resized = pad_to_ratio(last, self._ratio, longest=_MAX_SIDE, shortest=_MIN_SIDE)

    def order(self, cues: Sequence[Cue]) -> str:
        """Submit the job, and return its id. Raises `TransientError` if the response names none."""
        job = self._service.order(self._request_for(cues[0]))
        if not job or not isinstance(job, str):
            raise TransientError("the response names no job")
        return job

    def collect(self, job: str, cues: Sequence[Cue]) -> Generation | None:
        """Return the job's clip, or None if it is not ready. Raises a `CallError` if the job is lost or unusable."""
        from ...media import video

        request = self._request_for(cues[0])
        try:
            result = self._service.collect(job, request)
        except NotFoundError as error:
            raise JobFailedError(f"the service does not know it ({error})", billed=True) from None
        if result is None:
            return None
        clip = Clip.of(result.data, "video/mp4")
        try:
            last = len(video.timestamps(clip)) - 1
        except ValueError as problem:
            if result.downloaded:
                raise TransientError(f"the download is {problem}") from None
            raise as_ended_job(InvalidError(f"job {job} gave {problem}"), result.usage) from None
        notes = drop_none(
            job=job,
            prompt=request.prompt,
            image=request.frame.sha256,
            resized=self._resized,
            ratio=request.ratio,
            resolution=self._service.settings.resolution,
            step_seconds=cues[0].seconds,
            duration=request.duration,
            seed=request.seed,
        )
        return Generation(clip=clip, ends=(last,), usage=result.usage, model=result.model, notes=notes | result.notes)

    def _request_for(self, cue: Cue) -> VideoRequest:
        settings = self._service.settings
        seed = seed_from(self._seed, cue.step) if settings.send_seed else None
        return VideoRequest(
            self._service.prompt_for(cue), self._frame, self._ratio, settings.duration(cue.seconds), seed
        )


def as_ended_job(error: CallError, usage: Usage | None = None) -> CallError:
    """Return the error for a job that will give no video. If its cause is transient, another job is submitted."""
    if isinstance(error, TransientError):
        failed = JobFailedError(f"the job failed: {str(error).removeprefix('HTTP 200').lstrip(': ')}")
        failed.rate_limited, error = error.rate_limited, failed
    error.ends_job, error.usage = True, usage
    return error
