"""What every hosted video generator does around its service's own requests. Each step is one job."""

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
from ..hosted import HostedSettings, given
from .frames import framed, nearest_ratio

_SHORTEST_SIDE, _LONGEST_SIDE = 360, 1920


class VideoSettings(HostedSettings):
    tokens_per_second: ClassVar[dict[str, int]] = {}
    """By resolution, roughly. It serves forecasts and reservations."""

    timeout: PositiveFloat | None = Field(default=3600.0, description="Seconds to wait for one job.")
    resolution: str = "720p"
    durations: tuple[PositiveInt, ...] = Field(min_length=1, description="The seconds that the model offers.")
    send_seed: bool = Field(default=True, description="Turn it off for a model that refuses a seed.")

    def duration(self, seconds: float) -> int:
        """The nearest on offer; of two, the longer."""
        return min(self.durations, key=lambda offered: (abs(offered - seconds), -offered))

    def likely_calls(self, seconds: float) -> list[Usage]:
        """For a step this long."""
        parts = math.ceil(seconds / max(self.durations))
        duration = self.duration(seconds / parts)
        tokens = duration * self.tokens_per_second.get(self.resolution, 0)
        return [Usage(output_tokens=tokens, output_video_tokens=tokens, video_seconds=duration)] * parts


@dataclass(frozen=True)
class VideoRequest:
    """One step, in the service's terms."""

    prompt: str
    frame: Image
    ratio: str
    duration: int
    seed: int | None


@dataclass(frozen=True)
class Made:
    data: bytes
    usage: Usage
    model: str | None = None
    notes: JsonObject = field(default_factory=dict)
    downloaded: bool = False
    """Whether it came apart from the job's result, so that fetching it again may mend it."""


S = TypeVar("S", bound=VideoSettings)


class HostedVideo(ABC, Generic[S]):
    ratios: ClassVar[tuple[str, ...]] = ("16:9", "9:16")
    settings: S

    @property
    def abilities(self) -> Abilities:
        return Abilities(modality="video", jobs=True, clip_seconds=max(self.settings.durations))

    def open(self, start: Start) -> "HostedJobSession[S]":
        return HostedJobSession(self, start)

    def worded(self, cue: Cue) -> str:
        """Return the prompt that the service is sent for a cue."""
        return cue.prompt

    @abstractmethod
    def order(self, shot: VideoRequest) -> str | None:
        """The job's id, if the response has one."""

    @abstractmethod
    def collect(self, job: str, shot: VideoRequest) -> Made | None: ...


class HostedJobSession(Generic[S]):
    def __init__(self, service: HostedVideo[S], start: Start) -> None:
        self._service, self._seed = service, start.seed
        self._ratio = nearest_ratio(start.frame, service.ratios)
        last = start.earlier[-1][1] if start.earlier else start.frame
        self._frame, self._resized = framed(last, self._ratio, longest=_LONGEST_SIDE, shortest=_SHORTEST_SIDE)

    def order(self, cues: Sequence[Cue]) -> str:
        job = self._service.order(self._shot(cues[0]))
        if not job or not isinstance(job, str):
            raise TransientError("the response names no job")
        return job

    def collect(self, job: str, cues: Sequence[Cue]) -> Generation | None:
        from ...media import video

        shot = self._shot(cues[0])
        try:
            made = self._service.collect(job, shot)
        except NotFoundError as error:
            raise JobFailedError(f"the service does not know it ({error})", billed=True) from None
        if made is None:
            return None
        clip = Clip.of(made.data, "video/mp4")
        try:
            last = len(video.timestamps(clip)) - 1
        except ValueError as problem:
            if made.downloaded:
                raise TransientError(f"the download is {problem}") from None
            raise job_over(InvalidError(f"job {job} gave {problem}"), made.usage) from None
        notes = given(
            job=job,
            prompt=shot.prompt,
            image=shot.frame.sha256,
            resized=self._resized,
            ratio=shot.ratio,
            resolution=self._service.settings.resolution,
            step_seconds=cues[0].seconds,
            duration=shot.duration,
            seed=shot.seed,
        )
        return Generation(clip=clip, ends=(last,), usage=made.usage, model=made.model, notes=notes | made.notes)

    def _shot(self, cue: Cue) -> VideoRequest:
        settings = self._service.settings
        seed = seed_from(self._seed, cue.step) if settings.send_seed else None
        return VideoRequest(self._service.worded(cue), self._frame, self._ratio, settings.duration(cue.seconds), seed)


def job_over(error: CallError, usage: Usage | None = None) -> CallError:
    """For a job that will give no video. If its cause may pass, another is ordered."""
    if isinstance(error, TransientError):
        failed = JobFailedError(f"the job failed: {str(error).removeprefix('HTTP 200').lstrip(': ')}")
        failed.rate_limited, error = error.rate_limited, failed
    error.ends_job, error.usage = True, usage
    return error
