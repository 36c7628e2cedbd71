"""By the whole density of states, built one spin at a time."""

import numpy as np
from sheets import grouped, report, rows, slip

spins = {row["spin"]: row for row in rows("spins.csv")}
bonds, zero = grouped(rows("neighbours.csv"), "spin"), 500
width = 1 + max(int(row["x"]) for row in spins.values())
edge, placed = np.arange(2**width), set()
counts = np.zeros((len(edge), 2 * zero))
counts[0, zero] = 1
for spin in sorted(spins.values(), key=lambda row: (int(row["y"]), int(row["x"]))):
    x, field = int(spin["x"]), np.full(len(edge), int(spin["h"] or 0))
    for bond in bonds.get(spin["spin"], []):
        column = int(spins[bond["neighbour"]]["x"])
        if bond["neighbour"] in placed and not (slip("open-edges") and abs(column - x) > 1):
            field += int(bond["J"]) * (1 + slip("each-bond-twice")) * (1 - 2 * (edge >> column & 1))
    grown = np.zeros_like(counts)
    for old in (0, 1):
        for strength in set(field):
            states = edge[(field == strength) & (edge >> x & 1 == old)]
            grown[states & ~(1 << x)] += np.roll(counts[states], -strength, axis=1)
            grown[states | 1 << x] += np.roll(counts[states], strength, axis=1)
    counts = grown
    placed.add(spin["spin"])
density, energies = counts.sum(axis=0), np.arange(-zero, zero)
weights, lowest = density * np.exp(-energies / 1.5), np.flatnonzero(density)[0]
report(
    ground_energy=energies[lowest],
    ground_states=density[lowest],
    free_energy=-1.5 * np.log(weights.sum()),
    mean_energy=weights @ energies / weights.sum(),
)
