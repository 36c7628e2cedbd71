"""By iterating the restricted likelihood's estimating equation."""

import numpy as np
from scipy.special import stdtr
from sheets import bisect, grouped, report, rows, slip

reports, trials = rows("reports.csv"), []
if not slip("count-twice"):
    by_trial = grouped(reports, "registry").values()
    reports = [max(each, key=lambda row: int(row["drug_n"]) + int(row["control_n"])) for each in by_trial]
for row in reports:
    n, mean, spread = (np.array([row[f"drug_{key}"], row[f"control_{key}"]], float) for key in ("n", "mean", "spread"))
    scale = 38.67 if row["unit"] == "mg/dL" else 1
    error = spread / {"SD": np.sqrt(n), "SE": 1, "CI": 3.92}["SD" if slip("all-as-sd") else row["spread_kind"]]
    trials.append(((mean[0] - mean[1]) / scale, error @ error / scale**2))
y, v = np.transpose(trials)
between = 0.1
for _ in range(500):
    w = 1 / (v + between)
    pooled = w @ y / w.sum()
    correction = 0 if slip("plain-likelihood") else 1 / w.sum()
    between = max(0, w**2 @ ((y - pooled) ** 2 - v) / (w @ w) + correction)
quantile = bisect(lambda t: stdtr(len(y) - 1, t) - 0.975, 0, 10)
half = quantile * np.sqrt(w @ (y - pooled) ** 2 / (len(y) - 1) / w.sum())
report(pooled=pooled, tau_squared=between, interval={"low": pooled - half, "high": pooled + half})
