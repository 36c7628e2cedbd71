"""As one contrast of Cq for each gene, on the scale of logarithms."""

from math import exp, log
from statistics import covariance, fmean, median, variance

from sheets import grouped, report, rows, slip

gain = {}
for gene, series in grouped(rows("standards.csv"), "gene").items():
    thinner = [log(float(row["dilution"])) for row in series]
    gain[gene] = variance(thinner) / covariance(thinner, [float(row["cq"]) for row in series])
sign = {row["sample"]: 1 if row["group"] == "treated" else -1 for row in rows("samples.csv")}


def mean_cq(wells):
    values = [float(row["cq"]) for row in wells if row["cq"] != "Undetermined"]
    return fmean(cq for cq in values if abs(cq - median(values)) <= 0.5 or slip("keep-outliers"))


contrast = {}
for gene, wells in grouped(rows("wells.csv"), "gene").items():
    cycles = 0
    for plate in grouped(wells, "plate").values():
        cq = {sample: mean_cq(three) for sample, three in grouped(plate, "sample").items()}
        level = cq.pop("calibrator") * (not slip("no-calibrator"))
        cycles += sum(sign[sample] * (level - own) for sample, own in cq.items()) / (len(sign) / 2)
    contrast[gene] = cycles * (log(2) if slip("assume-doubling") else gain[gene])
reference = (contrast.pop("ACTB") + contrast.pop("RPLP0")) / 2
report(
    factors={gene: exp(each) for gene, each in gain.items()},
    fold_changes={gene: exp(each - reference) for gene, each in contrast.items()},
)
