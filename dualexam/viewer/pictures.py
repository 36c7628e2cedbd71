"""Serves frames, thumbnails and clips. Whatever has to be rendered or converted is made once, and then cached."""

import io
import threading
import uuid
from collections.abc import Callable
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from ..audit.bundle import Bundle
from ..core import Case, Image, Record
from ..core.errors import describe_crash
from ..core.record import shot_of
from ..core.runs import Archive, EpisodeKey, RunInfo, StoredEpisode
from ..media import images
from ..media.images import OTHER, file_type
from ..report.as_graded import AsGraded
from ..report.outlines import generated_frame
from ..runtime.replay import stored_true_frames, true_clip, true_frames, why_it_cannot_replay
from .catalogue import Catalogue

_THUMBNAIL_WIDTH = 320
_MAX_CACHED_EPISODES = 8
_CACHE_HEADERS = {"Cache-Control": "private, max-age=86400"}


class Pictures:
    """Answers the requests for the media of an archive, with a temporary folder as its cache."""

    def __init__(self, catalogue: Catalogue, folder: Path) -> None:
        self._catalogue, self._folder = catalogue, folder
        self._render_lock = threading.Lock()  # Simulators are not thread-safe.
        self._true_frames: dict[tuple[str, int], list[Image | None]] = {}

    @property
    def _archive(self) -> Archive:
        return self._catalogue.archive

    def why_no_truth(self, key: EpisodeKey, record: Record) -> str | None:
        """Return the reason why an episode's true frames cannot be shown, or None if they can."""
        if stored_true_frames(record):
            return None
        if isinstance(archive := self._archive, Bundle):
            if archive.trace(key).truth:
                return None
            if record.frames:
                return "the bundle does not hold it"
            return "a bundle holds only what a model was shown. The viewer can draw the rest from the original store"
        return why_it_cannot_replay(record.case)

    def why_no_true_clips(self, case: Case) -> str | None:
        """Return the reason why a case's true clips cannot be drawn, or None if they can."""
        return "a bundle holds none" if isinstance(self._archive, Bundle) else why_it_cannot_replay(case)

    def blob(self, sha256: str, *, small: bool) -> Response:
        """Send a stored file by its hash. With `small`, an image is sent as a thumbnail."""
        return self._send(f"{sha256}-{small}", lambda: self._archive.blobs.get(sha256), small=small)

    def true_frame(self, key: EpisodeKey, case: Case, step: int, *, small: bool) -> Response:
        """Send the true frame of a step, or an empty response if that step has none."""
        record = self._archive.record(key, case)
        if obstacle := self.why_no_truth(key, record):
            raise HTTPException(404, f"There is no true frame: {obstacle}.")
        with self._render_lock:
            name = key.id, len(record.steps)
            frames = self._true_frames[name] = self._true_frames.pop(name, []) or self._render(key, record)
            self._true_frames = dict(list(self._true_frames.items())[-_MAX_CACHED_EPISODES:])
        if step >= len(frames) or (frame := frames[step]) is None:
            return Response(status_code=204)
        return self._send(f"{frame.sha256}-{small}", frame.read, small=small)

    def true_clip(self, key: EpisodeKey, case: Case, step: int) -> Response:
        """Send the true clip of a step, which is rendered by replaying the case."""
        if obstacle := self.why_no_true_clips(case):
            raise HTTPException(404, f"There is no true clip: {obstacle}.")
        record = self._archive.record(key, case)
        with self._render_lock:
            return self._send(f"{key.id}-{step}-true", lambda: true_clip(record, step).read())

    def clip(self, key: EpisodeKey, case: Case, step: int) -> Response:
        """Send the generated clip of a step, in a form that browsers play."""
        from ..media.video import playable

        if (shot := shot_of(self._archive.record(key, case), step)) is None:
            raise HTTPException(404, f"Step {step} has no clip.")
        return self._send(f"{key.id}-{step}", lambda: playable(shot).read())

    def clip_frame(self, key: EpisodeKey, case: Case, step: int, index: int) -> Response:
        """Send one frame of the generated clip that holds a step."""
        frame = generated_frame(self._archive.record(key, case), step, index)
        return self._send(f"{frame.sha256}-False", frame.read)

    def illustration(self, info: RunInfo, episode: StoredEpisode, case: Case) -> Response:
        """Send the picture with which an episode's exam illustrates it."""
        record = self._archive.record(episode.key, case)
        if (illustration := AsGraded(self._archive, info, episode).illustration(record)) is None:
            raise HTTPException(404, "This episode has no illustration.")
        return self._send(f"{episode.key.id}-illustration", lambda: illustration.draw().read())

    def _render(self, key: EpisodeKey, record: Record) -> list[Image | None]:
        if isinstance(self._archive, Bundle):
            return stored_true_frames(record) or list(self._archive.trace(key).truth)
        try:
            return true_frames(record)
        except Exception as error:
            raise HTTPException(404, f"There is no true frame: {describe_crash(error)}.") from None

    def _send(self, name: str, read: Callable[[], bytes], *, small: bool = False) -> Response:
        """Send what `read` returns. Videos go through a file, because players request them in parts."""
        path = self._folder / name
        if not path.exists():
            data = read()
            kind = file_type(io.BytesIO(data))[0]
            if kind.startswith("image/") and not small:
                return Response(data, media_type=kind, headers=_CACHE_HEADERS)
            part = self._folder / uuid.uuid4().hex
            part.write_bytes(data if kind.startswith("video/") else _for_a_browser(data, small))
            part.replace(path)
        with path.open("rb") as file:
            kind = file_type(file)[0]
        return FileResponse(path, media_type=kind, headers=_CACHE_HEADERS, filename=name if kind == OTHER else None)


def _for_a_browser(data: bytes, small: bool) -> bytes:
    """Return a picture of any type as a PNG. Anything else is returned unchanged, to be downloaded."""
    try:
        pixels = images.decode(images.from_bytes(data))
    except ValueError:
        return data
    height, width = pixels.shape[:2]
    scale = min(1.0, _THUMBNAIL_WIDTH / width) if small else 1.0
    return images.encode(images.resize(pixels, round(width * scale), max(1, round(height * scale)))).read()
