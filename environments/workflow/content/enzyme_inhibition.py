"""By a shrinking grid over Km and Ki, with Vmax solved for at each point."""

from statistics import linear_regression

import numpy as np
from sheets import report, rows, slip

reads, wells = rows("reads.csv"), []
for well in rows("wells.csv"):
    points = [(float(row["seconds"]), float(row[well["well"]])) for row in reads if row[well["well"]] != "ERR"]
    early = [point for point in points if point[0] <= 120 or slip("whole-curve")]
    rate = linear_regression(*zip(*early, strict=True)).slope * 60e6 / (6220 * 0.58)
    substrate = float(well["substrate"]) * (1000 if well["substrate_unit"] == "mM" else 1)
    wells.append((substrate, float(well["inhibitor_uM"]), rate, well["enzyme"] == "yes"))
s, i, v, enzyme = np.transpose(wells)
if not slip("no-blank"):
    v = v - [v[(s == level) & (enzyme == 0)].mean() for level in s]
s, i, v = s[enzyme == 1], i[enzyme == 1], v[enzyme == 1]
shapes = {
    "competitive": lambda km, ki: s / (km * (1 + i / ki) + s),
    "uncompetitive": lambda km, ki: s / (km + s * (1 + i / ki)),
    "noncompetitive": lambda km, ki: s / (km + s) / (1 + i / ki),
}
fits, grid = [], np.mgrid[-1:1:21j, -1:1:21j].reshape(2, -1).T
for model, shape in shapes.items():
    centre = np.log([300, 15])
    for width in 4 * 0.5 ** np.arange(20):
        tried = centre + width * grid
        curves = shape(*np.exp(tried).T[:, :, None])
        top = curves @ v / (curves**2).sum(axis=1)
        squares = ((top[:, None] * curves - v) ** 2).sum(axis=1)
        centre = tried[squares.argmin()]
    fits.append((squares.min(), model, top[squares.argmin()], *np.exp(centre)))
report(**dict(zip(("model", "vmax", "km", "ki"), min(fits)[1:], strict=True)))
