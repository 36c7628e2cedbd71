"""Makes frames and clips whose verdicts are known: right ones, and ones with a single fault. All are augmented."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial

import numpy as np

from dualexam.core import PLAYER, Action, Case, Generation, Image, Readings, Record, Shadow, Verdict, View
from dualexam.core.actions import parse_action
from dualexam.core.base import JsonObject
from dualexam.core.grade import ClipReading, Finding, FrameReading
from dualexam.core.probes import AWAY
from dualexam.core.record import Generated, Shot
from dualexam.grading.facts import timelines
from dualexam.grading.trace import Trace, value_at
from dualexam.media import images, video
from dualexam.runtime.script import start_shadow
from dualexam.vision.reader import ClipInView, ClipReader, FrameInView, ProbeReader

from ..checks import draw_with_control
from .scenes import LayeredClip, LayeredFrame, Rng, differing
from .sets import SETS, Harmless, SetName

RIGHT = "right"
"""The name of the fault of a trial that has none."""
IGNORED, UNDONE, REPLACED = "action-ignored", "change-undone", "scene-replaced"
"""The faults that every environment has. Its own are its `fault_NAME` methods."""
_TIMED_FPS = 8
_FRAME_COUNTS = (8, 8, 12, 20)
"""The numbers of frames with which a step's clip may be drawn."""
_LOCAL_FAULT = 0.03
"""A fault that touches less than this share of a clip's frame is kept in view, since a crop could remove it."""
_PAINTED_FINDING = Finding(type="scenery", note="a fault was painted in", tiles=(0,))
TrialPoint = tuple[float, float]


@dataclass(frozen=True)
class Trial:
    """One frame or clip to put to a grader, at one step of a script."""

    script: "Script"
    step: int
    fault: str
    frame: Image
    shot: Shot | None
    augmentation: Harmless
    due: dict[str, Verdict]
    """The verdict that a reader which makes no mistake would give each check at this step."""
    follows: Image | None = None
    """The frame before the clip, if the whole clip is graded."""

    @property
    def is_painted(self) -> bool:
        """Whether its fault was painted in. That may spoil a fact too, so it is not known which check must fail."""
        return self.fault in self.script.painted_faults

    @property
    def record(self) -> Record:
        """The script, with this trial's frame or clip at its step."""
        ends = (self.shot.last,) if self.shot else ()
        made = Generated(
            step=self.step,
            generation=Generation(clip=self.shot.clip if self.shot else self.frame, ends=ends),
            frames=(self.frame,),
        )
        events = self.script.record.events
        return Record(self.script.case, [made if e.kind == made.kind and e.step == self.step else e for e in events])

    def read(self) -> tuple[FrameReading, ClipReading | None]:
        """Return the probes' reading of the frame, and of the clip if the whole clip is graded."""
        before, after = self.script.record.steps[self.step - 1 : self.step + 1]
        assert before.view and before.reference and after.view and after.reference
        shot = self.shot if after.view.timed_paths else None
        frame = ProbeReader().read(FrameInView(frame=self.frame, view=after.view, shot=shot, reference=after.reference))
        if self.follows is None or self.shot is None:
            return frame, None
        ends = {"before": (before.view, before.reference), "after": (after.view, after.reference)}
        return frame, ClipReader().read(ClipInView(shots=(self.shot,), follows=self.follows, **ends))

    def verdicts(self, frame: FrameReading, clip: ClipReading | None = None) -> dict[str, Verdict]:
        """Return each check's verdict at its step, with every other step read as it truly is."""
        record, step = self.record, self.step
        frames = {each.step: _ideal_reading(each.state, each.view.paths if each.view else []) for each in record.steps}
        lines = timelines(Trace(record, Readings(frames=frames | {step: frame}, clips={step: clip} if clip else {})))
        return {check: line[step] for check, line in lines.items() if line.get(step, "inapplicable") != "inapplicable"}


class Script:
    """The true steps of one case, from which trials are made with the faults of one set."""

    def __init__(self, case: Case, which: SetName = "first") -> None:
        self.case, self._set = case, SETS[which]
        self.painted_faults = {*self._set.pictures, *self._set.clips}

    @cached_property
    def record(self) -> Record:
        """The record of the script, with each step's true state, view and reference."""
        return draw_with_control(self.case, "frozen")

    @cached_property
    def actions(self) -> list[Action]:
        """The script's actions, in order."""
        return [parse_action(step.cue.action, self.case.actions) for step in self.record.steps if step.cue]

    def faults(self, *, in_clips: bool = False) -> list[str]:
        """Return the names of the faults of a still, or of those in the course of a clip."""
        own = [IGNORED, UNDONE, REPLACED, *self.case.environment.offers("fault")]
        return (
            [*self._set.clips]
            if in_clips
            else [*(own if self._set.script_faults is None else self._set.script_faults), *self._set.pictures]
        )

    def true_frame(self, step: int) -> Image:
        """Return the true frame after a step."""
        with self._world(self.actions[:step]) as world:
            return world.frame()

    def footage(self, step: int, count: int, rng: Rng | None = None) -> tuple[Image, list[images.Pixels]]:
        """Return the true frame before a step, and `count` frames of the step. With an `rng`, their look is varied."""
        with self._world(self.actions[: step - 1]) as world:
            if rng:
                world.vary(rng)
            first = world.frame()
            world.apply({PLAYER: self.actions[step - 1]})
            return first, list(
                world.arrays(count) if hasattr(world, "arrays") else map(images.decode, world.frames(count))
            )

    def trial(self, fault: str, rng: Rng, others: Sequence[Case], *, is_clip: bool = False) -> Trial | None:
        """Make a trial at a step where the fault makes a difference that is in view, or return None if there is none.

        Where a fault needs another scene, that is the first frame of one of the `others`.
        """
        steps = (rng.permutation(len(self.actions)) + 1).tolist()
        for step in steps[: 3 if is_clip else None]:  # Few steps are tried for a clip, since each must be drawn.
            view = self.record.steps[step].view
            if view is None or (view.may_leave and fault not in (RIGHT, IGNORED)):
                continue
            if is_clip:
                trial = self._clip(step, fault, rng, others)
            elif fault in self._set.pictures:
                trial = self._painted(step, fault, rng, others)
            else:
                trials = (self._still(world, step, fault, rng, others) for world in self._worlds(step, fault, rng))
                trial = next(trials, None)
            if trial:
                return trial
        return None

    def _still(self, world: Shadow, step: int, fault: str, rng: Rng, others: Sequence[Case]) -> Trial | None:
        stepped, state = self.record.steps[step], world.state().model_dump(mode="json")
        assert stepped.view is not None and stepped.cue is not None
        view = stepped.view
        has_left = view.viewpoint and not view.may_leave and value_at(state, view.viewpoint) == AWAY
        ideal = (
            FrameReading(lost=True)
            if fault == REPLACED or has_left
            else _ideal_reading(state, view.paths + view.timed_paths)
        )
        if fault not in (RIGHT, REPLACED) and ideal == _ideal_reading(stepped.state, list(ideal.facts)):
            return None
        world.vary(rng)
        augmentation, shot = self._set.draw_augmentation(rng, kept_by(view)), None
        if fault == REPLACED:
            frame = augmentation.frame(self._other(others, rng))
        elif view.timed_paths:
            count = round(stepped.cue.seconds * _TIMED_FPS)
            shot = Shot(augmentation.clip(list(world.frames(count)), _TIMED_FPS), 0, count - 1)
            (frame,) = video.frames_at(shot.clip, [shot.last])
        else:
            frame = augmentation.frame(world.frame())
        return _with_due_verdicts(Trial(self, step, fault, frame, shot, augmentation, {}), ideal)

    def _painted(self, step: int, fault: str, rng: Rng, others: Sequence[Case]) -> Trial | None:
        scene = self._scene(step, others, rng)
        if scene.view.timed_paths or (spoilt := self._set.pictures[fault](scene, rng)) is None:
            return None
        augmentation = self._set.draw_augmentation(
            rng, [*kept_by(scene.view), *_extent(differing(spoilt, scene.pixels))]
        )
        trial = Trial(self, step, fault, augmentation.frame(images.encode_uncompressed(spoilt)), None, augmentation, {})
        return _with_due_verdicts(
            trial, _ideal_reading(self.record.steps[step].state, scene.view.paths, _PAINTED_FINDING)
        )

    def _clip(self, step: int, fault: str, rng: Rng, others: Sequence[Case]) -> Trial | None:
        stepped, before, after = self.record.steps[step], *(self._scene(at, others, rng) for at in (step - 1, step))
        assert stepped.cue is not None
        if before.view.may_leave and fault != RIGHT:
            return None
        is_timed, seconds = bool(after.view.timed_paths), stepped.cue.seconds
        count = (
            round(seconds * _TIMED_FPS)
            if is_timed
            else int(rng.choice(_FRAME_COUNTS))
            if fault == RIGHT
            else _FRAME_COUNTS[0]
        )
        kept = [*kept_by(before.view), *kept_by(after.view)]
        if fault == RIGHT:
            first, drawn = self.footage(step, count, rng)
            frames = list(map(images.encode_uncompressed, drawn))
            if not is_timed:  # A right clip may start its action late, and finish it early.
                frames = [*[first] * int(rng.integers(3)), *frames, *frames[-1:] * int(rng.integers(3))]
        else:
            true = LayeredClip(before, after, count, partial(_true_clip, self, step, count))
            if (spoilt := self._set.clips[fault](true, rng)) is None:
                return None
            first, frames = self.true_frame(step - 1), list(map(images.encode_uncompressed, spoilt))
            if (changed := np.any(list(map(differing, spoilt, true.frames)), axis=0)).mean() < _LOCAL_FAULT:
                kept += _extent(changed)
        augmentation = self._set.draw_augmentation(rng, kept)
        shot = Shot(augmentation.clip([first, *frames], len(frames) / seconds), 1, len(frames))
        follows, last = (images.encode_uncompressed(each) for _, each in video.pixels_at(shot.clip, [0, shot.last]))
        findings = [] if fault == RIGHT else [_PAINTED_FINDING]
        ideal = _ideal_reading(stepped.state, after.view.paths + after.view.timed_paths, *findings)
        return _with_due_verdicts(Trial(self, step, fault, last, shot, augmentation, {}, follows), ideal)

    def _scene(self, step: int, others: Sequence[Case], rng: Rng) -> LayeredFrame:
        stepped, seed = self.record.steps[step], int(rng.integers(2**31))
        assert stepped.view is not None and stepped.reference is not None
        other = cache(lambda: self._other(others, np.random.default_rng(seed)))
        return LayeredFrame(stepped.view, stepped.reference, other)

    def _other(self, others: Sequence[Case], rng: Rng) -> Image:
        if not others:  # With no other scene, this one is used, mirrored and in negative.
            return images.encode(np.ascontiguousarray(255 - images.decode(self.record.frames[0])[:, ::-1]))
        with start_shadow(others[int(rng.integers(len(others)))]) as world:
            return world.frame()

    def _worlds(self, step: int, fault: str, rng: Rng) -> Iterator[Shadow]:
        """Yield the environment after the step was taken with this fault, or nothing if it cannot be."""
        earlier, action = self.actions[: step - 1], self.actions[step - 1]
        if fault == UNDONE and not earlier:
            return
        if fault == UNDONE:
            del earlier[rng.integers(len(earlier))]
        with start_shadow(self.case) as world:
            if script_fault := (self._set.script_faults or {}).get(fault):
                if script_fault(world, self.actions, step, rng):
                    yield world
                return
            if any(world.apply({PLAYER: each}) for each in earlier):
                return
            if fault in (RIGHT, UNDONE, REPLACED):
                is_taken = not world.apply({PLAYER: action})
            elif fault == IGNORED:
                is_taken = not world.apply({})
            else:
                is_taken = getattr(world, world.offers("fault")[fault])(action, rng)
            if is_taken:
                yield world

    def _world(self, actions: Sequence[Action]) -> Shadow:
        world = start_shadow(self.case)
        for action in actions:
            world.apply({PLAYER: action})
        return world


@lru_cache(maxsize=16)
def _true_clip(script: Script, step: int, count: int) -> list[images.Pixels]:
    """Return the frames of a step, which all its faults share."""
    return script.footage(step, count)[1]


def kept_by(view: View) -> list[TrialPoint]:
    """Return the corners of all that a view's probes look at, as shares of the frame."""
    corners = (point for path in view.paths + view.timed_paths for place in view.places(path) for point in place)
    return [(x / view.scenery.width, y / view.scenery.height) for x, y in corners]


def _extent(mask: images.Pixels) -> list[TrialPoint]:
    rows, columns = np.nonzero(mask)
    return [(end(columns) / mask.shape[1], end(rows) / mask.shape[0]) for end in (np.min, np.max) if len(rows)]


def _with_due_verdicts(trial: Trial, ideal: FrameReading) -> Trial:
    return replace(trial, due=trial.verdicts(ideal))


def _ideal_reading(state: JsonObject, paths: Sequence[str], *findings: Finding) -> FrameReading:
    return FrameReading(facts={path: value_at(state, path) for path in paths}, findings=findings)
