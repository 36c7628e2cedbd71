"""The layout of a folder of generated frames: where a case's files are, and what an export has left beside them.

Names are matched loosely. Exported inputs are checked against the case, because frames made for other inputs would
simply score as bad frames. A camera export also records its format, and which frame of a video ends each step.
"""

import itertools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt, ValidationError

from ...core import CameraPath, Cue, Image, InputError, Pose
from ...core.errors import describe
from ...loading.yaml_file import read_text
from ...media import images
from ...media.containers import IMAGES, VIDEOS, is_clip
from ...media.poses import CAMERAS, FORMATS, FRAME_MAP, LEFT_OUT
from .inputs import says_the_same

VIDEO_PROMPT = "video_prompt.txt"
_EXPORTED_SUFFIXES = (".json", ".npy")
_STEP_NAME = re.compile(r"(?:step|frame)?[-_ ]?([0-9]+)", re.IGNORECASE)

INPUT_FILES = ("steps.json", FRAME_MAP)
MAX_JSON_BYTES = 20_000_000
"""The largest exported JSON file that is read."""
_ADVICE = "Export the inputs to a new folder, and generate again"
_COMPARISON_WIDTH = 208
"""Two first frames are compared at this width, so that a resized or recompressed copy still counts as the same."""
_VISIBLE_DIFFERENCE = 40
"""Two pixels differ if a channel differs by more than this, out of 255."""
_MAX_DIFFERENT_PIXELS = 6

_LENGTH_TOLERANCE = 0.2
"""A video whose length differs from its plan by more than this share, in both frames and seconds, is refused."""


@dataclass(frozen=True)
class CaseFiles:
    """The files that were found for one case. `steps` holds them by step number."""

    folder: Path
    steps: dict[int, list[Path]]
    wholes: list[Path]
    """The clips that cover every step."""
    others: list[Path]
    """The files that may have been meant as frames, but are not recognised as frames."""

    @property
    def used(self) -> list[Path]:
        """The files that are read: those of single steps if there are any, or else the whole clips."""
        return [path for same_step in self.steps.values() for path in same_step] or self.wholes

    @property
    def frames(self) -> list[Path]:
        """Every file that may hold the case's frames."""
        return [*itertools.chain.from_iterable(self.steps.values()), *self.wholes]


class _Step(BaseModel):
    """One step in a frame map."""

    last_frame: PositiveInt


class FrameMap(BaseModel):
    """The part of an exported `frames.json` that says which frame ends each step."""

    format: str = FRAME_MAP
    fps: PositiveFloat
    frames: int = Field(ge=2)
    steps: list[_Step]

    @property
    def ends(self) -> tuple[int, ...]:
        """The index of each step's last frame."""
        return tuple(step.last_frame for step in self.steps)


class LeftOutCases(BaseModel):
    """The content of `unsupported.json`: the cases that a format's tree leaves out, each with the reason."""

    format: str
    cases: dict[str, str] = {}


def find(root: Path, case: str) -> CaseFiles:
    """Return a case's files, from every folder that has its name in any letter case."""
    *path, name = case.split("/")
    parents = [root]
    for part in path:
        parents = [each for parent in parents for each in _named(parent, part)]
    folders = [each for parent in parents for each in _named(parent, name) or [parent / name]] or [root / case]
    found = [_files_in(folder) for folder in folders]
    files, *duplicates = [each for each in found if each.frames] or found[:1]
    for duplicate in duplicates:
        for step, paths in duplicate.steps.items():
            files.steps.setdefault(step, []).extend(paths)
        files.wholes.extend(path for path in duplicate.wholes if path not in files.wholes)
    return files


def format_named_by(path: Path) -> str | None:
    """Return the camera format that a video is named after, as in `lingbot-world.mp4`, or None."""
    return next((name for name in FORMATS if name in path.stem.lower().replace("_", "-")), None)


def input_mismatches(folder: Path, cues: Sequence[Cue], first_frame: Image | None) -> Iterator[str]:
    """Yield each way in which a folder's exported inputs differ from these steps, which are the script's last."""
    for path in (path for name in INPUT_FILES if (path := folder / name).is_file()):
        try:
            written = json.loads(read_text(path, MAX_JSON_BYTES))
            steps = written["steps"] if path.name == FRAME_MAP else written
            if not any("action" in step for step in steps):  # A map that a user wrote only says where steps end.
                continue
            is_same = len(steps) == cues[-1].step and all(_is_same(cue, steps[cue.step - 1]) for cue in cues)
            picture = folder / (written.get("image", "start.png") if path.name == FRAME_MAP else "start.png")
        except InputError as error:
            yield f"{path.name} {error.message}"
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            yield f"{path.name} is damaged, so it cannot show which inputs the frames were made for"
        else:
            if not is_same:
                yield f"{path.name} is not this case's script. {_ADVICE}"
            elif first_frame and picture.is_file() and not _is_same_picture(picture, first_frame):
                yield f"{picture.name} is not this case's first frame. {_ADVICE}"


def left_out_of(tree: Path) -> LeftOutCases | None:
    """Return what was left out of a format's tree, or None if the folder has no such list that can be read."""
    try:
        return LeftOutCases.model_validate_json(read_text(tree / LEFT_OUT, MAX_JSON_BYTES))
    except (InputError, ValueError):
        return None


def format_of(files: CaseFiles, of_tree: str | None) -> str | None:
    """Return the camera format that a case's files were made for, going by its map, its tree or its video's name."""
    try:
        mapped = _read_frame_map(files.folder / FRAME_MAP).format
    except (OSError, ValueError):
        mapped = None
    named = format_named_by(files.wholes[0]) if files.wholes and not files.steps else None
    return next((name for name in (mapped, of_tree, named) if name in FORMATS), None)


def map_for(
    video: Path, root: Path, case: str, folder: Path, times: Sequence[float], seconds: Sequence[float]
) -> FrameMap | None:
    """Return the frame map for a video of a whole script, or None if it has none.

    The map in the case's folder comes first, then that of the format which the video is named after, and then that of
    an export whose length it has. Raises `ValueError` if the map does not fit, or if several exports do.
    """
    if (folder / FRAME_MAP).is_file():
        return _checked(_read_frame_map(folder / FRAME_MAP), times, len(seconds))
    if name := format_named_by(video):
        ends = FORMATS[name].ends(seconds)
        steps = [_Step(last_frame=end) for end in ends]
        planned = FrameMap(format=name, fps=FORMATS[name].fps, frames=ends[-1] + 1, steps=steps)
        return _checked(planned, times, len(seconds))
    exported = (
        _read_frame_map(path) for name in FORMATS if (path := root / CAMERAS / name / case / FRAME_MAP).is_file()
    )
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


def _named(parent: Path, name: str) -> list[Path]:
    return [path for path in _listed(parent) if path.name.lower() == name and path.is_dir()]


def _files_in(folder: Path) -> CaseFiles:
    files = CaseFiles(folder, {}, [], [])
    for path in _listed(folder):
        step, suffix = _STEP_NAME.fullmatch(path.stem), path.suffix.lower()
        if step and int(step[1]) > 0 and suffix in IMAGES + VIDEOS:
            files.steps.setdefault(int(step[1]), []).append(path)
        elif is_clip(path):
            files.wholes.append(path)
        elif path.name not in ("start.png", VIDEO_PROMPT) and suffix not in _EXPORTED_SUFFIXES:
            files.others.append(path)
    files.wholes.extend(
        path for path in _listed(folder.parent) if path.stem.lower() == folder.name.lower() and is_clip(path)
    )
    return files


def _listed(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*"))


def _is_same(cue: Cue, step: dict[str, Any]) -> bool:
    then = CameraPath.model_validate(camera).poses if (camera := step.get("camera")) else ()
    now = cue.camera.poses if camera and cue.camera else ()
    has_same_camera = len(then) == len(now) and all(map(Pose.is_near, then, now))
    prompts = [step[name] for name in ("prompt", "video_prompt") if name in step]
    has_same_prompt = not prompts or says_the_same(cue, prompts, with_setting="first_frame" not in step)
    return (
        step["action"] == cue.action
        and step.get("seconds", cue.seconds) == cue.seconds
        and has_same_camera
        and has_same_prompt
    )


def _is_same_picture(path: Path, frame: Image) -> bool:
    try:
        exported = images.read_image(path)
    except (OSError, ValueError):
        return False
    if exported == frame:
        return True
    size = _COMPARISON_WIDTH, max(1, round(_COMPARISON_WIDTH * frame.height / frame.width))
    one, other = (images.resize(images.decode(each), *size).astype(int) for each in (exported, frame))
    return bool((abs(one - other).max(2) > _VISIBLE_DIFFERENCE).sum() <= _MAX_DIFFERENT_PIXELS)


def _read_frame_map(path: Path) -> FrameMap:
    try:
        return FrameMap.model_validate_json(read_text(path, MAX_JSON_BYTES))
    except InputError as error:
        raise ValueError(f"mapped by {path}, which {error.message}") from None
    except ValidationError as error:
        raise ValueError(f"mapped by {path}, which is damaged ({describe(error)})") from None


def _checked(planned: FrameMap, times: Sequence[float], steps: int) -> FrameMap:
    if len(planned.steps) != steps or max(planned.ends) >= planned.frames:
        raise ValueError(f"mapped by a {FRAME_MAP} that does not fit {steps} steps in {planned.frames} frames")
    seconds = (planned.frames - 1) / planned.fps
    if (
        abs(len(times) - planned.frames) > _LENGTH_TOLERANCE * planned.frames
        and abs(times[-1] - seconds) > _LENGTH_TOLERANCE * seconds
    ):
        plan = f"{planned.format} plans {planned.frames} in {seconds:.1f} s"
        raise ValueError(f"{len(times)} frames in {times[-1]:.1f} s, and {plan}. Ask the model for that many")
    return planned
