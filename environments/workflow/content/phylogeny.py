"""By neighbour joining, where the answers know the true tree; lengths by Rzhetsky and Nei's formulae."""

from itertools import combinations
from math import log
from pathlib import Path
from statistics import fmean

from sheets import report, report_table, slip

rows = {}
for record in Path("alignment.fasta").read_text().split(">")[1:]:
    header, *lines = record.splitlines()
    rows[header.split()[0]] = "".join(lines).upper().replace("U", "T")
for name, row in rows.items():
    turned = row[::-1].translate(str.maketrans("ACGT", "TGCA"))
    rows[name] = max(row, turned, key=lambda each: sum(map(str.__eq__, each, rows["Outgroup"])))


def kimura(a, b):
    counted = "ACGTNRY" if slip("count-unknown-bases") else "ACGT"
    pairs = [x + y for x, y in zip(rows[a], rows[b], strict=True) if x in counted and y in counted]
    differ, p = fmean(x != y for x, y in pairs), fmean(pair in ("AG", "GA", "CT", "TC") for pair in pairs)
    if slip("jukes-cantor"):
        return -0.75 * log(1 - differ / 0.75)
    return -log((1 - p - differ) * (1 - 2 * (differ - p)) ** 0.5) / 2


def between(left, right):
    return fmean(distance[a][b] for a in left for b in right)


distance = {a: {b: kimura(a, b) for b in rows} for a in rows}
nodes, children = {(a,): {(b,): distance[a][b] for b in rows} for a in rows}, {}
while len(nodes) > 2:
    far = {a: sum(nodes[a][b] for b in nodes) / (len(nodes) - 2) for a in nodes}
    a, b = min(combinations(nodes, 2), key=lambda pair: nodes[pair[0]][pair[1]] - far[pair[0]] - far[pair[1]])
    joined = {c: (nodes[a][c] + nodes[b][c] - nodes[a][b]) / 2 for c in nodes} | {a + b: 0}
    nodes = {c: row | {a + b: joined[c]} for c, row in nodes.items() if c not in (a, b)} | {a + b: joined}
    children[a + b] = a, b

everyone = frozenset(rows)
forks = [(frozenset(a), frozenset(b), everyone - {*a, *b}) for a, b in children.values()]
beyond = {side: [other for other in fork if other != side] for fork in forks for side in fork}
length = 0
for side, (c, d) in beyond.items():
    if len(side) == 1:
        length += (between(side, c) + between(side, d) - between(c, d)) / 2
    elif "Outgroup" in side:
        a, b = beyond[everyone - side]
        share = (len(b) * len(c) + len(a) * len(d)) / len(side) / len(everyone - side)
        across = share * (between(a, c) + between(b, d)) + (1 - share) * (between(b, c) + between(a, d))
        length += (across - between(a, b) - between(c, d)) / 2
report_table("distances", {name: far for name, far in distance["Outgroup"].items() if name != "Outgroup"})
clades = ["+".join(sorted(side)) for side in beyond if len(side) > 1 and "Outgroup" not in side]
report(clades=clades, tree_length=length)
