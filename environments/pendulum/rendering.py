"""Poses the pendulum, the rack of balls and the lamps."""

import math

import numpy as np

from .._shared.scenes import SceneLayout, Transition, Viewpoint, lerp
from .types import BOBS, DEGREES, METRES, NOWHERE, RACK, State, Swing

HERE = Viewpoint((0, -2.9, 1.45), pitch=-2, fovy=34)
AWAY = Viewpoint((0, -2.9, 1.45), yaw=-95, pitch=-6, fovy=34)
PIVOT, RACK_POSITION = np.array([0, 0, 1.9]), np.array([0.8, 0, 0.925])


def pose_scene(layout: SceneLayout, transition: Transition[State], seconds: float) -> None:
    """Pose the scene at one time within a step. A swing lasts for `seconds`."""
    before, after, done = transition.before, transition.after, transition.ease(0.2, 0.8)
    if isinstance(transition.action, Swing):
        width = math.radians(DEGREES * (1 + 0.2 * transition.jitter("width")))
        angle = -width * math.cos(2 * math.pi * transition.time * seconds / after.seconds)
    else:
        angle = math.radians(1.5 * transition.jitter("rest"))
    end = PIVOT + float(lerp(METRES[before.length], METRES[after.length], done)) * np.array(
        [math.sin(angle), 0, -math.cos(angle)]
    )
    layout.put("string", (0, 0, 0))
    layout.rod("string", PIVOT, end)
    for index, bob in enumerate(BOBS):
        racked = RACK_POSITION + np.array([0.19 * (index - 1) + 0.012 * transition.jitter(bob), 0, 0])
        for copy, place in enumerate(after.bobs[bob].split(" and ") if after.bobs[bob] != NOWHERE else ()):
            hanging = float(lerp(before.bobs[bob] != RACK, place != RACK, done if transition.action else 1))
            lifted = np.array([0, -0.8, 0.5]) * hanging * (1 - hanging)
            layout.put(f"{bob} {copy}", lerp(racked, end, hanging) + lifted, paint=bob)
    for planet, lamp in (after if transition.time > 0.4 else before).lamps.items():
        layout.shape(planet, paint=(0.03, 0.7, 0.15) if lamp == "on" else (0.25, 0.26, 0.27), glows=lamp == "on")
