"""What a user's script is asked, and how its answer is read."""

import json
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import NonNegativeInt, ValidationError

from ...core import Cue, Frozen, Generation, Image, InvalidError, Start, UnsupportedError, Usage
from ...core.errors import InputError, describe
from ...core.prompts import script_prompt
from ...core.textfile import read_text
from ...core.words import JsonObject, seed_from
from ...media import images
from ...media.poses import Track
from ..failures import RejectedError
from .command_settings import CommandSettings
from .folder_files import is_clip

PROTOCOL = 1


class Reply(Frozen):
    """A file that the script may write beside its output."""

    ends: tuple[NonNegativeInt, ...] = ()
    notes: JsonObject = {}
    unsupported: str | None = None
    error: str | None = None


class Exchange:
    """One request and its answer, in a new folder within the episode's."""

    def __init__(self, settings: CommandSettings, start: Start, cues: Sequence[Cue], folder: Path) -> None:
        self.id = uuid.uuid4().hex
        self.folder = folder / self.id
        self.output = self.folder / ("output.png" if settings.modality == "image" else "output.mp4")
        self._settings, self._start, self._cues = settings, start, cues
        self._ends = settings.camera_format.ends([cue.seconds for cue in cues])
        self._seed = seed_from(start.seed, cues[0].step, *cues[0].part or ())

    def request(self, earlier: Sequence[tuple[Cue, Image]], *, is_first: bool) -> dict[str, Any]:
        """Writes the files that it names."""
        start, cues, form, episode = self._start, self._cues, self._settings.camera_format, self.folder.parent
        latest = earlier[-1][1] if earlier else start.frame
        track = Track.of([cue.camera_path(start.frame) for cue in cues], self._ends)
        keyboard, mouse = track.keys()
        self.folder.mkdir()
        (episode / "own").mkdir(exist_ok=True)
        form.write(track, (latest.width, latest.height), self.folder)
        request = _step(cues[0]) | {
            "protocol": PROTOCOL,
            "id": self.id,
            "case": start.case,
            "first": is_first,
            "seed": self._seed,
            "start": _png(start.frame, episode),
            "image": _png(latest, episode),
            "width": latest.width,
            "height": latest.height,
            "prompt": _prompt(cues),
            "seconds": sum(cue.seconds for cue in cues),
            "steps": [_step(cue) | {"last_frame": end} for cue, end in zip(cues, self._ends, strict=True)],
            "earlier": [_step(cue) | {"image": _png(frame, episode)} for cue, frame in earlier],
            "fps": int(form.fps) if form.fps % 1 == 0 else form.fps,
            "frames": self._ends[-1] + 1,
            "poses": track.poses.round(7).tolist(),
            "intrinsics": track.intrinsics(latest.width, latest.height).round(4).tolist(),
            "keyboard": keyboard.tolist(),
            "mouse": mouse.tolist(),
            "camera": str(self.folder),
            "folder": str(episode / "own"),
            "request": str(self.folder / "request.json"),
            "output": str(self.output),
            "reply": str(self.folder / "reply.json"),
        }
        (self.folder / "request.json").write_text(json.dumps(request), encoding="ascii")
        return request

    @property
    def has_answer(self) -> bool:
        return bool(self._outputs()) or (self.folder / "reply.json").is_file()

    def answer(self, keep_in: Path) -> Generation:
        """A clip is moved to `keep_in`, and deleted from there once nothing refers to it."""
        reply, outputs, modality = self._reply(), self._outputs(), self._settings.modality
        if reply.unsupported:
            raise UnsupportedError(reply.unsupported)
        if reply.error:
            raise InvalidError(f"the command says: {reply.error}")
        if len(outputs) != 1:
            raise RejectedError(f"the command must write one file at `output`, and it wrote {len(outputs)}")
        (path,), notes = outputs, {**reply.notes, "seed": self._seed}
        if modality == "image" and is_clip(path):
            raise RejectedError("the command wrote a video. Set `modality: video` in a config")
        try:
            if modality == "image":
                return Generation(clip=images.read_image(path), usage=Usage(), notes=notes)
            from ...media import video

            clip = video.read_clip(path.rename(keep_in / f"{self.id}{path.suffix}"), temporary=True)
            ends = reply.ends or self._step_ends(video.timestamps(clip))
            return Generation(clip=clip, ends=ends, usage=Usage(), notes=notes)
        except ValueError as error:
            raise RejectedError(f"the command's output is {error}") from None

    def _step_ends(self, times: Sequence[float]) -> tuple[int, ...]:
        from ...media import video

        planned = self._ends[-1] + 1
        if len(times) == planned or self._settings.format or set(self._settings.inputs) != {"text"}:
            return video.planned_ends(times, self._ends, planned)
        return video.shared_ends(times, [cue.seconds for cue in self._cues])

    def _outputs(self) -> list[Path]:
        """It may choose another type, and with it another suffix."""
        return [self.output] if self.output.is_file() else list(self.folder.glob("output.*"))

    def _reply(self) -> Reply:
        if not (path := self.folder / "reply.json").is_file():
            return Reply()
        try:
            return Reply.model_validate_json(read_text(path))
        except InputError as error:
            raise RejectedError(f"the command's `reply` file {error.message}") from None
        except ValidationError as error:
            raise RejectedError(f"the command's `reply` file is wrong: {describe(error)}") from None


def _prompt(cues: Sequence[Cue]) -> str:
    """Return one prompt for all the steps of a request."""
    if len(cues) > 1 and cues[0].setting is not None:
        return script_prompt(cues)
    return "\n\n".join(cue.prompt for cue in cues)


def _step(cue: Cue) -> dict[str, Any]:
    return cue.model_dump(mode="json", exclude={"camera"})


def _png(frame: Image, folder: Path) -> str:
    """Upright, 8-bit RGB, whatever it came as."""
    path = folder / f"{frame.sha256}.png"
    if not path.is_file():
        path.write_bytes(images.encode(images.decode(frame)).read())
    return str(path)
