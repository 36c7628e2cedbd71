"""What a config says about a user's own script."""

import itertools
import os
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, field_validator, model_validator

from ...core import InputError, Settings
from ...core.errors import unknown
from ...core.file_hashes import hash_of
from ...media.camera_formats import FORMATS, Format, plain
from ..process import PLACEHOLDER, check_line

PLACEHOLDERS = (
    *("request", "output", "image", "start", "prompt", "seed", "step"),
    *("seconds", "frames", "fps", "width", "height", "camera", "folder"),
)


class CommandSettings(Settings):
    free = True

    model: str = Field(min_length=1, description="The command line, quoted as for a shell, which does not run it.")
    cwd: str = Field(default=".", description="Its working folder. By default, the config's.")
    env: dict[str, str | int] = Field(default={}, description="Added to the environment.")
    weights: tuple[str, ...] = Field(default=(), description="Files or folders whose hashes identify the model.")
    log: str | None = Field(default=None, description="A file that gets all that it prints.")
    retries: int = Field(default=2, ge=0, le=20, description="Further tries after a crash or a timeout.")
    gpus: tuple[NonNegativeInt | str, ...] = Field(
        default=(), description="One copy runs for each, with it as CUDA_VISIBLE_DEVICES. By default there is one copy."
    )

    modality: Literal["image", "video"] = "image"
    span: Literal["step", "script"] = "step"
    inputs: tuple[Literal["text", "keys", "poses"], ...] = Field(default=("text",), min_length=1)
    state: Literal["none", "kept", "restorable"] = Field(
        default="none", description="Whether it remembers an episode, and can rebuild that from the earlier frames."
    )
    clip_seconds: PositiveFloat | None = Field(default=None, description="Its longest clip.")
    fps: PositiveFloat | None = Field(default=None, description="By default the format's, or 16.")
    format: str | None = Field(default=None, description=f"How it takes a camera: {', '.join(FORMATS)}.")

    @field_validator("model")
    @classmethod
    def _is_a_command(cls, line: str) -> str:
        if (names := check_line(line, PLACEHOLDERS)) and not {"output", "request"} & set(names):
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
        return any(name in PLACEHOLDERS for name in PLACEHOLDER.findall(self.model))

    @property
    def camera_format(self) -> Format:
        chosen = FORMATS[self.format] if self.format else plain(16)
        return replace(chosen, fps=self.fps or chosen.fps)

    def words(self, request: Mapping[str, object] | None = None) -> list[str]:
        """Values are put in after the line is split, so they need no quoting."""

        def filled(match: re.Match[str]) -> str:
            return str(request[match[1]]) if request and match[1] in PLACEHOLDERS else match[0]

        words = (str(Path(word).expanduser()) if word.startswith("~/") else word for word in shlex.split(self.model))
        return [PLACEHOLDER.sub(filled, word) for word in words]

    def environment(self, gpu: int | str | None = None) -> dict[str, str]:
        own = {"PYTHONUNBUFFERED": "1"} | self.env | ({} if gpu is None else {"CUDA_VISIBLE_DEVICES": gpu})
        return dict(os.environ) | {name: str(value) for name, value in own.items()}

    def check(self) -> None:
        """Raises `InputError` if it could not start here."""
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
        """Of each file that the command line names, as an argument, after an `=` or as a module."""
        words = self.words()
        names = [*words, *(word.partition("=")[2] for word in words if word.startswith("-"))]
        modules = [module.replace(".", "/") for flag, module in itertools.pairwise(words) if flag == "-m"]
        names += [f"{module}{ending}" for module in modules for ending in (".py", "/__main__.py")]
        # os.path, because pathlib raises for an argument that is too long to be a file's name.
        return {name: hash_of(Path(self.cwd, name)) for name in names if os.path.isfile(Path(self.cwd, name))}  # noqa: PTH113
