"""The physics of the pendulum, and what each action does to it."""

import math

from dualexam.core import Action

from .types import BOBS, DEGREES, GRAVITIES, METRES, RACK, Bob, Hang, Length, Planet, SetGravity, SetLength, State


def next_state(state: State, action: Action) -> State:
    """Return the state after an action. No action is ever refused."""
    if isinstance(action, SetGravity):
        lamps = {each: "on" if each == action.planet else "off" for each in GRAVITIES}
        return state.model_copy(update={"gravity": action.planet, "last_gravity": state.gravity, "lamps": lamps})
    if isinstance(action, SetLength | Hang):
        length = action.length if isinstance(action, SetLength) else state.length
        hung = action.bob if isinstance(action, Hang) else hanging_bob(state)
        return state.model_copy(
            update={"length": length, "bobs": {bob: length if bob == hung else RACK for bob in BOBS}}
        )
    return after_swing(state, period(state.length, state.gravity))


def hanging_bob(state: State) -> Bob:
    """Return the ball that hangs on the string."""
    return next(bob for bob in BOBS if state.bobs[bob] != RACK)


def after_swing(state: State, seconds: float) -> State:
    """Return the state after a swing with a period of `seconds`."""
    return state.model_copy(update={"period": period_label(seconds), "seconds": round(seconds, 4)})


def period(length: Length, planet: Planet) -> float:
    """Return the period in seconds, with the first-order correction for the amplitude."""
    return 2 * math.pi * math.sqrt(METRES[length] / GRAVITIES[planet]) * (1 + math.radians(DEGREES) ** 2 / 16)


def period_label(seconds: float) -> str:
    """Return a period as the state gives it, such as `1.9 s`."""
    return f"{seconds:.1f} s"
