"""The readers of generated frames and clips, and the evidence that they take. OpenCV is loaded only when they read."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, assert_never

from pydantic import Field, JsonValue

from ..core import (
    Clip,
    Colour,
    Count,
    Frozen,
    Glyphs,
    Image,
    Level,
    Offset,
    Period,
    Reference,
    Swatch,
    View,
    Writing,
    Zones,
)
from ..core.grade import ClipReading, FrameReading
from ..core.probes import AWAY, HERE
from ..core.record import Shot

if TYPE_CHECKING:
    from ..media.images import Pixels
    from ..media.video import Playhead
    from .align import Aligned
    from .clips import Frame
    from .colours import Painted
    from .layers import Layers


class FrameInView(Frozen):
    """The evidence for `ProbeReader`: a generated frame, and the view that says what to read in it."""

    frame: Image
    view: View
    shot: Shot | None = Field(default=None, exclude_if=lambda shot: shot is None)
    """The step's clip, if it has one and a probe is timed."""
    reference: Reference | None = Field(default=None, exclude_if=lambda reference: reference is None)
    """The true look of the step. With it, the whole frame is checked. Without it, only the facts are read."""


class ProbeReader:
    """Reads the facts and the faults in one frame."""

    version = "probes/6"
    reading = FrameReading

    def read(self, evidence: FrameInView) -> FrameReading:
        """Decode a frame, and return its reading."""
        from ..media.images import decode

        return read_pixels(decode(evidence.frame), evidence.view, evidence.reference, evidence.shot)


class ClipInView(Frozen):
    """The evidence for `ClipReader`: one step's clip, and the true states before and after it."""

    shots: tuple[Shot, ...]
    """One step's clip, or its parts in order."""
    follows: Image
    """The frame that the clip continues from."""
    before: tuple[View, Reference]
    after: tuple[View, Reference]


class ClipReader:
    """Reads what happens during one step's clip. It decodes a long video only once, if it gets the steps in order."""

    version = f"clips/1 ({ProbeReader.version})"
    reading = ClipReading

    def __init__(self) -> None:
        self._playheads: dict[Clip, Playhead] = {}

    def read(self, evidence: ClipInView) -> ClipReading:
        """Decode a step's clip, and return its reading."""
        from ..media.images import decode
        from .clips import read_frames

        return read_frames(self._frames(evidence), decode(evidence.follows), evidence.before, evidence.after)

    def _frames(self, evidence: ClipInView) -> "Iterator[Frame]":
        from ..media.video import Playhead
        from .clips import Frame

        view, elapsed = evidence.after[0], 0.0
        longest = 900 if view.objects else 480
        for shot in evidence.shots:
            self._playheads = {shot.clip: self._playheads.get(shot.clip) or Playhead(shot.clip)}
            start = None
            for number, time, pixels in self._playheads[shot.clip].play(shot.first, shot.last, longest):
                start = time - elapsed if start is None else start
                # Only the last part can be shown beside a failure, so frames of earlier parts point to its first frame.
                yield Frame(number if shot is evidence.shots[-1] else 0, time - start, pixels)
            elapsed = time - (start or 0.0) + 0.2


def read_pixels(
    pixels: "Pixels", view: View, reference: Reference | None = None, shot: Shot | None = None
) -> FrameReading:
    """Read a frame that is already decoded. The other arguments are those of `FrameInView`."""
    from .align import MAX_DRIFT
    from .colours import painted_in
    from .explanation import findings_in, shows_another_place, spoilt_counts
    from .layers import layers_of, scenery_of
    from .own_picture import finder_of, outlines_in, read_objects

    scenery = scenery_of(view.scenery, view.moving)
    aligned = scenery.align(pixels)
    if aligned is None:
        has_left = view.viewpoint and view.may_leave and shows_another_place(pixels, scenery)
        return FrameReading(facts={view.viewpoint: AWAY}) if has_left else FrameReading(lost=True)
    placement, outlines = aligned.placement, {}
    if view.objects:
        size = finder_of(view).size
        found = finder_of(view).find(aligned.align_other(pixels, *size), placement.in_view(*size))
        facts, findings = read_objects(aligned, layers_of(view, reference or Reference(frame=view.scenery)), found)
        outlines = outlines_in(found)
    else:
        painted = painted_in(aligned.pixels, view, aligned.colour_noise)
        layers = layers_of(view, reference) if reference and not view.may_leave else None
        read = _facts(view, shot, aligned, painted, layers.pixels if layers else None)
        facts = {path: value for path, value in read if value is not None}
        findings = findings_in(aligned, painted, layers, partial(_is_misread, facts, layers)) if layers else []
        for path in spoilt_counts(view, findings):
            facts.pop(path, None)
    if view.viewpoint:
        facts[view.viewpoint] = AWAY if placement.drift > MAX_DRIFT else HERE
    warp = placement.stored_warp
    drift = round(placement.drift, 4)
    return FrameReading(facts=facts, drift=drift, warp=warp, findings=tuple(findings), outlines=outlines)


def _is_misread(facts: dict[str, JsonValue], layers: "Layers", colour: Colour) -> bool:
    """Return whether any fact about a colour is read otherwise than it is in the true frame."""
    true = _true_facts(layers.reference.frame, layers.view)
    return any(facts.get(path) != true.get(path) for path in layers.view.paths_of(colour) if path in layers.view.paths)


@lru_cache(maxsize=32)
def _true_facts(frame: Image, view: View) -> dict[str, JsonValue]:
    return ProbeReader().read(FrameInView(frame=frame, view=view)).facts


def _facts(
    view: View, shot: Shot | None, aligned: "Aligned", painted: "Painted", true: "Pixels | None"
) -> Iterator[tuple[str, JsonValue]]:
    from . import objects
    from .colours import painted_scenery
    from .glyphs import read_glyphs

    for probe in view.probes:
        match probe:
            case Glyphs():
                yield from read_glyphs(probe, aligned).items()
            case Zones():
                yield probe.path, objects.read_zones(probe, aligned, painted, painted_scenery(view.scenery))
            case Offset():
                yield probe.path, objects.read_offset(probe, aligned, painted)
            case Swatch():
                yield probe.path, objects.read_swatch(probe, aligned, painted)
            case Count():
                yield probe.path, objects.read_count(probe, aligned, painted)
            case Level():
                yield probe.path, objects.read_level(probe, aligned, painted)
            case Writing():
                from .writing import read_writing

                yield probe.path, read_writing(probe, aligned, true)
            case Period():
                if shot:
                    yield probe.path, objects.read_period(probe, shot, aligned)
            case _:
                assert_never(probe)
