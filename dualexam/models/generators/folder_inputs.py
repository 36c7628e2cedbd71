"""Checks the exported inputs that lie beside a case's frames. Frames for other inputs would score as bad ones do."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...core import CameraPath, Cue, Image, InputError, Pose
from ...core.prompts import says_the_same
from ...core.textfile import read_text
from ...media import images
from ...media.camera_formats import FRAME_MAP

INPUT_FILES = ("steps.json", FRAME_MAP)
MOST_BYTES = 20_000_000
"""Of an exported JSON file."""
_ADVICE = "Export the inputs to a new folder, and generate again"
_WIDTH, _VISIBLE_DIFFERENCE, _MOST_DIFFERENT_PIXELS = 208, 40, 6
"""Two first frames are compared at this width, so that a resized or recompressed copy still counts as the same."""


def other_inputs(folder: Path, cues: Sequence[Cue], first_frame: Image | None) -> Iterator[str]:
    """Yield each way in which the inputs in a folder are not those of these steps, which are the script's last."""
    for path in (path for name in INPUT_FILES if (path := folder / name).is_file()):
        try:
            written = json.loads(read_text(path, MOST_BYTES))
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
            elif first_frame and picture.is_file() and not _shows(picture, first_frame):
                yield f"{picture.name} is not this case's first frame. {_ADVICE}"


def _is_same(cue: Cue, step: dict[str, Any]) -> bool:
    then = CameraPath.model_validate(camera).poses if (camera := step.get("camera")) else ()
    now = cue.camera.poses if camera and cue.camera else ()
    has_same_camera = len(then) == len(now) and all(map(Pose.is_near, then, now))
    prompts = [step[name] for name in ("prompt", "video_prompt") if name in step]
    is_told_alike = not prompts or says_the_same(cue, prompts, with_setting="first_frame" not in step)
    return (
        step["action"] == cue.action
        and step.get("seconds", cue.seconds) == cue.seconds
        and has_same_camera
        and is_told_alike
    )


def _shows(path: Path, frame: Image) -> bool:
    try:
        exported = images.read_image(path)
    except (OSError, ValueError):
        return False
    if exported == frame:
        return True
    size = _WIDTH, max(1, round(_WIDTH * frame.height / frame.width))
    one, other = (images.resize(images.decode(each), *size).astype(int) for each in (exported, frame))
    return bool((abs(one - other).max(2) > _VISIBLE_DIFFERENCE).sum() <= _MOST_DIFFERENT_PIXELS)
