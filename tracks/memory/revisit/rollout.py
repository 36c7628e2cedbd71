"""Joins all that a generator drew in one episode into one sequence of frames, with a commanded pose for each."""

import itertools
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from typing import Self

import cv2

from dualexam.core import CameraPath, Clip, Frozen, Image, InvalidError, Record, UnsupportedError
from dualexam.core.environment import Landmark, Surveyed
from dualexam.core.record import Generated
from dualexam.media import images, video
from dualexam.media.images import Pixels
from dualexam.media.poses import Track, part_of

from .pairs import Mined, mine
from .similarity import DecodedClip
from .spec import RevisitSpec
from .spool import Spool

_GREY_WIDTH = 320
_LEAST_SIDE = 32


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
    depth: float
    landmarks: tuple[Landmark, ...]

    @classmethod
    def of(cls, record: Record) -> Self:
        """Return the rollout that a record holds."""
        assert isinstance(record.case.spec, RevisitSpec)
        revisit, start, pieces = record.case.spec.revisit, record.frames[0], []
        cameras = [revisit.camera or each.cue.camera_path(start) for each in record.steps if each.cue]
        for step, group in itertools.groupby(record.of(Generated), lambda event: event.step):
            parts = list(group)
            for part, event in enumerate(parts):
                covered = cameras[step - 1 : step - 1 + len(event.frames)]
                own = covered if len(parts) == 1 else [part_of(cameras[step - 1], part, len(parts))]
                pieces.append(Piece(shown=event.generation.clip, cameras=tuple(own), ends=event.generation.ends))
        surveyed = Surveyed.model_validate({"landmarks": record.steps[0].state.get("landmarks", ())})
        return cls(start=start, pieces=tuple(pieces), depth=revisit.depth, landmarks=surveyed.landmarks)


class Decoding(ExitStack):
    """A rollout's frames, decoded when a reader first needs them, and only once for all readers."""

    def __init__(self, rollout: Rollout) -> None:
        super().__init__()
        self.rollout = rollout

    @cached_property
    def ends(self) -> list[tuple[int, ...]]:
        """The last frame of each camera path, within each piece. A still counts as frame 1 of a clip."""
        return [
            (1,) if isinstance(piece.shown, Image) else piece.ends or (len(video.timestamps(piece.shown)) - 1,)
            for piece in self.rollout.pieces
        ]

    @cached_property
    def track(self) -> Track:
        """The commanded pose of every frame."""
        ends = [0]
        for own in self.ends:
            ends += [ends[-1] + max(end, 1) for end in own]
        return Track.of([camera for piece in self.rollout.pieces for camera in piece.cameras], ends[1:])

    @cached_property
    def mined(self) -> Mined:
        """The pairs of frames to compare. Reading it raises `UnsupportedError` if there are none."""
        try:
            return mine(self.track.poses)
        except ValueError as problem:
            frames = len(self.track.poses)
            raise UnsupportedError(
                f"its {frames} frames give no pairs to compare: {problem}. It needs a video"
            ) from None

    @cached_property
    def spools(self) -> tuple[Spool, Spool]:
        """Two spools: the frames that are in a pair, and a small grey copy of every frame."""
        wanted = {frame for pairs in self.mined.pairs.values() for pair in (*pairs, self.mined.home) for frame in pair}
        frames, greys = self.enter_context(Spool()), self.enter_context(Spool())
        decoded = self._pixels()
        first, second = next(decoded), next(decoded)
        height, width = second.shape[:2]
        if min(height, width) < _LEAST_SIDE:
            raise InvalidError(f"its frames are {width} × {height}, too small to compare")
        for index, pixels in enumerate(itertools.chain([first, second], decoded)):
            if index in wanted:
                frames[index] = images.resize(pixels, width, height)
            grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
            greys[index] = images.resize(grey, _GREY_WIDTH, max(_LEAST_SIDE, round(_GREY_WIDTH * height / width)))
        return frames, greys

    @property
    def footage(self) -> DecodedClip:
        """The paired frames with their poses, as the metrics take them."""
        return DecodedClip(
            self.spools[0], self.track.poses, self.rollout.pieces[0].cameras[0].lens, self.rollout.landmarks
        )

    def _pixels(self) -> Iterator[Pixels]:
        for number, (piece, ends) in enumerate(zip(self.rollout.pieces, self.ends, strict=True)):
            if number == 0 and (isinstance(piece.shown, Image) or ends[-1] == 0):
                yield images.decode(self.rollout.start)
            if isinstance(piece.shown, Image):
                yield images.decode(piece.shown)
            else:
                yield from video.pixels_between(piece.shown, min(number, 1, ends[-1]), ends[-1])
