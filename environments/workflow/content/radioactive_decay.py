"""By Fisher scoring, with each interval's rate averaged by Gauss's rule."""

import numpy as np
from sheets import grouped, report, rows, slip

sources = grouped([row for row in rows("counts.csv") if not row["remark"]], "source")
(start, length, counts), (_, quiet, stray) = (
    np.array([[row[key] for row in sources[name]] for key in ("start_s", "length_s", "counts")], float)
    for name in ("foil", "background")
)
nodes, weights = np.polynomial.legendre.leggauss(1 if slip("rate-at-midpoint") else 12)
times = start[:, None] + length[:, None] * (nodes + 1) / 2
background = 0 if slip("no-background") else stray.sum() / quiet.sum()


def expected(logs):
    a1, a2, half1, half2 = np.exp(logs)
    rate = (a1 * 0.5 ** (times / half1) + a2 * 0.5 ** (times / half2)) @ weights / 2 + background
    return length * rate / (1 + (0 if slip("no-dead-time") else 12e-6) * rate)


logs = np.log([counts[0] / length[0], counts[0] / length[0] / 10, 30, 400])
for _ in range(100):
    mean = expected(logs)
    slopes = np.array([expected(logs + 1e-20j * axis).imag * 1e20 for axis in np.eye(4)])
    logs += np.linalg.solve(slopes / mean @ slopes.T, slopes @ (counts / mean - 1)).clip(-0.3, 0.3)
a1, a2, half1, half2 = np.exp(logs)
report(initial_rates={"short": a1, "long": a2}, half_lives={"short": half1, "long": half2})
