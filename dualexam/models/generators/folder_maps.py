"""Reads what a camera export leaves in a folder: its format, and which frame of a whole video ends each step."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt, ValidationError

from ...core.errors import InputError, describe
from ...core.textfile import read_text
from ...media.camera_formats import CAMERAS, FORMATS, FRAME_MAP, LEFT_OUT
from .folder_files import Files, format_named_by
from .folder_inputs import MOST_BYTES

_LEEWAY = 0.2
"""A video that is further than this share from its plan, in frames and in seconds too, was made for another."""


class _Step(BaseModel):
    last_frame: PositiveInt


class FrameMap(BaseModel):
    """What a reader needs of an exported `frames.json`."""

    format: str = FRAME_MAP
    fps: PositiveFloat
    frames: int = Field(ge=2)
    steps: list[_Step]

    @property
    def ends(self) -> tuple[int, ...]:
        return tuple(step.last_frame for step in self.steps)


class LeftOut(BaseModel):
    """The content of `unsupported.json`: the cases that a format's tree leaves out, each with the reason."""

    format: str
    cases: dict[str, str] = {}


def left_out_of(tree: Path) -> LeftOut | None:
    """Return what was left out of a format's tree, or None if the folder has no such list that can be read."""
    try:
        return LeftOut.model_validate_json(read_text(tree / LEFT_OUT, MOST_BYTES))
    except (InputError, ValueError):
        return None


def format_of(files: Files, of_tree: str | None) -> str | None:
    """Return the camera format that a case's files were made for, going by its map, its tree or its video's name."""
    try:
        mapped = _read(files.folder / FRAME_MAP).format
    except (OSError, ValueError):
        mapped = None
    named = format_named_by(files.wholes[0]) if files.wholes and not files.steps else None
    return next((name for name in (mapped, of_tree, named) if name in FORMATS), None)


def map_for(
    video: Path, root: Path, case: str, folder: Path, times: Sequence[float], seconds: Sequence[float]
) -> FrameMap | None:
    """The map in the case's folder; or of the format that the video is named after; or of an export that it fits."""
    if (folder / FRAME_MAP).is_file():
        return _checked(_read(folder / FRAME_MAP), times, len(seconds))
    if name := format_named_by(video):
        ends = FORMATS[name].ends(seconds)
        steps = [_Step(last_frame=end) for end in ends]
        planned = FrameMap(format=name, fps=FORMATS[name].fps, frames=ends[-1] + 1, steps=steps)
        return _checked(planned, times, len(seconds))
    exported = (_read(path) for name in FORMATS if (path := root / CAMERAS / name / case / FRAME_MAP).is_file())
    fitting = [
        each
        for each in exported
        if (each.frames, len(each.steps)) == (len(times), len(seconds))
        and abs(times[-1] * each.fps - (each.frames - 1)) < 1
    ]
    if len({each.ends for each in fitting}) > 1:
        names = " and ".join(each.format for each in fitting)
        raise ValueError(f"of the length that both {names} plan. Name the video after its format")
    return next(iter(fitting), None)


def _read(path: Path) -> FrameMap:
    try:
        return FrameMap.model_validate_json(read_text(path, MOST_BYTES))
    except InputError as error:
        raise ValueError(f"mapped by {path}, which {error.message}") from None
    except ValidationError as error:
        raise ValueError(f"mapped by {path}, which is damaged ({describe(error)})") from None


def _checked(planned: FrameMap, times: Sequence[float], steps: int) -> FrameMap:
    if len(planned.steps) != steps or max(planned.ends) >= planned.frames:
        raise ValueError(f"mapped by a {FRAME_MAP} that does not fit {steps} steps in {planned.frames} frames")
    seconds = (planned.frames - 1) / planned.fps
    if abs(len(times) - planned.frames) > _LEEWAY * planned.frames and abs(times[-1] - seconds) > _LEEWAY * seconds:
        plan = f"{planned.format} plans {planned.frames} in {seconds:.1f} s"
        raise ValueError(f"{len(times)} frames in {times[-1]:.1f} s, and {plan}. Ask the model for that many")
    return planned
