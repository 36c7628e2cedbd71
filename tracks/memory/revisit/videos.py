"""Turns videos that were made elsewhere, with or without poses, into cases that the `folder` generator can answer."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from dualexam.core import CameraPath, Case, Image, InputError, InvalidError, Lens
from dualexam.core.camera import FIELD_OF_VIEW
from dualexam.core.errors import describe
from dualexam.core.probes import Box
from dualexam.core.spec import ScriptStep
from dualexam.loading.config import ConfigSource, read_config, written_models
from dualexam.loading.selection import matching
from dualexam.media import video
from dualexam.media.poses import along
from dualexam.providers.generators.folder import reading, times_of
from dualexam.runtime.plan import Request

from .controls import FPS
from .pairs import mine_in_any_unit
from .pose_arrays import KEY_STEP, MOUSE_DEGREES
from .pose_files import PoseFile, as_path, extent_of, read_poses
from .pose_forms import DEFAULT_SIZE, Convention
from .rollout import MOST_SURPLUS
from .spec import RevisitBlock, RevisitSpec
from .video_layout import PoseFinder, find_videos, slug

log = logging.getLogger(__name__)
_LEAST_FRAME_SHARE = 0.8
"""A video with fewer frames than this share of its poses was cut short."""

_SECONDS_WITHOUT_POSES = 5
"""The length of the script of a video with no poses. It is constant, so that any model's video gives the same case."""
_CONVENTION_WORDS = {
    "opencv": "OpenCV's axes (x right, y down, z forward)",
    "opengl": "OpenGL's axes (x right, y up, z backward)",
    "c2w": "camera-to-world",
    "w2c": "world-to-camera",
}


def for_videos(
    request: Request,
    path: Path,
    poses: Sequence[Path] = (),
    convention: Convention | None = None,
    fov: float | None = None,
    depth: float | None = None,
    moving: Mapping[str, Box] | None = None,
) -> Request:
    """Return the request with a case for each video, and with a generator that answers with those videos.

    `path` is a video, a folder of videos, or a folder that has such a folder for each trajectory. `poses` are pose
    files, or folders of them. With none, the grader estimates the camera's path. `moving` has the box of each thing
    that was asked to move. Raises `InputError` if a video or its poses are missing or unusable.
    """
    path = path.expanduser().absolute()
    clips, selection = find_videos(path), request.selection
    wanted = matching(list(clips), selection.cases or ["*"])
    wanted &= matching(list(clips), [slug(name) for name in selection.categories] or ["*"])
    if not wanted:
        raise InputError("these options leave no video to take", code="no_cases")
    maker = _CaseMaker(convention, fov, depth, moving or {})
    finder = PoseFinder([each.expanduser() for each in poses], clips.values(), maker.read) if poses else None
    pose_files = {name: finder.file_for(clips[name]) if finder else None for name in sorted(wanted)}
    try:
        cases = [maker.case(name, clips[name], file) for name, file in pose_files.items()]
    except ValidationError as error:
        raise InputError(f"the options do not make a valid case: {describe(error)}") from None
    maker.log_notes()
    files = {name: str(clips[name]) for name in sorted(wanted)}
    generator = {"provider": "folder", "model": str(path if path.is_dir() else path.parent), "files": files}
    configs = [_resolved(source) for source in request.configs] or [{}]
    return replace(
        request,
        selection=replace(selection, given=cases),
        configs=[{"name": path.name, **config, "generator": generator} for config in configs],
    )


class _CaseMaker:
    """Makes the case of each video, and collects what the user should know about how the files were read."""

    def __init__(
        self, convention: Convention | None, fov: float | None, depth: float | None, moving: Mapping[str, Box]
    ) -> None:
        self._fov, self._depth, self._moving = fov, depth, moving
        self.read = cache(lambda file: read_poses(file, convention))
        self._cameras: dict[Path, CameraPath] = {}
        self._notes: dict[tuple[int, str], list[Path]] = defaultdict(list)

    def case(self, case_id: str, clip: Path, file: Path | None) -> Case:
        """Return the case of a video. `file` holds its poses, if it has any."""
        block: dict[str, Any] = {} if self._depth is None else {"depth": self._depth}
        camera = self._camera_in(file) if file else CameraPath(lens=self._lens(None, clip))
        times, first = _opening(clip)
        if file:
            given = self.read(file)
            self._check_length(clip, times, file, given)
            step = ScriptStep(prompt="The camera follows the given poses.", seconds=(len(given.poses) - 1) / FPS)
            if given.directions_only:
                block["directions_only"] = True
        else:
            step = ScriptStep(prompt="The camera leaves and comes back.", seconds=_SECONDS_WITHOUT_POSES)
            self._note(
                clip, "no --poses, so the camera's path is estimated from the pixels, and such runs are ranked apart."
            )
        if self._moving:
            _check_boxes(self._moving, first, clip)
            block["moving"] = dict(self._moving)
        trajectory, name, _ = case_id.split("/")
        spec = RevisitSpec(
            id=f"{trajectory}/{name}",
            track="memory",
            category=trajectory,
            cluster=name,
            photo="the video's first frame",
            script=(step,),
            revisit=RevisitBlock(camera=camera, **block),
        )
        source = (file or clip).absolute()
        return Case(spec=spec, index=1, domain="revisit", environment_version=0, photo=first, source=source)

    def log_notes(self) -> None:
        """Log each note once, with the files that it is about."""
        for (level, note), files in self._notes.items():
            more = f" and {len(files) - 1} more" if files[1:] else ""
            log.log(level, "%s%s: %s", files[0].name, more, note)

    def _note(self, file: Path, note: str, level: int = logging.INFO) -> None:
        self._notes[level, note].append(file)

    def _lens(self, written: Lens | None, file: Path) -> Lens:
        if self._fov is not None:
            return Lens.of(*DEFAULT_SIZE, self._fov)
        if written is None:
            self._note(file, f"no lens, so frames are taken to be {FIELD_OF_VIEW:g}° wide. --fov sets it.")
        return written or Lens.of(*DEFAULT_SIZE)

    def _camera_in(self, file: Path) -> CameraPath:
        if file not in self._cameras:
            given = self.read(file)
            self._note(file, _how_read(given))
            self._cameras[file] = as_path(given.poses, self._lens(given.lens, file))
            _check_comes_back(self._cameras[file], len(given.poses), file)
            if extent_of(given.poses) and self._depth is None and not given.directions_only:
                self._note(
                    file, "the camera shifts, but distances are not checked unless --depth gives the poses' scale."
                )
        return self._cameras[file]

    def _check_length(self, clip: Path, times: Sequence[float], file: Path, given: PoseFile) -> None:
        """Note how the poses fall on a video's frames. Raises `InputError` if the video was cut short."""
        frames, count = len(times), len(given.poses)
        # A motion tracker records poses faster than a camera records frames, so its timestamps decide.
        lasts_as_long = given.seconds and _LEAST_FRAME_SHARE <= times[-1] / given.seconds <= MOST_SURPLUS
        if frames < _LEAST_FRAME_SHARE * count and not lasts_as_long:
            message = f"has {frames} frames, and {file.name} has {count} poses"
            raise InputError(f"{message}. Give the poses of the frames that were made", code="bad_video", file=clip)
        if count < frames <= MOST_SURPLUS * count:
            self._note(clip, "there are more frames than poses, so the surplus frames at the end are ignored.")
        elif (frames - 1) % (count - 1):
            self._note(clip, "the poses do not fall on frames, and are spread evenly over them.", logging.WARNING)


def _how_read(given: PoseFile) -> str:
    if given.directions_only:
        return (
            f"keys and mouse are read as {KEY_STEP:g} units and {MOUSE_DEGREES:g}° a frame. "
            "They give only directions, so distances and angles are not checked."
        )
    axes, direction = given.convention.split("-")
    return f"{given.form} poses are read as {_CONVENTION_WORDS[direction]}, in {_CONVENTION_WORDS[axes]}."


def _check_comes_back(camera: CameraPath, count: int, file: Path) -> None:
    """Raise `InputError` if a path gives no pairs to compare."""
    try:
        mine_in_any_unit(along(camera, np.linspace(0, 1, max(count, 81))))
    except ValueError as problem:
        raise InputError(str(problem), code="bad_poses", file=file) from None


def _opening(clip: Path) -> tuple[Sequence[float], Image]:
    """Return the time of each of a video's frames, and its first frame. Raises `InputError` if it cannot be read."""
    try:
        with reading(clip):
            return times_of(clip), video.frames_at(video.read_clip(clip), [0])[0]
    except InvalidError as problem:
        raise InputError(str(problem), code="bad_video", file=clip) from None


def _check_boxes(moving: Mapping[str, Box], first: Image, clip: Path) -> None:
    for name, (left, top, width, height) in moving.items():
        if left + width > first.width or top + height > first.height:
            message = (
                f"the box of --moving {name} reaches outside the first frame, which is {first.width} × {first.height}"
            )
            raise InputError(f"{message}. A box is LEFT,TOP,WIDTH,HEIGHT", file=clip)


def _resolved(source: ConfigSource) -> dict[str, Any]:
    """Return a config's keys, with its judges' paths made absolute."""
    config, document = read_config(source)
    judges = [
        each.settings.model_dump(mode="json", exclude_unset=True) for each in written_models("judge", config, document)
    ]
    return config.model_dump(mode="json", exclude_unset=True) | ({"judge": judges} if judges else {})
