"""By expectation and maximisation, with a Newton step for each of the two logistic regressions."""

import numpy as np
from sheets import report, rows, slip

ponds = {row["pond"]: float(row["forest"].replace("%", "e-2")) for row in rows("ponds.csv")}
visits = [row for row in rows("visits.csv") if int(row["frogs"] or -1) >= 0 or slip("unvisited-as-silent")]
pond = np.array([list(ponds).index(row["pond"]) for row in visits])
heard = np.array([int(row["frogs"] or 0) > 0 for row in visits])
forest = np.array([(1, share) for share in ponds.values()])
effort = np.array([(1, int(row["minutes"]) / 60) for row in visits])
silent = np.bincount(pond, heard, len(ponds)) == 0


def improved(beta, x, y, weights):
    p = 1 / (1 + np.exp(-x @ beta))
    return beta + np.linalg.solve(x.T * (weights * p * (1 - p)) @ x, x.T @ (weights * (y - p)))


b, a = np.zeros(2), np.zeros(2)
for _ in range(600):
    odds = np.exp(forest @ b - np.bincount(pond, np.logaddexp(0, effort @ a), len(ponds)))
    occupied = np.where(silent, 0 if slip("silent-is-empty") else odds / (1 + odds), 1)
    b, a = improved(b, forest, occupied, 1), improved(a, effort, heard, occupied[pond])
report(coefficients={"b0": b[0], "b1": b[1], "a0": a[0], "a1": a[1]}, overlooked=occupied[silent].sum())
