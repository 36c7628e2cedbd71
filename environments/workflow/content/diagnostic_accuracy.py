"""By Bayes's rule on the table of strata, and trapezoids under the ROC curve."""

from sheets import grouped, report, rows, slip

found = {
    int(patient): {row["histology"].lower() for row in biopsies} - {"inadequate"}
    for patient, biopsies in grouped(rows("biopsies.csv"), "patient").items()
}
ill, well = [0] * 6, [0] * 6
for score, scans in grouped(rows("scans.csv"), "score").items():
    for stratum in grouped(scans, "score" if slip("pool-the-clinics") else "clinic").values():
        results = ["malignant" in each for row in stratum if (each := found.get(int(row["patient"])))]
        size = len(results if slip("verified-only") else stratum)
        ill[int(score)] += size * sum(results) / len(results)
        well[int(score)] += size * (1 - sum(results) / len(results))
hits, alarms = ([sum(counts[cut:]) / sum(counts) for cut in range(7)] for counts in (ill, well))
odds = 0.02 / 0.98 * hits[4] / alarms[4]
report(
    sensitivity=hits[4],
    specificity=1 - alarms[4],
    auc=sum((alarms[cut] - alarms[cut + 1]) * (hits[cut] + hits[cut + 1]) / 2 for cut in range(6)),
    screening_ppv=odds / (1 + odds),
)
