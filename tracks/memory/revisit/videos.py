"""Turns videos that were made elsewhere, with their poses, into cases that the `folder` generator can answer."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from dualexam.core import CameraPath, Case, InputError, InvalidError, Lens
from dualexam.core.base import digest
from dualexam.core.camera import FIELD_OF_VIEW
from dualexam.core.spec import ScriptStep
from dualexam.loading.config import ConfigSource, read_config, written_models
from dualexam.loading.selection import matching
from dualexam.media import video
from dualexam.media.poses import along
from dualexam.providers.generators.folder import reading, times_of
from dualexam.providers.generators.folder_layout import is_clip
from dualexam.runtime.plan import Request

from .controls import FPS
from .pairs import mine
from .pose_files import SUFFIXES, Convention, as_path, read_poses
from .spec import RevisitBlock, RevisitSpec

log = logging.getLogger(__name__)
_LEAST_FRAME_SHARE = 0.8
"""A video with fewer frames than this share of its poses was cut short."""
_CONVENTION_WORDS = {
    "opencv": "OpenCV's axes (x right, y down, z forward)",
    "opengl": "OpenGL's axes (x right, y up, z backward)",
    "c2w": "camera-to-world",
    "w2c": "world-to-camera",
}


def for_videos(
    request: Request,
    path: Path,
    poses: Sequence[Path],
    convention: Convention = "opencv-c2w",
    fov: float | None = None,
    depth: float | None = None,
) -> Request:
    """Return the request with a case for each video, and with a generator that answers with those videos.

    `path` is a video, a folder of videos, or a folder that has such a folder for each trajectory. `poses` are pose
    files, or folders of them. Raises `InputError` if a video or its poses are missing or unusable.
    """
    path = path.expanduser().absolute()
    clips, offered = _clips(path), [file for each in poses for file in _pose_files(each.expanduser())]
    axes, direction = convention.split("-")
    log.info("Poses are read as %s, in %s.", _CONVENTION_WORDS[direction], _CONVENTION_WORDS[axes])
    lensless, uneven = list[Path](), list[Path]()

    @cache
    def camera_in(file: Path) -> tuple[CameraPath, int]:
        matrices, lens = read_poses(file, convention)
        if lens is None and fov is None:
            lensless.append(file)
        camera = as_path(matrices, lens if lens and not fov else Lens.of(832, 480, fov or FIELD_OF_VIEW))
        try:
            mine(along(camera, np.linspace(0, 1, max(len(matrices), 81))))
        except ValueError as problem:
            raise InputError(str(problem), code="bad_poses", file=file) from None
        return camera, len(matrices)

    is_alone, files = len({each.parent for each in clips.values()}) == 1, {}
    selection = request.selection
    wanted = matching(list(clips), selection.cases or ["*"])
    wanted &= matching(list(clips), [_slug(name) for name in selection.categories] or ["*"])
    if not wanted:
        raise InputError("these options leave no video to take", code="no_cases")
    cases = []
    for name in sorted(wanted):
        file = _poses_for(clips[name], offered, is_alone=is_alone)
        camera, count = camera_in(file)
        cases.append(_case(clips[name], file, camera, count, depth))
        files[name] = str(clips[name])
        if (len(times_of(clips[name])) - 1) % (count - 1):
            uneven.append(clips[name])
    if lensless:
        log.info(
            "%s: no lens, so frames are taken to be %g° wide. --fov sets it.", _first_and_count(lensless), FIELD_OF_VIEW
        )
    if uneven:
        log.warning("%s: the poses do not fall on frames, and are spread evenly over them.", _first_and_count(uneven))
    generator = {"provider": "folder", "model": str(path if path.is_dir() else path.parent), "files": files}
    configs = [_resolved(source) for source in request.configs] or [{}]
    return replace(
        request,
        selection=replace(selection, given=cases),
        configs=[{"name": path.name, **config, "generator": generator} for config in configs],
    )


def _first_and_count(files: Sequence[Path]) -> str:
    return f"{files[0].name} and {len(files) - 1} more" if files[1:] else files[0].name


def _resolved(source: ConfigSource) -> dict[str, Any]:
    """Return a config's keys, with its judges' paths made absolute."""
    config, document = read_config(source)
    judges = [
        each.settings.model_dump(mode="json", exclude_unset=True) for each in written_models("judge", config, document)
    ]
    return config.model_dump(mode="json", exclude_unset=True) | ({"judge": judges} if judges else {})


def _clips(path: Path) -> dict[str, Path]:
    """Return the videos at a path, by the id of the case that each becomes."""
    if not path.exists():
        raise InputError("there is no such file or folder", code="missing_file", file=path)
    inside = sorted([*path.glob("[!.]*"), *path.glob("[!.]*/[!.]*")]) if path.is_dir() else [path]
    if not (clips := [each for each in inside if each.is_file() and is_clip(each)]):
        layout = "a video, a folder of videos, or <folder>/<trajectory>/0001.mp4"
        raise InputError(f"holds no video. Expected {layout}", code="missing_file", file=path)
    named: dict[str, Path] = {}
    for clip in clips:
        if (other := named.setdefault(f"{_slug(clip.parent.name)}/{_slug(clip.stem)}/01", clip)) != clip:
            raise InputError(f"{other} and {clip} would be the same case. Rename or move one.")
    return named


def _pose_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    inside = sorted([*path.glob("[!.]*"), *path.glob("[!.]*/[!.]*")])
    return [each for each in inside if each.suffix.lower() in SUFFIXES and each.stem not in ("intrinsics", "frames")]


def _poses_for(clip: Path, offered: Sequence[Path], *, is_alone: bool) -> Path:
    """Return the pose file that is named after a video, or else after its trajectory.

    If all the videos are in one folder, a single pose file serves them whatever its name.
    """
    name, trajectory = _slug(clip.stem), _slug(clip.parent.name)
    for fitting in (
        [each for each in offered if (_slug(each.stem), _slug(each.absolute().parent.name)) == (name, trajectory)],
        [each for each in offered if _slug(each.stem) == trajectory],
        [each for each in offered if is_alone and _slug(each.stem) == name],
        [each for each in offered if _slug(each.absolute().parent.name) == trajectory and not each.stem.isdigit()],
        offered if is_alone else [],
    ):
        if len(fitting) == 1:
            return fitting[0]
    fix = f"Give --poses a file named {clip.parent.name}.json or {clip.stem}.json (or .npy), or a folder that has one"
    raise InputError(f"no pose file is plainly this video's. {fix}", code="missing_file", file=clip)


def _case(clip: Path, file: Path, camera: CameraPath, count: int, depth: float | None) -> Case:
    try:
        with reading(clip):
            frames, (first,) = len(times_of(clip)), video.frames_at(video.read_clip(clip), [0])
    except InvalidError as problem:
        raise InputError(str(problem), code="bad_video", file=clip) from None
    if frames < _LEAST_FRAME_SHARE * count:
        message = f"has {frames} frames, and {file.name} has {count} poses. Give the poses of the frames that were made"
        raise InputError(message, code="bad_video", file=clip)
    trajectory, name = _slug(clip.parent.name), _slug(clip.stem)
    spec = RevisitSpec(
        id=f"{trajectory}/{name}",
        track="memory",
        category=trajectory,
        cluster=name,
        photo="the video's first frame",
        script=(ScriptStep(prompt="The camera follows the given poses.", seconds=(count - 1) / FPS),),
        revisit=RevisitBlock(camera=camera, **{"depth": depth} if depth else {}),
    )
    return Case(spec=spec, index=1, domain="revisit", environment_version=0, photo=first, source=file.absolute())


def _slug(name: str) -> str:
    """Return a name as a part of a case id. Letters of other alphabets are kept as their code points."""
    latin = "".join(each if each.isascii() else f"u{ord(each):x}" for each in name.lower())
    slug = re.sub(r"[^a-z0-9]+", "-", latin).strip("-") or "videos"
    return slug if len(slug) <= 56 else f"{slug[:47]}-{digest(name)[:8]}"
