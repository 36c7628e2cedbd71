"""Frames whose verdicts are known: right ones, and ones from a world that took one step wrongly. Both are roughened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core import PLAYER, Action, Case, Generation, Image, Record, Shadow, Verdict, View
from ..core.actions import parse_action
from ..core.probes import AWAY
from ..core.record import Generated
from ..core.shots import Shot
from ..core.words import JsonObject
from ..grading import Readings
from ..grading.states import value_at
from ..grading.timeline import timelines
from ..grading.trace import Trace
from ..media import images, video
from ..media.roughening import Roughening
from ..media.second_roughening import SecondRoughening
from ..vision.reader import FrameReading
from .check import draw_case
from .script import start_shadow
from .second_faults import FAULTS

RIGHT = "right"
IGNORED, UNDONE, REPLACED = "action-ignored", "change-undone", "scene-replaced"
"""The faults that every environment has. Its own are its `fault_NAME` methods."""
_FPS = 8


@dataclass(frozen=True)
class Trial:
    script: "Script"
    step: int
    fault: str
    frame: Image
    shot: Shot | None
    roughening: Roughening | SecondRoughening
    due: dict[str, Verdict]
    """What each check must come to at this step, by a reader that makes no mistake."""

    @property
    def record(self) -> Record:
        """The script, with this trial's frame or clip at its step."""
        drawn = Generation(clip=self.shot.clip, ends=(self.shot.last,)) if self.shot else Generation(clip=self.frame)
        made = Generated(step=self.step, generation=drawn, frames=(self.frame,))
        events = self.script.record.events
        return Record(self.script.case, [made if e.kind == made.kind and e.step == self.step else e for e in events])

    def verdicts(self, reading: FrameReading) -> dict[str, Verdict]:
        return _verdicts(self.record, self.step, reading)


class Script:
    """One case's true steps."""

    def __init__(self, case: Case, *, is_second: bool = False) -> None:
        """The second set of roughenings and faults was written without sight of the probes."""
        self.case, self.is_second = case, is_second

    @cached_property
    def record(self) -> Record:
        return draw_case(self.case, "frozen")

    @cached_property
    def actions(self) -> list[Action]:
        return [parse_action(step.cue.action, self.case.actions) for step in self.record.steps if step.cue]

    @property
    def faults(self) -> list[str]:
        return list(FAULTS) if self.is_second else [IGNORED, UNDONE, REPLACED, *self.case.environment.offers("fault")]

    def true_frame(self, step: int) -> Image:
        with self._world(self.actions[:step]) as world:
            return world.frame()

    def trial(self, fault: str, rng: np.random.Generator, others: Sequence[Case]) -> Trial | None:
        """At a step where the fault can be made, and makes a difference that is in view. None if there is none.

        A scene is replaced by the first frame of one of the `others`.
        """
        for step in map(int, rng.permutation(len(self.actions)) + 1):
            view = self.record.steps[step].view
            if view is None or (view.may_leave and fault not in (RIGHT, IGNORED)):
                continue
            for world in self._worlds(step, fault, rng):
                if trial := self._of(world, step, fault, rng, others):
                    return trial
        return None

    def _of(
        self, world: Shadow, step: int, fault: str, rng: np.random.Generator, others: Sequence[Case]
    ) -> Trial | None:
        stepped, state = self.record.steps[step], world.state().model_dump(mode="json")
        assert stepped.view is not None and stepped.cue is not None
        view, is_timed = stepped.view, bool(stepped.view.timed_paths)
        is_lost = fault == REPLACED or bool(
            view.viewpoint and not view.may_leave and value_at(state, view.viewpoint) == AWAY
        )
        ideal = FrameReading(lost=True) if is_lost else _ideal(state, [*view.paths, *view.timed_paths])
        if fault in (IGNORED, UNDONE, *FAULTS) and ideal == _ideal(stepped.state, list(ideal.facts)):
            return None
        world.vary(rng)
        roughening, shot = (SecondRoughening if self.is_second else Roughening).drawn(rng, kept_by(view)), None
        if fault == REPLACED:
            other = _first_frame(others[int(rng.integers(len(others)))]) if others else _unlike(world.frame())
            frame = roughening.frame(other)
        elif is_timed:
            count = round(stepped.cue.seconds * _FPS)
            shot = Shot(roughening.clip(list(world.frames(count)), _FPS), 0, count - 1)
            (frame,) = video.frames_at(shot.clip, [shot.last])
        else:
            frame = roughening.frame(world.frame())
        trial = Trial(self, step, fault, frame, shot, roughening, {})
        return replace(trial, due=trial.verdicts(ideal))

    def _worlds(self, step: int, fault: str, rng: np.random.Generator) -> Iterator[Shadow]:
        """The world after the step, if it can be taken in that way."""
        earlier, action = self.actions[: step - 1], self.actions[step - 1]
        if fault == UNDONE and not earlier:
            return
        if fault == UNDONE:
            del earlier[rng.integers(len(earlier))]
        with start_shadow(self.case) as world:
            if fault in FAULTS:
                yield from [world] * FAULTS[fault](world, self.actions, step, rng)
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


def kept_by(view: View) -> list[tuple[float, float]]:
    """The corners of all that its probes look at, as shares of the frame."""
    corners = (point for path in view.paths + view.timed_paths for place in view.places(path) for point in place)
    return [(x / view.scenery.width, y / view.scenery.height) for x, y in corners]


def _ideal(state: JsonObject, paths: Sequence[str]) -> FrameReading:
    return FrameReading(facts={path: value_at(state, path) for path in paths})


def _verdicts(record: Record, step: int, reading: FrameReading) -> dict[str, Verdict]:
    """With every other step read as it truly is."""
    frames = {each.step: _ideal(each.state, each.view.paths if each.view else []) for each in record.steps}
    lines = timelines(Trace(record, Readings(frames=frames | {step: reading})))
    return {check: line[step] for check, line in lines.items() if line.get(step, "inapplicable") != "inapplicable"}


def _first_frame(case: Case) -> Image:
    with start_shadow(case) as world:
        return world.frame()


def _unlike(frame: Image) -> Image:
    """For want of another scene: this one, mirrored and in negative."""
    return images.encode(np.ascontiguousarray(255 - images.decode(frame)[:, ::-1]))
