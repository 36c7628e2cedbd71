"""A world-model case's script, as the cues that a generator is given."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ..core import PLAYER, Action, Case, Cue, InputError, Shadow
from ..core.actions import parse_action
from ..core.errors import SpecFaultError, describe_crash
from ..core.generators import NOTHING
from ..core.photo import Say
from ..core.prompts import PromptStyle, with_prompt
from ..core.spec import Recipe, ScriptStep
from ..core.words import seed_from
from .rig import PhotoRig, Rig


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
    rig, photo_rig = Rig(shadow), case.photo and PhotoRig(case.photo)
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
