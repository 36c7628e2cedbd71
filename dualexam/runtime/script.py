"""Turns a case's steps into the cues that a generator is given, with their prompts and their camera paths."""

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
from ..providers.generators.inputs import with_prompt

_MAX_TURN_DEGREES = 45
"""The most degrees between two poses of a photo's camera path. At half a turn, the shortest path would be ambiguous."""


def script_of(case: Case, style: PromptStyle = "still") -> list[Cue]:
    """Return the cue of each of a case's steps, with its prompt in this style."""
    with start_shadow(case) as shadow:
        return list(rehearse(case, shadow, style))


def rehearse(case: Case, shadow: Shadow, style: PromptStyle = "still") -> Iterator[Cue]:
    """Play the script on a shadow that has just started, and yield each cue once its step is taken.

    Raises `SpecFaultError` if the shadow refuses a step.
    """
    tracker, photo_tracker = CameraTracker(shadow), case.photo and PhotoCameraTracker(case.photo)
    for step, (action, written) in enumerate(_steps(case, shadow), 1):
        cue, intended = cue_for(shadow, step, action), tracker.intended(action)
        uncovered = shadow.uncovers(action)
        words = written.prompt or f"{cue.prompt} {uncovered}".strip()
        if uncovered:  # Only words can tell a generator what the action will reveal.
            cue = cue.model_copy(update={"numbers": {}})
        cue = with_prompt(cue, words, case.spec.instruction, style, is_written=bool(written.prompt))
        if refused := shadow.apply({PLAYER: action}):
            raise SpecFaultError(f"a fault of the spec: step {step} of its script is refused: {refused[PLAYER]}")
        camera = photo_tracker.move(written.camera) if photo_tracker else tracker.taken(intended, must_arrive=True)
        yield cue.model_copy(update={"seconds": written.seconds, "camera": camera})


def cue_for(shadow: Shadow, step: int, action: Action | None) -> Cue:
    """Return the cue of an action that is not yet applied. It says what is done, and never what comes of it."""
    seconds = ScriptStep().seconds
    if action is None or action.name == "finish":
        return Cue(step=step, prompt="Nothing is done.", action={"name": NOTHING}, seconds=seconds)
    told = {"prompt": shadow.words(action), "controls": shadow.controls(action), "numbers": shadow.numbers(action)}
    return Cue.model_validate({"step": step, "action": action.to_json(), "seconds": seconds, **told})


def start_shadow(case: Case) -> Shadow:
    """Start and return the shadow of a world-model case. The caller must close it."""
    shadow = case.start()
    assert isinstance(shadow, Shadow)
    return shadow


@contextmanager
def as_input_errors(case: Case) -> Iterator[None]:
    """Turn any error in this block into an `InputError` about the case.

    Outside a run there is no episode to mark as invalid, so a case that cannot be played is bad input.
    """
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{case.id}: {describe_crash(error)}", code="bad_spec", file=case.file) from error


class CameraTracker:
    """Follows a shadow's camera from step to step, relative to its first pose.

    Create it when the shadow has just started.
    """

    def __init__(self, shadow: Shadow) -> None:
        self._shadow = shadow
        first = returned(shadow.camera(), Camera | None, "camera", "a Camera or None")
        self._origin = first.pose if first else None

    def intended(self, action: Action | None) -> CameraPath | None:
        """Return the path that the camera is expected to take, or None if there is no camera.

        Call it before the action.
        """
        if (now := self._shadow.camera()) is None or self._origin is None:
            return None
        ahead = self._shadow.camera_path(action) if action and action.name != "finish" else ()
        poses = tuple(pose.seen_from(self._origin) for pose in (now.pose, *ahead))
        return CameraPath(lens=now.lens, poses=poses, is_whole_step=len(poses) > 1)

    def taken(self, intended: CameraPath | None, *, must_arrive: bool = False) -> CameraPath | None:
        """Return the path that the camera took. Call it after the action.

        A camera that moved without a declared path is taken to have gone the shortest way. With `must_arrive`, it
        raises `InvalidError` if a declared path does not end where the camera is.
        """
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
    """Follows the camera of a photo, which starts level and moves only as the script says."""

    def __init__(self, photo: Image) -> None:
        self._lens = Lens.of(photo.width, photo.height)
        self._yaw = self._pitch = 0.0
        self._position = np.zeros(3)
        self._has_moved = False

    def move(self, move: CameraMove | None) -> CameraPath | None:
        """Apply one step's move and return its path, or None if the camera has never moved."""
        start = Pose.turned(self._yaw, self._pitch, self._position)
        if move is None:
            return CameraPath(lens=self._lens, poses=(start,)) if self._has_moved else None
        shift = Pose.turned(self._yaw).matrix[:3, :3] @ (move.right, -move.up, move.forward)
        count = max(1, math.ceil((abs(move.yaw) + abs(move.pitch)) / _MAX_TURN_DEGREES))
        ahead = [
            Pose.turned(self._yaw + move.yaw * share, self._pitch + move.pitch * share, self._position + shift * share)
            for share in np.arange(1, count + 1) / count
        ]
        self._yaw, self._pitch, self._has_moved = self._yaw + move.yaw, self._pitch + move.pitch, True
        self._position = self._position + shift
        return CameraPath(lens=self._lens, poses=(start, *ahead), is_whole_step=True)


def _steps(case: Case, shadow: Shadow) -> Iterator[tuple[Action, ScriptStep]]:
    """Yield each action of a case's script, with the settings of its step."""
    script = case.spec.script or ()
    if isinstance(script, Recipe):
        # The script has its own random generator, so that writing it does not advance the environment's.
        rng = np.random.default_rng(seed_from(case.seed, "script"))
        length = int(rng.integers(script.steps, (script.up_to or script.steps) + 1))
        recipe = getattr(shadow, shadow.offers("recipe")[script.recipe])
        yield from ((action, ScriptStep(seconds=script.seconds)) for action in recipe(length, rng))
    else:
        for written in script:
            action = parse_action(written.action, case.actions) if written.action else Say(text=written.prompt or "")
            yield action, written
