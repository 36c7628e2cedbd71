"""By Newton's method on the score, and the product-limit estimate from one death to the next."""

from datetime import datetime

import numpy as np
from sheets import grouped, report, rows, slip

patients = []
for site, reports in enumerate(grouped(rows("registry.csv"), "site").values()):
    is_day_first = any("/" in row["diagnosed"] and int(row["diagnosed"][:2]) > 12 for row in reports)
    form = "%Y-%m-%d" if "-" in reports[0]["diagnosed"] else "%d/%m/%Y" if is_day_first else "%m/%d/%Y"
    for own in grouped(reports, "patient").values():
        seen = []
        for row in own:
            start, *days = (datetime.strptime(row[key], form) for key in ("diagnosed", "enrolled", "last_seen"))
            entry, leaving = ((day - start).days for day in days)
            died = row["status"].lower() in ("died", "deceased")
            seen.append((leaving, entry, died, row["arm"] == "new", int(row["age"]), site))
        patients += seen if slip("every-report") else [max(seen)]
leaving, entry, died, new, age, site = np.transpose(patients)
entry, site = entry * (not slip("no-delayed-entry")), site * (not slip("unstratified"))

x, beta = np.column_stack([new, age - 60]), np.zeros(2)
for _ in range(6):
    score, information = np.zeros(2), np.zeros((2, 2))
    for day, place in set(zip(leaving[died == 1], site[died == 1], strict=True)):
        pool = (entry < day) & (day <= leaving) & (site == place)
        dying = (died * (leaving == day))[pool]
        for tie in range(dying.sum()):
            weights = np.exp(x[pool] @ beta) * (1 - dying * tie / dying.sum())
            centred = x[pool] - weights @ x[pool] / weights.sum()
            score += dying @ centred / dying.sum()
            information += centred.T * weights @ centred / weights.sum()
    beta += np.linalg.solve(information, score)


def limit(arm, until):
    alive, area, last = 1, 0, 0
    for day, deaths in zip(
        *np.unique(leaving[(died == 1) & (new == arm) & (leaving <= until)], return_counts=True), strict=True
    ):
        area, last = area + alive * (day - last), day
        alive *= 1 - deaths / np.sum((entry < day) & (day <= leaving) & (new == arm))
    return alive, area + alive * (until - last)


report(
    hazard_ratio=np.exp(beta[0]),
    survival={"new": limit(1, 730)[0], "standard": limit(0, 730)[0]},
    days_gained=limit(1, 1825)[1] - limit(0, 1825)[1],
)
