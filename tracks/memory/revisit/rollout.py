"""Joins all that a generator drew in one episode into one sequence of frames, with a commanded pose for each."""

import itertools
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from dualexam.core import CameraPath, Clip, Frozen, Image, InvalidError, Lens, Record, UnsupportedError
from dualexam.core.base import digest
from dualexam.core.environment import Landmark, Surveyed
from dualexam.core.probes import Box
from dualexam.core.record import Generated
from dualexam.media import images, video
from dualexam.media.images import Pixels
from dualexam.media.poses import Array, Track, part_of

from .controls import FPS
from .motion import is_copy
from .pairs import Mined, mine_in_any_unit
from .spec import USUAL_DEPTH, RevisitSpec
from .spool import Spool

WIDTH = 416
"""The width at which frames are tracked and compared, whatever their own."""
_LEAST_SIDE = 32
MOST_SURPLUS = 1.25
"""A video with up to this many frames for each pose has one pose for each frame, and then some frames too many."""


class Piece(Frozen):
    """The output of one call to the generator. A clip's first frame is taken to be the one that it started from."""

    shown: Image | Clip
    cameras: tuple[CameraPath, ...]
    ends: tuple[int, ...]
    """The last frame of each camera path. It is empty if there is one path, which takes the whole clip."""


class Rollout(Frozen):
    """The evidence of an episode: its first frame, all that was generated, and what is known of the scene."""

    start: Image
    pieces: tuple[Piece, ...]
    depth: float = USUAL_DEPTH
    landmarks: tuple[Landmark, ...] = ()
    is_depth_known: bool = False
    directions_only: bool = False
    moving: tuple[Box, ...] = ()
    """The boxes, in `start`, of the things that were asked to move."""
    planned_frames: int = 0
    """The number of poses that were given with a video, or else the script's frames at 16 fps."""
    is_given_video: bool = False

    @classmethod
    def of(cls, record: Record) -> Self:
        """Return the rollout that a record holds."""
        assert isinstance(record.case.spec, RevisitSpec)
        revisit, start, pieces = record.case.spec.revisit, record.frames[0], []
        cues = [each.cue for each in record.steps if each.cue]
        cameras = [revisit.camera or cue.camera_path(start) for cue in cues]
        for step, group in itertools.groupby(record.of(Generated), lambda event: event.step):
            parts = list(group)
            for part, event in enumerate(parts):
                covered = cameras[step - 1 : step - 1 + len(event.frames)]
                own = covered if len(parts) == 1 else [part_of(cameras[step - 1], part, len(parts))]
                pieces.append(Piece(shown=event.generation.clip, cameras=tuple(own), ends=event.generation.ends))
        surveyed = Surveyed.model_validate({"landmarks": record.steps[0].state.get("landmarks", ())})
        return cls(
            start=start,
            pieces=tuple(pieces),
            depth=revisit.depth or USUAL_DEPTH,
            landmarks=surveyed.landmarks,
            is_depth_known=revisit.depth is not None,
            directions_only=revisit.directions_only,
            moving=tuple(revisit.moving.values()),
            planned_frames=round(FPS * sum(cue.seconds for cue in cues)) + 1,
            is_given_video=revisit.camera is not None,
        )

    @property
    def has_poses(self) -> bool:
        """Whether the camera's path was commanded. If not, it has to be estimated from the pixels."""
        return any(len(camera.poses) > 1 for piece in self.pieces for camera in piece.cameras)

    @property
    def lens(self) -> Lens:
        """The lens of the first frame."""
        return self.pieces[0].cameras[0].lens

    @property
    def key_for_judges(self) -> str:
        """The hash under which judges' answers are stored. It must not change when the rollout gains a field."""
        return digest(self.model_dump_json(include={"start", "pieces", "depth", "landmarks"}))


class Decoding(ExitStack):
    """A rollout's frames, decoded when a reader first needs them, and kept for all readers."""

    def __init__(self, rollout: Rollout) -> None:
        super().__init__()
        self.rollout = rollout

    @property
    def greys(self) -> Spool:
        """A grey copy of every frame, `WIDTH` pixels wide."""
        return self._grey_copies[0]

    @property
    def times(self) -> Array:
        """The time of every frame in seconds. A still lasts for one."""
        return self._grey_copies[1]

    @cached_property
    def span(self) -> tuple[int, int]:
        """The first and the last frame of the part in which the camera is told to move, or else the picture changes."""
        if not self.rollout.has_poses:
            frames = range(len(self.greys))
            first, last = self._held(frames), frames[-1] - self._held(frames[::-1])
            return (first, last) if first < last else (0, frames[-1])
        moving = np.flatnonzero(np.abs(np.diff(self.poses, axis=0)).max(axis=(1, 2)) > 1e-7)
        return int(moving[0]), int(moving[-1]) + 1

    @cached_property
    def poses(self) -> Array:
        """The commanded pose of every frame, except for frames at the end that the poses were not meant for."""
        rollout, ends = self.rollout, [0]
        for own in self._ends:
            ends += [ends[-1] + max(end, 1) for end in own]
        cameras, frames = [camera for piece in rollout.pieces for camera in piece.cameras], ends[-1] + 1
        poses = Track.of(cameras, ends[1:]).poses
        if not rollout.has_poses or len(rollout.pieces) > 1 or frames == rollout.planned_frames:
            return poses
        if rollout.is_given_video and rollout.planned_frames < frames <= MOST_SURPLUS * rollout.planned_frames:
            return Track.of(cameras, [rollout.planned_frames - 1]).poses
        stop = int(np.flatnonzero(np.abs(poses - poses[-1]).max(axis=(1, 2)) > 1e-7).max(initial=0)) + 1
        # If the picture freezes before the camera is due to stop, the clip was padded, and the script ends there.
        frozen_from = ends[-1] - self._held(range(frames)[::-1])
        shortened = [round(end * frozen_from / stop) for end in ends]
        is_padded = max(2, stop / 3) <= frozen_from < stop and len(set(shortened)) == len(ends)
        return Track.of(cameras, shortened[1:]).poses if is_padded else poses

    @cached_property
    def mined(self) -> Mined | None:
        """The paper's pairs of frames, or None without poses. It raises `UnsupportedError` if there are none."""
        if not self.rollout.has_poses:
            return None
        try:
            return mine_in_any_unit(self.poses)
        except ValueError as problem:
            message = f"its {len(self.poses)} frames give no pairs to compare: {problem}. It needs a video"
            raise UnsupportedError(message) from None

    def frames(self, wanted: Collection[int]) -> Spool:
        """Decode these frames at their own size. A first frame of another size gets that of the others."""
        frames, (width, height) = self.enter_context(Spool()), self._size
        for index, pixels in self._pixels(wanted):
            frames[index] = images.resize(pixels, width, height)
        return frames

    @cached_property
    def _ends(self) -> list[tuple[int, ...]]:
        """The last frame of each camera path, within each piece. A still counts as frame 1 of a clip."""
        return [
            (1,) if isinstance(piece.shown, Image) else piece.ends or (len(video.timestamps(piece.shown)) - 1,)
            for piece in self.rollout.pieces
        ]

    @cached_property
    def _size(self) -> tuple[int, int]:
        ((_, pixels),) = self._pixels([1])
        height, width = pixels.shape[:2]
        if min(height, width) < _LEAST_SIDE:
            raise InvalidError(f"its frames are {width} × {height}, too small to compare")
        return width, height

    @cached_property
    def _grey_copies(self) -> tuple[Spool, Array]:
        greys, times, (width, height) = self.enter_context(Spool()), list[float](), self._size

        def add(pixels: Pixels, seconds: float) -> None:
            grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
            greys[len(times)] = images.resize(grey, WIDTH, max(_LEAST_SIDE, round(WIDTH * height / width)))
            times.append(seconds)

        for shown, first, last in self._parts():
            begun = times[-1] if times else 0.0
            if isinstance(shown, Image):
                add(images.decode(shown), begun + 1)
                continue
            for _, seconds, pixels in video.Playhead(shown).play(first, last, 2 * WIDTH):
                add(pixels, begun + seconds)
        return greys, np.array(times)

    def _held(self, frames: range) -> int:
        """Return how many of these frames only repeat the first of them.

        A slow camera makes a few neighbours look the same too, so as many as do so further on are not counted.
        """

        def copies(among: range) -> int:
            first = self.greys[among[0]]
            return sum(1 for _ in itertools.takewhile(lambda at: is_copy(self.greys[at], first), among[1:]))

        held = copies(frames)
        held -= copies(frames[held + 1 :]) if held + 1 < len(frames) else 0
        return held if held >= 2 else 0

    def _parts(self) -> Iterator[tuple[Image | Clip, int, int]]:
        """Yield each still or clip, with the first and the last of its frames that belong to the sequence."""
        for number, (piece, ends) in enumerate(zip(self.rollout.pieces, self._ends, strict=True)):
            if number == 0 and (isinstance(piece.shown, Image) or ends[-1] == 0):
                yield self.rollout.start, 0, 0
            first, last = (0, 0) if isinstance(piece.shown, Image) else (min(number, 1, ends[-1]), ends[-1])
            yield piece.shown, first, last

    def _pixels(self, wanted: Collection[int]) -> Iterator[tuple[int, Pixels]]:
        offset = 0
        for shown, first, last in self._parts():
            if own := {index - offset + first for index in wanted if 0 <= index - offset <= last - first}:
                decoded = [(0, images.decode(shown))] if isinstance(shown, Image) else video.pixels_at(shown, own)
                yield from ((index + offset - first, pixels) for index, pixels in decoded)
            offset += last - first + 1
