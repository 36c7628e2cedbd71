"""Plays one episode for training, and returns the files of its sample."""

import io
import json
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from dualexam.core import PLAYER, Action, Case, Cue, Image, Shadow
from dualexam.core.actions import parse_action
from dualexam.core.base import JsonObject, seed_from
from dualexam.media import images, video
from dualexam.media.images import Pixels
from dualexam.media.poses import Track
from dualexam.providers.generators.inputs import with_prompt
from dualexam.runtime.script import CameraTracker, as_input_errors, cue_for, rehearse, start_shadow

PlayKind = Literal["script", "oracle", "noisy"]
NOISE = 0.3
"""The share of random actions in noisy play."""
_MOST_STEPS = 24


class Planned(NamedTuple):
    """One episode that is to be exported."""

    case: Case
    play: PlayKind | tuple[JsonObject, ...]
    """How its actions are chosen, or the actions of a stored episode."""


class Contents(NamedTuple):
    """What each sample holds."""

    fps: float
    depth: bool
    masks: bool


def sample_of(planned: Planned, contents: Contents) -> dict[str, bytes]:
    """Play an episode, and return its files by their endings."""
    case, cues, ends = planned.case, list[Cue](), list[int]()
    stills, states, layers = list[Image](), list[JsonObject](), dict[str, list[Any]]()

    def keep(shadow: Shadow) -> None:
        stills.append(shadow.frame())
        states.append(shadow.state().model_dump(mode="json"))
        if contents.depth:
            layers.setdefault("depth", []).append(shadow.depth())
        if contents.masks:
            reference = shadow.reference()
            layers.setdefault("masks", []).append(reference.segments and images.decode(reference.segments)[..., 0])
            layers.setdefault("things", []).append([thing.name for thing in reference.things])

    def frames(shadow: Shadow) -> Iterator[Pixels]:
        keep(shadow)
        yield images.decode(stills[0])
        for cue in rehearse(case, shadow) if planned.play == "script" else _played(planned, shadow):
            count = max(1, round(cue.seconds * contents.fps))
            yield from video.true_pixels(shadow, count)
            cues.append(cue)
            ends.append(count + (ends[-1] if ends else 0))
            keep(shadow)

    with as_input_errors(case), start_shadow(case) as shadow:
        clip, has_camera = video.encode(frames(shadow), contents.fps, quick=True), shadow.camera() is not None
    about = {"spec": case.spec.id, "scenario": case.spec.category, "split": case.split, "number": case.index}
    about |= {"seed": case.seed, "fps": contents.fps, "instruction": case.spec.instruction, "states": states}
    about["steps"] = [_step(cue, end) for cue, end in zip(cues, ends, strict=True)]
    if "things" in layers:
        about["things"] = layers.pop("things")
    files = {"json": json.dumps(about, ensure_ascii=False).encode(), "mp4": clip.read()}
    files |= {f"{step:02d}.png": images.as_png(still) for step, still in enumerate(stills)}
    arrays = {name: _stacked(each) for name, each in layers.items() if any(one is not None for one in each)}
    if has_camera and cues:
        track = Track.of([cue.camera_path(stills[0]) for cue in cues], ends)
        arrays |= {"poses": track.poses, "intrinsics": track.intrinsics(stills[0].width, stills[0].height)}
    np.savez_compressed(packed := io.BytesIO(), last_frames=np.array([0, *ends]), **arrays)
    return files | {"npz": packed.getvalue()}


def _played(planned: Planned, shadow: Shadow) -> Iterator[Cue]:
    """Take the actions of the oracle, of noisy play or of a stored episode, and yield each one's cue after its step."""
    tracker = CameraTracker(shadow)
    for step, action in enumerate(_actions(planned, shadow), 1):
        cue, intended = cue_for(shadow, step, action), tracker.intended(action)
        uncovered = shadow.uncovers(action)
        cue = with_prompt(cue, f"{cue.prompt} {uncovered}".strip(), shadow.premise(), "still")
        is_refused = bool(shadow.apply({PLAYER: action}))
        update = {"camera": tracker.taken(intended), "numbers": {} if uncovered else cue.numbers}
        yield cue.model_copy(update=update | ({"prompt": "Nothing happens.", "setting": ""} if is_refused else {}))


def _actions(planned: Planned, shadow: Shadow) -> Iterator[Action]:
    case = planned.case
    if isinstance(planned.play, tuple):
        yield from (parse_action(each, case.actions) for each in planned.play)
        return
    rng, solve = np.random.default_rng(seed_from(case.seed, "noise")), shadow.offers("play")[case.spec.oracle]
    oracle = getattr(shadow, solve)(PLAYER)
    for _ in range(case.spec.budget.steps if planned.play == "oracle" else min(case.spec.budget.steps, _MOST_STEPS)):
        if shadow.terminated:
            return
        if planned.play == "noisy" and rng.random() < NOISE:
            yield shadow.random_action(PLAYER, rng)
            oracle = getattr(shadow, solve)(PLAYER)  # Its plan no longer fits.
        elif (action := next(oracle, None)) and action.name != "finish":
            yield action
        else:
            return


def _step(cue: Cue, last_frame: int) -> JsonObject:
    told = cue.model_dump(mode="json", include={"step", "action", "controls", "seconds"})
    words = cue.prompt.removesuffix(cue.setting or "").strip()
    return {**told, "words": words, "prompt": cue.prompt, "numbers": dict(cue.numbers), "last_frame": last_frame}


def _stacked(layers: list[Any]) -> Any:
    """Stack the layers of all steps. A step that has none, since the camera is away, gets zeros."""
    first = next(each for each in layers if each is not None)
    return np.stack([np.zeros_like(first) if each is None else each for each in layers])
