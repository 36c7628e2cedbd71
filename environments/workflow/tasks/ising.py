import numpy as np

from ..._shared.workbench import table
from ..problem import Problem

_ROWS, _WIDTH, _TEMPERATURE = 14, 8, 1.5


def make(rng: np.random.Generator) -> Problem:
    around, down = rng.choice([-1, 0, 1], (2, _ROWS, _WIDTH), p=[0.47, 0.06, 0.47])
    fields = rng.choice([-1, 0, 1], (_ROWS, _WIDTH), p=[0.1, 0.8, 0.1])
    down[0] = 0
    names, spins, bonds = rng.permutation(_ROWS * _WIDTH).reshape(_ROWS, _WIDTH), [], []
    for (y, x), name in np.ndenumerate(names):
        spins.append((name, x, y, fields[y, x] or ""))
        for other, coupling in ((names[y, x - 1], around[y, x]), (names[y - 1, x], down[y, x])):
            bonds += [(name, other, coupling), (other, name, coupling)] * bool(coupling)

    # Row by row, for each state of the last row: the least energy and its count, and the weight and its energy.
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
        "spins.csv": table("spin,x,y,h", sorted(spins)),
        "neighbours.csv": table("spin,neighbour,J", sorted(bonds)),
    }
    return Problem(files, answers)
