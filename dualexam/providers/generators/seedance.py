"""A generator on Seedance, through ModelArk's tasks. Its SDK is not used: it is large, and two requests suffice."""

from typing import Literal
from urllib.parse import quote

from pydantic import Field, PositiveInt

from ...core import TransientError, Usage
from ..agents.chat import encoded
from ..errors import JsonBody, failure, failure_in, parse_body, translate_http_errors
from ..hosted import EVENT_HOOKS, drop_none, merged
from ..pricing import count_at
from .hosted_video import HostedVideo, VideoRequest, VideoResult, VideoSettings, as_ended_job

_ADDRESS = "https://ark.ap-southeast.bytepluses.com/api/v3"
_TASKS = "/contents/generations/tasks"
_REQUEST_TIMEOUT_S = 300.0


class SeedanceSettings(VideoSettings):
    """The settings of a Seedance video model on ModelArk."""

    url_variable = "ARK_BASE_URL"
    price_form = "`price: {output: N}` in dollars per million tokens, or `price: {second: N}`"
    tokens_per_second = {"480p": 9700, "720p": 21_600, "1080p": 48_600, "4k": 194_400}

    api_key_env: str | None = "ARK_API_KEY"
    resolution: Literal["480p", "720p", "1080p", "4k"] = "720p"
    durations: tuple[PositiveInt, ...] = Field(default=tuple(range(4, 31)), min_length=1)
    adaptive_ratio: bool = Field(
        default=True, description="Whether the model chooses the aspect ratio. Some models must be told it."
    )


class SeedanceGenerator(HostedVideo[SeedanceSettings]):
    """A generator that animates a frame with Seedance."""

    Settings = SeedanceSettings
    ratios = ("21:9", "16:9", "4:3", "1:1", "3:4", "9:16")

    def __init__(self, settings: SeedanceSettings) -> None:
        import httpx2

        self.settings = settings
        self._key, self._tasks = settings.key(), (settings.base_url or _ADDRESS).rstrip("/") + _TASKS
        # The key is sent with each API request. It is not set on the client, because the client also downloads videos.
        self._http = httpx2.Client(
            timeout=httpx2.Timeout(_REQUEST_TIMEOUT_S, connect=10.0),
            limits=httpx2.Limits(max_connections=None),
            event_hooks=EVENT_HOOKS,
        )

    def order(self, request: VideoRequest) -> str | None:
        settings = self.settings
        url = f"data:{request.frame.media_type};base64,{encoded(request.frame)}"
        image = {"type": "image_url", "image_url": {"url": url}, "role": "first_frame"}
        body = drop_none(
            model=settings.model,
            content=[{"type": "text", "text": request.prompt}, image],
            duration=request.duration,
            ratio="adaptive" if settings.adaptive_ratio else request.ratio,
            resolution=settings.resolution,
            seed=request.seed,
            watermark=False,
            generate_audio=False,
        )
        with translate_http_errors():
            task = parse_body(self._send("POST", self._tasks, merged(body, settings.extra_body)))
            job: str | None = task.get("id")
        return job

    def collect(self, job: str, request: VideoRequest) -> VideoResult | None:
        with translate_http_errors():
            task = parse_body(self._send("GET", f"{self._tasks}/{quote(job, safe='')}"), unless="status")
            status = task["status"]
            if status in ("queued", "running"):
                return None
            if status in ("failed", "cancelled", "expired"):
                fault = task.get("error") or {"message": status}
                raise as_ended_job(failure(400 if str(fault.get("code")).startswith("Invalid") else 200, fault))
            if status != "succeeded":
                raise TransientError(f"the job's status is {status}")
            tokens = count_at(task, "usage.completion_tokens")
            usage = Usage(output_tokens=tokens, output_video_tokens=tokens, video_seconds=request.duration)
            notes = drop_none(rewritten_prompt=task.get("revised_prompt") or None, served_seed=task.get("seed"))
            return VideoResult(
                self._download(task["content"]["video_url"]), usage, task.get("model"), notes, downloaded=True
            )

    def _send(self, method: str, url: str, body: JsonBody | None = None) -> bytes:
        response = self._http.request(method, url, json=body, headers={"Authorization": f"Bearer {self._key}"})
        if response.status_code != 200:
            raise failure_in(response)
        return response.content

    def _download(self, url: str) -> bytes:
        """Download a video. Its address is signed, so no error message may include it."""
        response = self._http.get(url, follow_redirects=True)
        if response.status_code != 200:
            raise TransientError(f"the download failed with HTTP {response.status_code}")
        return response.content
