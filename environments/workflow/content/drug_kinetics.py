"""By summing the interpolated curve on a fine grid."""

from datetime import datetime
from itertools import pairwise
from math import log
from statistics import fmean, geometric_mean, linear_regression

from sheets import grouped, report, report_table, rows, slip

samples, clearances, half_lives = grouped(rows("samples.csv"), "subject"), {}, []
shares = [(index + 0.5) / 400 for index in range(400)]
for dose in rows("dosing.csv"):
    curve = [(0, 0)]
    for row in sorted(samples[dose["subject"]], key=lambda row: row["drawn_at"]):
        hours = (datetime.fromisoformat(row["drawn_at"]) - datetime.fromisoformat(dose["dosed_at"])).total_seconds()
        hours = float(row["nominal_h"]) if slip("nominal-times") else hours / 3600
        level = float(row["concentration"].replace("BLQ", "0")) / (1000 if row["unit"] == "ng/mL" else 1)
        if not row["remark"] and (level or not curve[-1][1]):
            curve.append((hours, level))
    area = 0
    for (start, a), (end, b) in pairwise(curve):
        is_log = b < a and not slip("linear-down")
        area += (end - start) * fmean(a * (b / a) ** x if is_log else a + (b - a) * x for x in shares)
    rate = -linear_regression([t for t, _ in curve[-3:]], [log(c) for _, c in curve[-3:]]).slope
    kg = float(dose["weight"]) * (0.45359237 if dose["weight_unit"] == "lb" and not slip("pounds") else 1)
    clearances[dose["subject"]] = float(dose["dose_mg_per_kg"]) * kg / (area + curve[-1][1] / rate)
    half_lives.append(log(2) / rate)
report_table("clearance", clearances)
report(half_life=geometric_mean(half_lives))
