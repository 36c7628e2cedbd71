"""Follows a case's camera from step to step, so that each cue can say where it goes.

A world-model case's script, as the cues that a generator is given.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ..core import PLAYER, Action, Camera, CameraPath, Case, Cue, Image, InputError, InvalidError, Lens, Pose, Shadow
from ..core.actions import parse_action
from ..core.base import seed_from
from ..core.camera import CameraMove
from ..core.case import Say
from ..core.errors import SpecFaultError, describe_crash, returned
from ..core.models import NOTHING
from ..core.runs import PromptStyle
from ..core.spec import Recipe, ScriptStep
from ..providers.generators.prompts import with_prompt

_WIDEST_TURN = 45
"""Degrees between two poses of a photo's path, well short of the half turn that has no shortest way."""


class CameraTracker:
    """Made when the shadow has just started."""

    def __init__(self, shadow: Shadow) -> None:
        self._shadow = shadow
        first = returned(shadow.camera(), Camera | None, "camera", "a Camera or None")
        self._origin = first.pose if first else None

    def intended(self, action: Action | None) -> CameraPath | None:
        """Before the action is applied."""
        if (now := self._shadow.camera()) is None or self._origin is None:
            return None
        ahead = self._shadow.camera_path(action) if action and action.name != "finish" else ()
        poses = tuple(pose.seen_from(self._origin) for pose in (now.pose, *ahead))
        return CameraPath(lens=now.lens, poses=poses, is_whole_step=len(poses) > 1)

    def taken(self, intended: CameraPath | None, *, must_arrive: bool = False) -> CameraPath | None:
        """After it is applied. A camera that moved without a path went the shortest way."""
        if intended is None or (now := self._shadow.camera()) is None or self._origin is None:
            return intended
        reached = now.pose.seen_from(self._origin)
        if reached.is_near(intended.poses[-1]):
            return intended
        if not intended.is_whole_step:
            return intended.model_copy(update={"poses": (*intended.poses, reached)})
        if must_arrive:
            raise InvalidError(f"{type(self._shadow).__name__}.camera_path does not end where `camera` then is")
        return intended


class PhotoCameraTracker:
    """A photo has no camera but what its script says, and is taken to be level."""

    def __init__(self, photo: Image) -> None:
        self._lens = Lens.of(photo.width, photo.height)
        self._yaw = self._pitch = 0.0
        self._position = np.zeros(3)
        self._has_moved = False

    def move(self, move: CameraMove | None) -> CameraPath | None:
        start = Pose.turned(self._yaw, self._pitch, self._position)
        if move is None:
            return CameraPath(lens=self._lens, poses=(start,)) if self._has_moved else None
        shift = Pose.turned(self._yaw).matrix[:3, :3] @ (move.right, -move.up, move.forward)
        count = max(1, math.ceil((abs(move.yaw) + abs(move.pitch)) / _WIDEST_TURN))
        ahead = [
            Pose.turned(self._yaw + move.yaw * share, self._pitch + move.pitch * share, self._position + shift * share)
            for share in np.arange(1, count + 1) / count
        ]
        self._yaw, self._pitch, self._has_moved = self._yaw + move.yaw, self._pitch + move.pitch, True
        self._position = self._position + shift
        return CameraPath(lens=self._lens, poses=(start, *ahead), is_whole_step=True)


def cue_for(shadow: Shadow, step: int, action: Action | None) -> Cue:
    """For an action that an agent chose: the generator is told what was done, never what came of it."""
    seconds = ScriptStep().seconds
    if action is None or action.name == "finish":
        return Cue(step=step, prompt="Nothing is done.", action={"name": NOTHING}, seconds=seconds)
    words, controls = shadow.words(action), shadow.controls(action)
    return Cue(step=step, prompt=words, action=action.to_json(), seconds=seconds, controls=controls)


@contextmanager
def previewing(case: Case) -> Iterator[None]:
    """Outside a run there is no episode to make invalid, so a case that cannot be played is bad input."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{case.id}: {describe_crash(error)}", code="bad_spec", file=case.file) from error


def start_shadow(case: Case) -> Shadow:
    shadow = case.start()
    assert isinstance(shadow, Shadow)
    return shadow


def rehearse(case: Case, shadow: Shadow, style: PromptStyle = "still") -> Iterator[Cue]:
    """Plays the script on a shadow that has just started, yielding each cue once its step is taken."""
    rig, photo_rig = CameraTracker(shadow), case.photo and PhotoCameraTracker(case.photo)
    for step, (action, written) in enumerate(_steps(case, shadow), 1):
        cue, intended = cue_for(shadow, step, action), rig.intended(action)
        words = written.prompt or f"{cue.prompt} {shadow.uncovers(action)}".strip()
        cue = with_prompt(cue, words, case.spec.instruction, style, is_written=bool(written.prompt))
        if refused := shadow.apply({PLAYER: action}):
            raise SpecFaultError(f"a fault of the spec: step {step} of its script is refused: {refused[PLAYER]}")
        camera = photo_rig.move(written.camera) if photo_rig else rig.taken(intended, must_arrive=True)
        yield cue.model_copy(update={"seconds": written.seconds, "camera": camera})


def script_of(case: Case, style: PromptStyle = "still") -> list[Cue]:
    """Return the cue of each of a case's steps, with its prompt in this style."""
    with start_shadow(case) as shadow:
        return list(rehearse(case, shadow, style))


def _steps(case: Case, shadow: Shadow) -> Iterator[tuple[Action, ScriptStep]]:
    script = case.spec.script or ()
    if isinstance(script, Recipe):
        # Its own generator, so that writing a script draws nothing from the world's.
        rng = np.random.default_rng(seed_from(case.seed, "script"))
        length = int(rng.integers(script.steps, (script.up_to or script.steps) + 1))
        recipe = getattr(shadow, shadow.offers("recipe")[script.recipe])
        yield from ((action, ScriptStep(seconds=script.seconds)) for action in recipe(length, rng))
    else:
        for written in script:
            action = parse_action(written.action, case.actions) if written.action else Say(text=written.prompt or "")
            yield action, written
