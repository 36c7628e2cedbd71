"""The protocol between dualexam and a user's generator script: its settings, its requests and its answers."""

import itertools
import json
import os
import re
import shlex
import shutil
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, ValidationError, field_validator, model_validator

from ...core import Cue, Frozen, Generation, Image, InputError, InvalidError, Settings, Start, UnsupportedError, Usage
from ...core.base import JsonObject, hash_of, seed_from
from ...core.errors import describe, unknown
from ...loading.yaml_file import read_text
from ...media import images
from ...media.containers import is_clip
from ...media.poses import FORMATS, Format, Track, plain
from ..errors import RejectedError
from ..process import PLACEHOLDER, check_command_line
from .inputs import script_prompt

PLACEHOLDERS = (
    *("request", "output", "image", "start", "prompt", "seed", "step"),
    *("seconds", "frames", "fps", "width", "height", "camera", "folder"),
)

PROTOCOL = 1
"""The version of the protocol, which every request states."""


class CommandSettings(Settings):
    """The settings of a user's own generator script."""

    free = True

    model: str = Field(min_length=1, description="The command line. It is split as a shell would split it.")
    cwd: str = Field(default=".", description="The program's working folder, relative to the config.")
    env: dict[str, str | int] = Field(default={}, description="Variables to add to the program's environment.")
    weights: tuple[str, ...] = Field(default=(), description="Files or folders whose hashes identify the model.")
    """`resume` refuses other weights."""
    log: str | None = Field(default=None, description="A file that gets everything that the program prints.")
    retries: int = Field(default=2, ge=0, le=20, description="The number of retries after a crash or a timeout.")
    gpus: tuple[NonNegativeInt | str, ...] = Field(
        default=(), description="The devices. One copy runs for each, with that value in CUDA_VISIBLE_DEVICES."
    )

    modality: Literal["image", "video"] = "image"
    """Whether the program draws images or videos."""
    span: Literal["step", "script"] = "step"
    """Whether a video model gets one step in each call, or the whole script."""
    inputs: tuple[Literal["text", "keys", "poses", "numbers"], ...] = Field(default=("text",), min_length=1)
    """The forms in which the model can take an action."""
    state: Literal["none", "kept", "restorable"] = Field(
        default="none",
        description="`kept` if it remembers an episode, and `restorable` if it can also rebuild that from `earlier`.",
    )
    clip_seconds: PositiveFloat | None = Field(default=None, description="The length of the model's longest clip.")
    fps: PositiveFloat | None = Field(
        default=None, description="The frame rate. By default, it is the format's, or 16."
    )
    format: str | None = Field(default=None, description=f"How it takes a camera: {', '.join(FORMATS)}.")

    @field_validator("model")
    @classmethod
    def _is_a_command(cls, line: str) -> str:
        if (names := check_command_line(line, PLACEHOLDERS)) and not {"output", "request"} & set(names):
            raise ValueError("a command with placeholders needs {output} or {request}, to know where to write")
        return line

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.format is not None and self.format not in FORMATS:
            raise ValueError(unknown("format", self.format, FORMATS))
        if self.modality == "image" and (self.clip_seconds or self.format or self.span == "script"):
            raise ValueError("`clip_seconds`, `format` and `span: script` need `modality: video`")
        return self

    def resolved(self, beside: Path) -> Self:
        cwd = (beside / Path(self.cwd).expanduser()).resolve()
        log = self.log and str((beside / Path(self.log).expanduser()).resolve())
        return self.model_copy(update={"cwd": str(cwd), "log": log})

    @property
    def runs_per_call(self) -> bool:
        """Whether the command has placeholders, and so is started again for each call."""
        return any(name in PLACEHOLDERS for name in PLACEHOLDER.findall(self.model))

    @property
    def camera_format(self) -> Format:
        """The format in which the script takes a camera, at the script's frame rate."""
        chosen = FORMATS[self.format] if self.format else plain(16)
        return replace(chosen, fps=self.fps or chosen.fps)

    def words(self, request: Mapping[str, object] | None = None) -> list[str]:
        """Return the command's arguments. A request's values are put in after splitting, so they need no quoting."""

        def substitute(match: re.Match[str]) -> str:
            return str(request[match[1]]) if request and match[1] in PLACEHOLDERS else match[0]

        words = (str(Path(word).expanduser()) if word.startswith("~/") else word for word in shlex.split(self.model))
        return [PLACEHOLDER.sub(substitute, word) for word in words]

    def environment(self, gpu: int | str | None = None) -> dict[str, str]:
        """Return the environment variables for the copy that runs on this GPU."""
        own = {"PYTHONUNBUFFERED": "1"} | self.env | ({} if gpu is None else {"CUDA_VISIBLE_DEVICES": gpu})
        return dict(os.environ) | {name: str(value) for name, value in own.items()}

    def check(self) -> None:
        """Raise `InputError` if the command could not start on this machine."""
        cwd, (program, *arguments) = Path(self.cwd), self.words()
        if os.name != "posix":
            raise InputError("`command` needs Linux or macOS. Use WSL, or --export-inputs and `folder:`")
        if not cwd.is_dir():
            raise InputError(f"there is no folder {cwd}", code="missing_file")
        if not shutil.which(cwd / program if "/" in program else program, path=self.environment().get("PATH")):
            raise InputError(f"cannot run {program!r} from {cwd}. Quote a path that has spaces", code="missing_file")
        scripts = [word for word in arguments[:1] if word.endswith((".py", ".sh"))]
        if absent := [
            path for name in (*scripts, *self.weights) if not (path := cwd / Path(name).expanduser()).exists()
        ]:
            raise InputError(f"there is no {absent[0]}. Quote a path that has spaces", code="missing_file")

    def hashes(self) -> dict[str, str]:
        """Return the hash of each file that the command line names: as an argument, after an `=`, or as a module."""
        words = self.words()
        names = [*words, *(word.partition("=")[2] for word in words if word.startswith("-"))]
        modules = [module.replace(".", "/") for flag, module in itertools.pairwise(words) if flag == "-m"]
        names += [f"{module}{ending}" for module in modules for ending in (".py", "/__main__.py")]
        # This uses os.path, because pathlib raises an error for an argument that is too long to be a file name.
        return {name: hash_of(Path(self.cwd, name)) for name in names if os.path.isfile(Path(self.cwd, name))}  # noqa: PTH113


class ScriptReply(Frozen):
    """The content of `reply.json`, which the script may write beside its output."""

    ends: tuple[NonNegativeInt, ...] = ()
    notes: JsonObject = {}
    unsupported: str | None = None
    error: str | None = None


class ScriptCall:
    """One request and its answer, in a new folder within the episode's."""

    def __init__(self, settings: CommandSettings, start: Start, cues: Sequence[Cue], folder: Path) -> None:
        self.id = uuid.uuid4().hex
        self.folder = folder / self.id
        self.output = self.folder / ("output.png" if settings.modality == "image" else "output.mp4")
        self._settings, self._start, self._cues = settings, start, cues
        self._ends = settings.camera_format.ends([cue.seconds for cue in cues])
        self._seed = seed_from(start.seed, cues[0].step, *cues[0].part or ())

    def request(self, earlier: Sequence[tuple[Cue, Image]], *, is_first: bool) -> dict[str, Any]:
        """Return the request, and write it and the files that it names."""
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
        """Whether the script has written an output or a reply file."""
        return bool(self._outputs()) or (self.folder / "reply.json").is_file()

    def answer(self, keep_in: Path) -> Generation:
        """Read the script's answer. Raises a `CallError` if it is a refusal, an error or unusable.

        A clip is moved to `keep_in`, and is deleted from there once nothing refers to it.
        """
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
        if len(times) == planned or self._settings.format or {"keys", "poses"} & set(self._settings.inputs):
            return video.planned_ends(times, self._ends, planned)
        return video.shared_ends(times, [cue.seconds for cue in self._cues])

    def _outputs(self) -> list[Path]:
        """Return the output files. The script may choose another file type, and so another suffix."""
        return [self.output] if self.output.is_file() else list(self.folder.glob("output.*"))

    def _reply(self) -> ScriptReply:
        if not (path := self.folder / "reply.json").is_file():
            return ScriptReply()
        try:
            return ScriptReply.model_validate_json(read_text(path))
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
    """Write a frame as an upright 8-bit RGB PNG, whatever its format was, and return the path."""
    path = folder / f"{frame.sha256}.png"
    if not path.is_file():
        path.write_bytes(images.encode(images.decode(frame)).read())
    return str(path)
