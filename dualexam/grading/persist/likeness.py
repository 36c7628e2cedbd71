"""Two readers that compare frames: whether they are of one view, and whether things have kept their outlines."""

from typing import TYPE_CHECKING

from ...core import Frozen, Image, View, Zones
from ...vision.reader import ProbeReader
from ..watching import HARD_CUT

if TYPE_CHECKING:
    from ...media.images import Pixels

_SPECK = 0.06
"""Of a thing's area."""


class Pair(Frozen):
    earlier: Image
    later: Image


class Overlap(Frozen):
    is_shared: bool


class Overlapper:
    """Tells a camera that stayed away from one that came back to another room."""

    version = f"overlap/1 ({ProbeReader.version})"
    reading = Overlap

    def read(self, evidence: Pair) -> Overlap:
        from ...media.images import decode, resize
        from ...vision.align import Scenery

        earlier = decode(evidence.earlier)
        earlier = resize(earlier, 832, max(64, min(832 * earlier.shape[0] // earlier.shape[1], 1664)))
        later = resize(decode(evidence.later), *earlier.shape[1::-1])
        is_aligned = Scenery(earlier, ()).place(later) is not None
        return Overlap(is_shared=is_aligned or abs(earlier.astype(int) - later).mean() < HARD_CUT / 2)


class Return(Frozen):
    first: Image
    """The true first frame."""
    frame: Image
    view: View


class Outlines(Frozen):
    shared: dict[str, float]
    """By path: the intersection over union of a thing's two silhouettes, laid centre on centre."""


class Outliner:
    version = f"outlines/1 ({ProbeReader.version})"
    reading = Outlines

    def read(self, evidence: Return) -> Outlines:
        from ...media.images import decode
        from ...vision.layers import scenery_of

        aligned = scenery_of(evidence.view.scenery, evidence.view.moving).align(decode(evidence.frame))
        if aligned is None:
            return Outlines(shared={})
        then, now = (_silhouettes(pixels, evidence.view) for pixels in (decode(evidence.first), aligned.pixels))
        both = {path: (then[path], now[path]) for path in then if path in now}
        return Outlines(shared={path: round(float((a & b).sum() / (a | b).sum()), 3) for path, (a, b) in both.items()})


def _silhouettes(pixels: "Pixels", view: View) -> "dict[str, Pixels]":
    """Of the largest patch of each thing's colour, moved to the middle of the frame."""
    import cv2
    import numpy as np

    from ...vision.colours import Painted, filled

    painted, found, (height, width) = Painted(pixels), {}, pixels.shape[:2]
    for probe in view.probes:
        if isinstance(probe, Zones):
            mask = cv2.bitwise_and(painted.mask(probe.colour), filled(tuple(probe.zones.values()), height, width))
            _, labels, stats, centres = cv2.connectedComponentsWithStats(mask)
            areas = stats[1:, cv2.CC_STAT_AREA]
            if len(areas) and areas.max() >= _SPECK * probe.area:
                across, down = ((width / 2, height / 2) - centres[1 + areas.argmax()]).round().astype(int)
                found[probe.path] = np.roll(labels == 1 + areas.argmax(), (down, across), (0, 1))
    return found
