"""By uniformisation: the chain is stepped at the ticks of one fast Poisson clock."""

import numpy as np
from sheets import report, rows, slip

clocks = rows("clocks.csv")
names = sorted({row[end] for row in clocks for end in ("from", "to")})
rates = np.zeros((len(names), len(names)))
for row in clocks:
    link = names.index(row["from"]), names.index(row["to"])
    earlier = 0 if slip("one-clock-a-pair") else rates[link]
    rates[link] = earlier + {"h": 1, "min": 60, "s": 3600}[row["unit"]] / float(row["mean_wait"])
speed = rates.sum(axis=1).max()
step = rates / speed + np.diag(1 - rates.sum(axis=1) / speed)
where, done = np.eye(len(names))[names.index("S00")], [0.0]
for _ in range(10_000):
    where = where @ step
    done.append(where[names.index("DONE")])
ticks = np.arange(1, len(done))
arrives = np.diff(done) / (1 if slip("unconditional") else done[-1])
mean = arrives @ ticks / speed
poisson = np.exp(np.cumsum(np.log(4 * speed / ticks)) - 4 * speed)
report(
    done=done[-1],
    mean_hours=mean,
    sd_hours=np.sqrt(arrives @ (ticks * (ticks + 1)) / speed**2 - mean**2),
    done_in_time=poisson @ done[1:],
)
