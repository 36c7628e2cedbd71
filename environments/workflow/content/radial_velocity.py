"""By a periodogram, then a pattern search over the three parameters in which the model is not linear."""

from itertools import product

import numpy as np
from sheets import report, rows, slip

north = np.array([list(row.values()) for row in rows("north.csv")], float) - [2400000.5, 0, 0, 0]
south = np.array([list(row.values()) for row in rows("south.csv")], float) * [1, 1000, 1000, 1]
north[:, 0] += 0.5 * slip("half-a-day")
spectra = np.r_[np.c_[north, np.zeros(len(north))], np.c_[south, np.ones(len(south))]]
days, rv, error, _, site = spectra[spectra[:, 3] >= (0 if slip("keep-poor-spectra") else 20)].T
days -= days.mean()


def fit(turns, e, phase):
    """`turns` are orbits in 400 days."""
    anomaly = mean = 2 * np.pi * turns * days / 400 + phase
    for _ in range(6 if e else 0):
        anomaly = anomaly - (anomaly - e * np.sin(anomaly) - mean) / (1 - e * np.cos(anomaly))
    shape = np.array([np.cos(anomaly) - e, np.sqrt(1 - e * e) * np.sin(anomaly)]) / (1 - e * np.cos(anomaly))
    design = np.array([*shape, site, 1 - site]) / error
    linear = np.linalg.solve(design @ design.T, design @ (rv / error))
    return np.sum((linear @ design - rv / error) ** 2), np.hypot(*linear[:2])


turns = min(np.arange(4, 40, 0.05), key=lambda turns: fit(turns, 0, 0))
best = np.array(min(product([turns], [0.4], np.arange(0, 6.28, 0.3)), key=lambda point: fit(*point)))
moves, width = np.r_[np.zeros((1, 3)), np.eye(3), -np.eye(3)], 0.05
while width > 1e-6:
    move = min(moves, key=lambda move: fit(*best + width * move)[0])
    best, width = best + width * move, width if move.any() else width / 2
period, e, amplitude = 400 / best[0], best[1], fit(*best)[1]
axis = (0.92 * 1.32712e20 * (period * 86400 / (2 * np.pi)) ** 2) ** (1 / 3)
mass = amplitude * np.sqrt(0.92 * 1.32712e20 * axis * (1 - e * e)) / 1.26687e17
report(period=period, eccentricity=e, semi_amplitude=amplitude, minimum_mass=mass)
