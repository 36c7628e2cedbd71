"""From the wrapped positions: a displacement's square is a sum over the correlations of single hops."""

import numpy as np
from sheets import report, rows, slip

cell = np.array([list(row.values()) for row in rows("cell.csv")], float)
records = rows("trajectory.csv")[:: -1 if slip("first-segment") else 1]
places = {(int(row["step"]), int(row["atom"])): [float(row[axis]) for axis in "xyz"] for row in records}
elements = dict(sorted((int(row["atom"]), row["element"]) for row in records))
steps = sorted({step for step, _ in places})
hops = np.diff([[places[step, atom] for atom in elements] for step in steps], axis=0)
box = np.diag(cell.diagonal()) if slip("square-cell") else cell
hops -= np.round(hops @ np.linalg.inv(box)) @ box
masses = np.array([{"Li": 6.94, "Cl": 35.45}[element] for element in elements.values()])
if not slip("keep-the-drift"):
    hops -= (masses @ hops / masses.sum())[:, None]
diffusion, lags = {}, np.arange(2, 11)
for element in ("Li", "Cl"):
    own = hops[:, [each == element for each in elements.values()]]
    products = np.einsum("sak,tak->st", own, own) / own.shape[1]
    squares = [np.mean([products[t : t + n, t : t + n].sum() for t in range(len(own) - n + 1)]) for n in lags]
    per_frame = (lags - 6) @ squares / np.sum((lags - 6) ** 2)
    diffusion[element] = per_frame / 6 / (2 * (steps[1] - steps[0])) * 0.1
report(diffusion=diffusion)
