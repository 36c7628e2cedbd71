"""The cost of transfers between orbits, from the states at departure and arrival."""

from datetime import UTC, datetime, timedelta, timezone

import numpy as np
from scipy.spatial.transform import Rotation

from ..._shared.workbench import csv_table
from ..types import Problem, pick

_MU, _RADIUS = 398600.4418, 6378.137


def make(rng: np.random.Generator) -> Problem:
    """Draw four transfers. Each transfer orbit is drawn first, so Lambert's problem is never solved here."""
    rows, burns, altitudes = [], {}, {}
    for leg, sweep in zip("ABCD", rng.permutation([70, 130, 215, 280]) + rng.uniform(-15, 15, 4), strict=True):
        e, altitudes[leg] = rng.uniform(0.15, 0.65), rng.uniform(400, 3000)
        a = (_RADIUS + altitudes[leg]) / (1 - e)
        plane = Rotation.from_euler("ZXZ", rng.uniform([0, 5, 0], [360, 65, 360]), degrees=True)
        perigee = datetime(2031, 3, 1, tzinfo=UTC) + timedelta(seconds=int(rng.integers(10**7)))
        motion, start, burns[leg] = np.sqrt(_MU / a**3), rng.uniform(-0.6, 0.6), 0.0
        for event, anomaly, zone in (("depart", start, 0), ("arrive", start + np.radians(sweep), rng.choice([-1, 1]))):
            half = np.arctan2(np.sqrt(1 - e) * np.sin(anomaly / 2), np.sqrt(1 + e) * np.cos(anomaly / 2))
            cos, sin, squash = np.cos(2 * half), np.sin(2 * half), np.sqrt(1 - e * e)
            position = plane.apply([a * (cos - e), a * squash * sin, 0])
            velocity = plane.apply([-sin, squash * cos, 0]) * a * motion / (1 - e * cos)
            burn, unit = rng.normal(0, 0.35, 3), pick(rng, "km", "m")
            burns[leg] += 1000 * float(np.linalg.norm(burn))
            when = perigee + timedelta(seconds=(2 * half - e * sin) / motion)
            state = np.r_[position, velocity + burn] * (1000 if unit == "m" else 1)
            local = when.astimezone(timezone(timedelta(hours=-5 if zone < 0 else 2 * int(zone))))
            rows.append((leg, event, local.isoformat(timespec="microseconds"), unit, *(f"{x:.10g}" for x in state)))
    files = {"states.csv": csv_table("leg,event,time,unit,x,y,z,vx,vy,vz", rows)}
    return Problem(files, {"delta_v": burns, "perigee_altitude": altitudes})
