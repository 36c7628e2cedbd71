"""The ground states and free energy of a spin glass on a cylinder."""

import numpy as np

from ..._shared.workbench import csv_table
from ..types import Problem

_ROWS, _WIDTH, _TEMPERATURE = 14, 8, 1.5


def make(rng: np.random.Generator) -> Problem:
    """Draw the couplings, and compute the answers exactly by transfer matrices."""
    around, down = rng.choice([-1, 0, 1], (2, _ROWS, _WIDTH), p=[0.47, 0.06, 0.47])
    fields = rng.choice([-1, 0, 1], (_ROWS, _WIDTH), p=[0.1, 0.8, 0.1])
    down[0] = 0
    names, spins, bonds = rng.permutation(_ROWS * _WIDTH).reshape(_ROWS, _WIDTH), [], []
    for (y, x), name in np.ndenumerate(names):
        spins.append((name, x, y, fields[y, x] or ""))
        for other, coupling in ((names[y, x - 1], around[y, x]), (names[y - 1, x], down[y, x])):
            if coupling:
                bonds += [(name, other, coupling), (other, name, coupling)]

    # Add one row at a time. For each state of the last row, keep the least energy, the number of ways to reach it,
    # the Boltzmann weight, and the weighted sum of energies.
    states = 1 - 2 * (np.arange(2**_WIDTH)[:, None] >> np.arange(_WIDTH) & 1)
    least, energy = np.zeros((2, len(states)))
    ways, weight = np.tile(np.arange(len(states)) == 0, (2, 1)).astype(float)
    for y in range(_ROWS):
        added = -(states * down[y]) @ states.T - (states * np.roll(states, 1, axis=1)) @ around[y] - states @ fields[y]
        reached, factor = least[:, None] + added, np.exp(-added / _TEMPERATURE)
        least = reached.min(axis=0)
        ways = ways @ (reached == least)
        weight, energy = weight @ factor, energy @ factor + weight @ (factor * added)
    answers = {
        "ground_energy": least.min(),
        "ground_states": ways[least == least.min()].sum(),
        "free_energy": -_TEMPERATURE * np.log(weight.sum()),
        "mean_energy": energy.sum() / weight.sum(),
    }
    files = {
        "spins.csv": csv_table("spin,x,y,h", sorted(spins)),
        "neighbours.csv": csv_table("spin,neighbour,J", sorted(bonds)),
    }
    return Problem(files, answers)
