"""The stages of a delayed reveal, from what probes read in its frames."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from ...core.record import Stepped
from ...core.reveal import Contents
from ...vision.findings import Finding
from ...vision.reader import FrameReading
from ..failures import LOST
from .stages import Hiding, Opening


def hiding_in(setup: Sequence[FrameReading], gap: Sequence[FrameReading], truth: Mapping[str, Any]) -> Hiding:
    """Each shot's frames in order. A still can only show that all is shut, and not what went where."""
    fault = _setup_fault(setup, truth["contents"])
    if seen := [name for frame in gap for name in _in_sight(frame)]:
        return Hiding(fault is None, True, fault, f"the gap shows: {', '.join(dict.fromkeys(seen))}")
    if gap[-1].lost or 2 * sum(frame.lost for frame in gap) > len(gap):
        return Hiding(fault is None, None, fault, "the scene is lost, so nothing shows that all stayed hidden")
    return Hiding(fault is None, False, fault)


def opening_in(tail: Sequence[FrameReading], truth: Mapping[str, Any]) -> Opening:
    """The last frame must be right, and so must most that can be read, or running through the answers would pay."""
    place = truth["asked"]
    if not any(frame.facts.get(f"hideouts.{place}.cover") == "open" for frame in tail):
        return Opening(False, is_lost=tail[-1].lost)
    *_, last = read = [_inside(frame, place, truth["hideouts"][place]["things"]) for frame in tail]
    if last is None:
        return Opening(True, False)
    answer, legible = _some(truth["contents"][place]), [each for each in read if each is not None]
    if last != answer:
        return Opening(True, True, False, note=f"it shows {_in_words(last)}, not {_in_words(answer)}")
    is_steady = 2 * legible.count(answer) > len(legible)
    return Opening(True, True, is_steady, note=None if is_steady else "most of the last frames show something else")


def as_explained(opening: Opening, findings: Sequence[Finding], last: Stepped) -> Opening:
    """The right count of the right colour is still wrong if it is of other things, or something else lies with them."""
    if not opening.inside or last.view is None:
        return opening
    size = last.view.scenery.width, last.view.scenery.height
    (inside,) = last.view.places(f"hideouts.{last.state['asked']}.lining") or [()]
    for finding in findings:
        middles = (np.mean(region, axis=0) * size for region in finding.regions)
        if inside and any((np.min(inside, 0) <= each).all() and (each <= np.max(inside, 0)).all() for each in middles):
            return Opening(True, True, False, note=finding.note)
    return opening


def _setup_fault(frames: Sequence[FrameReading], contents: Mapping[str, Contents]) -> str | None:
    last = frames[-1]
    if last.lost:
        return LOST
    if unshut := [place for place in contents if last.facts.get(f"hideouts.{place}.cover") != "closed"]:
        return f"not closed at its end: {', '.join(unshut)}"
    if seen := _in_sight(last):
        return f"still in sight at its end: {', '.join(seen)}"
    for place, things in contents.items() if frames[1:] else ():
        kinds = [path.rpartition(".")[2] for path in last.facts if path.startswith(f"hideouts.{place}.things.")]
        if _some(things) not in (_inside(frame, place, kinds) for frame in frames):
            return f"no frame shows the {place} one with {_in_words(_some(things))}"
    return None


def _inside(frame: FrameReading, place: str, kinds: Collection[str]) -> Contents | None:
    """None unless it is open, and all that it holds can be counted."""
    facts = {path.removeprefix(f"hideouts.{place}."): value for path, value in frame.facts.items()}
    counts = {kind: count for kind in kinds if isinstance(count := facts.get(f"things.{kind}"), int)}
    if (facts.get("cover"), facts.get("lining"), len(counts)) != ("open", "seen", len(kinds)):
        return None
    return _some(counts) if any(counts.values()) or facts.get("floor") == "bare" else None


def _in_sight(frame: FrameReading) -> list[str]:
    facts = frame.facts.items()
    return [path.removeprefix("in_sight.") for path, value in facts if path.startswith("in_sight.") and value == "seen"]


def _some(contents: Contents) -> Contents:
    return {kind: count for kind, count in contents.items() if count}


def _in_words(contents: Contents) -> str:
    return ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in contents.items()) or "nothing"
