"""Reads the frames inside a step's clip, in one pass: some with probes, and all for cuts."""

from collections.abc import Sequence

from dualexam.core import Colour, Frozen, Image, View
from dualexam.core.grade import FrameReading
from dualexam.core.record import Shot
from dualexam.vision.reader import FrameInView, ProbeReader

HARD_CUT = 22
"""The mean absolute difference in grey between adjacent frames, of 255."""
_SCREENED = 280
"""The width at which every frame is searched for colours."""


class ClipToScan(Frozen):
    shot: Shot
    view: View | None
    indices: tuple[int, ...]
    """Of the frames that the probes read."""
    colours: tuple[Colour, ...] = ()
    """For each, they also read the frame that has the most of it, so that a brief glimpse is not missed."""
    follows: Image | None = None
    """The generated frame before the first."""


class ClipScan(Frozen):
    frames: dict[int, FrameReading]
    """By index, in order."""
    cuts: int


class ClipScanner:
    version = f"watcher/1 ({ProbeReader.version})"
    reading = ClipScan

    def read(self, evidence: ClipToScan) -> ClipScan:
        import cv2

        from dualexam.media import images, video
        from dualexam.vision.colours import Painted

        def probed(pixels: images.Pixels) -> FrameReading:
            assert evidence.view is not None
            height, width = pixels.shape[:2]  # A PNG would take longer to make than to read.
            data = b"P6 %d %d 255\n" % (width, height) + pixels.tobytes()
            frame = Image.of(data, "image/x-portable-pixmap", width=width, height=height)
            return ProbeReader().read(FrameInView(frame=frame, view=evidence.view))

        frames, most, cuts = dict[int, FrameReading](), dict[Colour, tuple[int, int, images.Pixels]](), 0
        before = cv2.cvtColor(images.decode(evidence.follows), cv2.COLOR_RGB2GRAY) if evidence.follows else None
        for index, pixels in enumerate(video.pixels_between(*evidence.shot), evidence.shot.first):
            grey, (height, width) = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), pixels.shape[:2]
            if before is not None:
                cuts += cv2.mean(cv2.absdiff(grey, images.resize(before, width, height)))[0] >= HARD_CUT
            before = grey
            if index in evidence.indices:
                frames[index] = probed(pixels)
            if evidence.colours:
                painted = Painted(images.resize(pixels, _SCREENED, max(1, _SCREENED * height // width)))
                for colour in evidence.colours:
                    if (count := cv2.countNonZero(painted.mask(colour))) > most.get(colour, (0,))[0]:
                        most[colour] = count, index, pixels
        for _, index, pixels in most.values():
            frames[index] = frames.get(index) or probed(pixels)
        return ClipScan(frames=dict(sorted(frames.items())), cuts=cuts)


def indices_at(shot: Shot, shares: Sequence[float]) -> tuple[int, ...]:
    return tuple(shot.first + round(share * (shot.last - shot.first)) for share in shares)


def evenly(count: int) -> list[float]:
    """Shares of a clip, between its ends."""
    return [number / (count + 1) for number in range(1, count + 1)]
