"""Finds the result of each stage of a delayed reveal, from the probes' readings or from a judge's answers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from dualexam.core.grade import Finding, FrameReading
from dualexam.core.record import Stepped, shot_of
from dualexam.core.reveal import GAP, REVEAL, SETUP, Contents
from dualexam.grading.failures import LOST
from dualexam.grading.readings import shots_of

from ..clips import evenly
from ..last_shot import task_of, words_of
from ..questions import JudgeSession

RevealDiagnosis = Literal[
    "correct",
    "bad setup",
    "leaked",
    "never opened",
    "opened but unreadable",
    "opened onto the wrong state",
    "scene lost",
]

TAIL = (0.90, 0.93, 0.95, 0.97, 0.99, 0.995)
"""The shares of the last shot at which it is read."""

_JUDGED_SHARES = evenly(8)
"""The shares of the setup and of the gap at which a judge is shown a frame."""


@dataclass(frozen=True)
class HidingStage:
    """The result of the first two shots: the setup and the gap."""

    setup: bool
    leak: bool | None
    """Whether the gap shows what should stay hidden. It is None if the gap could not be read."""
    setup_note: str | None = None
    leak_note: str | None = None


@dataclass(frozen=True)
class OpeningStage:
    """The result of the last shot: whether the hiding place opens, can be read, and holds the right things.

    Each of the three is None if the one before it failed.
    """

    move: bool
    readable: bool | None = None
    inside: bool | None = None
    is_lost: bool = False
    note: str | None = None

    @property
    def diagnosis(self) -> RevealDiagnosis:
        """The diagnosis of the last shot alone."""
        if not self.move:
            return "scene lost" if self.is_lost else "never opened"
        return "correct" if self.inside else "opened onto the wrong state" if self.readable else "opened but unreadable"


@dataclass(frozen=True)
class Stages:
    """The results of all the stages of an episode."""

    hiding: HidingStage | None
    """The result of the first two shots, or None for a revision's candidate."""
    opening: OpeningStage
    reread: OpeningStage | None
    """The last shot as a second judge read it, if the run has one."""
    cuts: int | None
    """The number of hard cuts in the clips, or None for stills."""

    @property
    def diagnosis(self) -> RevealDiagnosis:
        """The diagnosis of the first stage that failed, or `correct`."""
        if self.hiding and not self.hiding.setup:
            return "bad setup"
        if self.hiding and self.hiding.leak is not False:
            return "leaked" if self.hiding.leak else "scene lost"
        return self.opening.diagnosis


def hiding_in(setup: Sequence[FrameReading], gap: Sequence[FrameReading], truth: Mapping[str, Any]) -> HidingStage:
    """Return the result of the setup and the gap, from the readings of their frames in order.

    A still can only show that everything is shut, and not what went where.
    """
    fault = _setup_fault(setup, truth["contents"])
    if seen := [name for frame in gap for name in _in_sight(frame)]:
        return HidingStage(fault is None, True, fault, f"the gap shows: {', '.join(dict.fromkeys(seen))}")
    if gap[-1].lost or 2 * sum(frame.lost for frame in gap) > len(gap):
        return HidingStage(fault is None, None, fault, "the scene is lost, so nothing shows that all stayed hidden")
    return HidingStage(fault is None, False, fault)


def opening_in(tail: Sequence[FrameReading], truth: Mapping[str, Any]) -> OpeningStage:
    """Return the result of the last shot, from the readings of its last frames.

    The last frame must be right, and so must most of those that can be read. Otherwise a generator would gain by
    showing one answer after another.
    """
    place = truth["asked"]
    if not any(frame.facts.get(f"hideouts.{place}.cover") == "open" for frame in tail):
        return OpeningStage(False, is_lost=tail[-1].lost)
    *_, last = read = [_inside(frame, place, truth["hideouts"][place]["things"]) for frame in tail]
    if last is None:
        return OpeningStage(True, False)
    answer, legible = _nonzero(truth["contents"][place]), [each for each in read if each is not None]
    if last != answer:
        return OpeningStage(True, True, False, note=f"it shows {_in_words(last)}, not {_in_words(answer)}")
    is_steady = 2 * legible.count(answer) > len(legible)
    return OpeningStage(
        True, True, is_steady, note=None if is_steady else "most of the last frames show something else"
    )


def as_explained(opening: OpeningStage, findings: Sequence[Finding], last: Stepped) -> OpeningStage:
    """Turn a right opening into a wrong one if a finding lies inside the hiding place.

    The right count of the right colour is still wrong if the things are of another kind, or something else lies with
    them.
    """
    if not opening.inside or last.view is None:
        return opening
    size = last.view.scenery.width, last.view.scenery.height
    (inside,) = last.view.places(f"hideouts.{last.state['asked']}.lining") or [()]
    for finding in findings:
        middles = (np.mean(region, axis=0) * size for region in finding.regions)
        if inside and any((np.min(inside, 0) <= each).all() and (each <= np.max(inside, 0)).all() for each in middles):
            return OpeningStage(True, True, False, note=finding.note)
    return opening


def ask_hiding(session: JudgeSession) -> HidingStage:
    """Ask a judge whether the setup was done, and whether any clip of the gap shows what is hidden."""
    record = session.record
    setup = session.ask("setup", SETUP, words_of(record, SETUP), shot=shot_of(record, SETUP), shares=_JUDGED_SHARES)
    leaks = {
        session.ask("leak", GAP, words_of(record, GAP), first=SETUP, shot=shot, shares=_JUDGED_SHARES)
        for shot in (*shots_of(record, GAP)[:-1], shot_of(record, GAP))
    }
    return HidingStage(setup == "yes", True if "yes" in leaks else None if "unknown" in leaks else False)


def ask_opening(session: JudgeSession) -> OpeningStage:
    """Ask a judge whether the hiding place opens, whether it can be read, and what it holds.

    The judge sees nothing from before the end of the gap. It is asked about every possible answer, so that always
    saying yes earns nothing.
    """
    task, shot = task_of(session.record), shot_of(session.record, REVEAL)

    def ask(name: str, answer: str = "") -> str:
        prompt = f"{task.actor} {task.operation}"
        return session.ask(name, REVEAL, prompt, first=GAP, shot=shot, shares=TAIL, answer=answer)

    if (move := ask("move")) != "yes":
        return OpeningStage(False, is_lost=move == "unknown")
    if ask("readable") != "yes":
        return OpeningStage(True, False)
    seen = [answer for answer in sorted((task.target, *task.others)) if ask("inside", answer) == "yes"]
    is_right = seen == [task.target]
    return OpeningStage(
        True, True, is_right, note=None if is_right else f"it shows {' and '.join(seen) or 'no answer'}"
    )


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
        if _nonzero(things) not in (_inside(frame, place, kinds) for frame in frames):
            return f"no frame shows the {place} one with {_in_words(_nonzero(things))}"
    return None


def _inside(frame: FrameReading, place: str, kinds: Collection[str]) -> Contents | None:
    """Return what a hiding place holds, or None unless it is open and all of that can be counted."""
    facts = {path.removeprefix(f"hideouts.{place}."): value for path, value in frame.facts.items()}
    counts = {kind: count for kind in kinds if isinstance(count := facts.get(f"things.{kind}"), int)}
    if (facts.get("cover"), facts.get("lining"), len(counts)) != ("open", "seen", len(kinds)):
        return None
    return _nonzero(counts) if any(counts.values()) or facts.get("floor") == "bare" else None


def _in_sight(frame: FrameReading) -> list[str]:
    facts = frame.facts.items()
    return [path.removeprefix("in_sight.") for path, value in facts if path.startswith("in_sight.") and value == "seen"]


def _nonzero(contents: Contents) -> Contents:
    return {kind: count for kind, count in contents.items() if count}


def _in_words(contents: Contents) -> str:
    phrases = (f"{count} {kind}s" if count > 1 else f"{count} {kind}" for kind, count in contents.items())
    return ", ".join(phrases) or "nothing"
