"""By cutting each life at every boundary, and inverting the Poisson distribution."""

from itertools import pairwise
from math import exp, lgamma, log

from sheets import bisect, report, rows, slip

rates = {
    (row["sex"][0], int(row["age"][:2]), int(row["period"][:4])): float(row["cases_per_100000_person_years"]) / 1e5
    for row in rows("rates.csv")
}
years = expected = observed = 0
for row in rows("workers.csv"):
    born, diagnosed, *gone = (float(row[key] or "inf") for key in ("born", "diagnosed", "died", "emigrated"))
    start, end = max(float(row["hired"]) + 5, 1990), min(diagnosed, *gone, born + 85, 2020)
    observed += diagnosed < 2020 if slip("every-diagnosis") else start < diagnosed == end
    cuts = {start, end, *range(1990, 2020, 5), *(born + age for age in range(20, 90, 10))}
    for a, b in pairwise(sorted(cut for cut in cuts if start <= cut <= end)):
        age = (start if slip("age-at-entry") else (a + b) / 2) - born
        years += b - a
        expected += (b - a) * rates[row["sex"][0].lower(), age // 10 * 10, (a + b) / 2 // 5 * 5]


def at_most(count, mean):
    return sum(exp(k * log(mean) - mean - lgamma(k + 1)) for k in range(count + 1))


low = bisect(lambda mean: 0.975 - at_most(observed - 1, mean), 1, 2000)
high = bisect(lambda mean: 0.025 - at_most(observed, mean), 1, 2000)
ratio = {"estimate": observed / expected, "low": low / expected, "high": high / expected}
report(person_years=years, observed=observed, ratio=ratio)
