"""By star-mesh reduction in fractions, with the two cables contracted."""

from collections import defaultdict
from fractions import Fraction
from itertools import permutations

from sheets import grouped, report, rows, slip

cables = {
    name: [listed[0][end].strip().upper() for end in ("station_a", "station_b")]
    for name, listed in grouped(rows("cables.csv"), "id").items()
    if (any if slip("trust-either-survey") else all)(row["condition"] == "sound" for row in listed)
}


def trees(links):
    near = defaultdict(lambda: defaultdict(float if slip("floating-point") else Fraction))
    for a, b in links:
        if a != b:
            near[a][b] = near[b][a] = near[a][b] * (not slip("simple-graph")) + 1
    count = 1
    while len(near) > 1:
        star = near.pop(centre := min(near, key=lambda station: len(near[station])))
        count *= (total := sum(star.values()))
        for a, b in permutations(star, 2):
            near[a][b] += star[a] * star[b] / total
        for a in star:
            del near[a][centre]
    return str(round(count))


merged = cables
for name in ("C001", "C002"):
    kept, gone = merged[name]
    merged = {cable: [kept if end == gone else end for end in ends] for cable, ends in merged.items()}
report(trees=trees(cables.values()), trees_with_both=trees(merged.values()))
