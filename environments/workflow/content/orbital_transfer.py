"""Lambert's problem in universal variables."""

from datetime import datetime

import numpy as np
from numpy.linalg import norm
from sheets import bisect, grouped, report, rows, slip

MU = 398600.4418


def state(row):
    values = np.array([row[key] for key in ("x", "y", "z", "vx", "vy", "vz")], float)
    when = datetime.fromisoformat(row["time"][: -6 if slip("no-time-zones") else None])
    return when, *values.reshape(2, 3) / (1000 if row["unit"] == "m" else 1)


def lambert(r1, r2, seconds):
    way = 1 if np.cross(r1, r2)[2] > 0 or slip("short-way") else -1
    a = way * np.sqrt(norm(r1) * norm(r2) + r1 @ r2)

    def flight(z):
        c, s = (1 - np.cos(z**0.5)) / z, (z**0.5 - np.sin(z**0.5)) / z**1.5
        y = max(norm(r1) + norm(r2) + a * (z * s - 1) / c**0.5, 1e-9)
        return y, ((y / c) ** 1.5 * s + a * y**0.5) / MU**0.5

    y, _ = flight(bisect(lambda z: flight(z)[1] - seconds, 1e-4, 4 * np.pi**2))
    g = a * np.sqrt(y / MU)
    return (r2 - (1 - y / norm(r1)) * r1) / g, ((1 - y / norm(r2)) * r2 - r1) / g


burns, altitudes = {}, {}
for leg, ends in grouped(rows("states.csv"), "leg").items():
    (t1, r1, before), (t2, r2, after) = map(state, ends)
    v1, v2 = lambert(r1, r2, (t2 - t1).total_seconds())
    burns[leg] = 1000 * (norm(v1 - before) + norm(after - v2))
    momentum = np.cross(r1, v1)
    e = norm(np.cross(v1, momentum) / MU - r1 / norm(r1))
    altitudes[leg] = momentum @ momentum / MU / (1 + e) - 6378.137
report(delta_v=burns, perigee_altitude=altitudes)
