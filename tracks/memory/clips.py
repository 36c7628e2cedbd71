"""Scans a step's clip in one pass: probes read some of its frames, and all of them are checked for cuts."""

from collections.abc import Sequence

from dualexam.core import Colour, Frozen, Image, View
from dualexam.core.grade import FrameReading
from dualexam.core.record import Shot
from dualexam.vision.reader import FrameInView, ProbeReader

HARD_CUT = 22
"""The mean absolute difference in grey, out of 255, from which two adjacent frames count as a cut."""
_SEARCH_WIDTH = 280
"""The width in pixels at which every frame is searched for colours."""


class ClipToScan(Frozen):
    """A clip, and what to look for in it."""

    shot: Shot
    view: View | None
    indices: tuple[int, ...]
    """The indices of the frames that the probes read."""
    colours: tuple[Colour, ...] = ()
    """The probes also read the frame that has the most of each of these colours, so that no glimpse is missed."""
    follows: Image | None = None
    """The generated frame that comes before the clip's first one."""


class ClipScan(Frozen):
    """The readings of a clip's chosen frames, and its number of hard cuts."""

    frames: dict[int, FrameReading]
    """The readings by frame index, in order."""
    cuts: int


class ClipScanner:
    """The reader that scans a clip."""

    version = f"watcher/1 ({ProbeReader.version})"
    reading = ClipScan

    def read(self, evidence: ClipToScan) -> ClipScan:
        """Decode the clip once, read the chosen frames with the probes, and count the hard cuts."""
        import cv2

        from dualexam.media import images, video
        from dualexam.vision.colours import Painted

        def probed(pixels: images.Pixels) -> FrameReading:
            assert evidence.view is not None
            height, width = pixels.shape[:2]
            # The frame is left uncompressed, because encoding a PNG would take longer than reading the frame.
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
                painted = Painted(images.resize(pixels, _SEARCH_WIDTH, max(1, _SEARCH_WIDTH * height // width)))
                for colour in evidence.colours:
                    if (count := cv2.countNonZero(painted.mask(colour))) > most.get(colour, (0,))[0]:
                        most[colour] = count, index, pixels
        for _, index, pixels in most.values():
            frames[index] = frames.get(index) or probed(pixels)
        return ClipScan(frames=dict(sorted(frames.items())), cuts=cuts)


def indices_at(shot: Shot, shares: Sequence[float]) -> tuple[int, ...]:
    """Return the index of the frame at each of these shares of a shot, from 0 at its start to 1 at its end."""
    return tuple(shot.first + round(share * (shot.last - shot.first)) for share in shares)


def evenly(count: int) -> list[float]:
    """Return `count` evenly spaced shares of a clip, without its two ends."""
    return [number / (count + 1) for number in range(1, count + 1)]
