"""Searches again for the optimisation tasks' solutions: `python benchmarks/best_known.py TASK SECONDS`.

Each search yields solutions. Its first, from a plain method, is the task's starter. Prints the task's YAML file.
"""

import os
import sys
import textwrap
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from dualexam.environments.optimise.solutions import BreachError, distances
from dualexam.environments.optimise.tasks import (
    beam_selection,
    circle_packing,
    lattice_protein,
    optical_coating,
    reserve_design,
    wind_farm,
)
from scipy import optimize, sparse

RNG = np.random.default_rng(0)


def hop(fresh, moved, descend, patience):
    """Basin hopping, with restarts. `descend` gives a loss and a solution."""
    while True:
        (loss, here), idle = descend(fresh()), 0
        yield here
        while (idle := idle + 1) < patience:
            new_loss, there = descend(moved(here.copy()))
            if new_loss < loss - 1e-6 * abs(loss):
                loss, here, idle = new_loss, there, 0
                yield here


def circles():
    radii = circle_packing.RADII
    a, b = np.triu_indices(len(radii), 1)
    each, pair, order = np.arange(len(radii)), np.arange(len(a)), np.argsort(radii)

    def room(x):
        centres = x[:-1].reshape(-1, 2)
        return np.r_[circle_packing.gaps(centres), x[-1] - radii - np.hypot(*centres.T)]

    def slopes(x):
        centres, rows = x[:-1].reshape(-1, 2), np.zeros((len(a) + len(radii), len(radii), 2))
        rows[pair, a] = (centres[a] - centres[b]) / distances(centres)[:, None]
        rows[pair, b] = -rows[pair, a]
        rows[len(a) + each, each] = -centres / np.hypot(*centres.T)[:, None]
        return np.c_[rows.reshape(len(rows), -1), np.arange(len(rows)) >= len(a)]

    def descend(x):
        rules = {"type": "ineq", "fun": room, "jac": slopes}
        fit = optimize.minimize(lambda x: (x[-1], np.r_[0 * x[:-1], 1]), np.r_[x, 13], jac=True, constraints=rules)
        return fit.fun if fit.success else 99, (fit.x[:-1] * (1 + 1e-6)).round(6)

    def swapped(x):
        first = RNG.integers(len(radii) - 1)
        two = order[[first, min(first + RNG.geometric(0.35), len(radii) - 1)]]
        x.reshape(-1, 2)[two] = x.reshape(-1, 2)[two[::-1]]
        return x + RNG.normal(0, 0.3, len(x))

    return hop(lambda: RNG.uniform(-9, 9, 2 * len(radii)), swapped, descend, 250)


def beams():
    root = np.sqrt(beam_selection.IMPORTANCE)
    dose, wanted = beam_selection.DOSE * root[:, None], beam_selection.PRESCRIBED * root

    def filled(chosen):
        """Adds the beam that most lowers the residual, until there are enough."""
        while len(chosen) < beam_selection.MOST:
            basis = np.linalg.qr(dose[:, chosen])[0]
            rest = dose - basis @ (basis.T @ dose)
            chosen = [*chosen, np.argmax(wanted @ rest / (np.linalg.norm(rest, axis=0) + 1e-6))]
        weights, residual = optimize.nnls(dose[:, chosen], wanted)
        return residual, np.c_[chosen, weights.round(3)].ravel()

    def thinned(x):
        kept = RNG.permutation(x[::2]).astype(int).tolist()[RNG.integers(2, 7) :]
        return [*kept, RNG.integers(dose.shape[1])] if RNG.random() < 0.5 else kept

    yield filled([])[1]
    yield from hop(lambda: RNG.choice(dose.shape[1], 4, replace=False).tolist(), thinned, filled, 1500)


def folds():
    """Beam search from one end, then the other, with noise."""
    for attempt in range(10**6):
        chain = lattice_protein.HYDROPHOBIC[:: -1 if attempt % 2 else 1]
        places, contacts, moves = np.array([[0, 1]], np.int16), np.zeros(1), np.array([1, 200, -1, -200], np.int16)
        for residue in range(2, len(chain)):
            ends = (places[:, -1:] + moves).ravel()
            parent = np.repeat(np.arange(len(places)), 4)
            apart = np.abs(places[parent] - ends[:, None])
            near = ((apart == 1) | (apart == 200))[:, :-1]
            gained = contacts[parent] + chain[residue] * (near & chain[: residue - 1]).sum(axis=1)
            covered = (not chain[residue]) * (near & chain[: residue - 1]).sum(axis=1)
            merit = gained - 0.3 * covered + RNG.gumbel(0, RNG.uniform(0.2, 0.7), len(ends))
            free = np.flatnonzero(apart.all(axis=1))
            kept = free[np.argsort(-merit[free])[: 20_000 if attempt else 20]]
            places, contacts = np.c_[places[parent[kept]], ends[kept]], gained[kept]
        if len(places):
            steps = np.diff(places[contacts.argmax()][:: -1 if attempt % 2 else 1])
            yield np.argmax(steps[:, None] == moves, axis=1)


def reserves():
    counts, costs, targets = reserve_design.COUNTS, reserve_design.COSTS, reserve_design.TARGETS
    chosen = np.zeros(len(costs), bool)
    grid = np.arange(len(costs)).reshape(reserve_design.SIDE, -1)
    sides = np.c_[[grid[1:].ravel(), grid[:-1].ravel()], [grid[:, 1:].ravel(), grid[:, :-1].ravel()]]
    alone, fence = costs + 4 * reserve_design.FENCE, reserve_design.FENCE
    while (short := (targets - counts @ chosen).clip(0)).any():
        added = alone - 2 * fence * np.bincount(sides.ravel(), chosen[sides[::-1]].ravel())
        chosen[np.argmax(np.minimum(counts, short[:, None]).sum(axis=0) / added.clip(1) * ~chosen)] = True
    yield np.flatnonzero(chosen)
    shared, site = sparse.eye_array(sides.shape[1]), sparse.eye_array(len(costs), format="csr")
    rules = sparse.block_array([[sparse.csr_array(counts), None], [site[sides[0]], -shared], [site[sides[1]], -shared]])
    fit = optimize.milp(
        np.r_[alone, np.full(sides.shape[1], -2 * fence)],
        integrality=np.arange(rules.shape[1]) < len(costs),
        bounds=(0, 1),
        constraints=(rules, np.r_[targets, np.zeros(sides.size)], np.inf),
        options={"time_limit": float(sys.argv[2])},
    )
    print(f"no solution is below {fit.mip_dual_bound:.1f}", file=sys.stderr)
    yield np.flatnonzero(fit.x[: len(costs)] > 0.5)


def coatings():
    layers, misses = optical_coating.LAYERS, optical_coating.misses

    def slopes(x):
        return (misses(x + 1e-5 * np.eye(layers)) - misses(x)).T / 1e-5

    def descend(x):
        fit = optimize.least_squares(misses, x, slopes, (0, optical_coating.THICKEST), ftol=1e-5, max_nfev=80)
        return fit.cost, fit.x.round(2)

    def redrawn(x):
        some = RNG.choice(layers, RNG.integers(1, 4))
        x[some] = RNG.uniform(0, optical_coating.THICKEST, len(some))
        return x

    return hop(lambda: RNG.uniform(0, optical_coating.THICKEST, layers), redrawn, descend, 120)


def farms():
    def scattered(count):
        return (wind_farm.RADIUS * np.sqrt(RNG.random(count)) * np.exp(2j * np.pi * RNG.random(count))).view(float)

    def room(x):
        points = 300 * x.reshape(-1, 2)
        return np.r_[distances(points) - wind_farm.SPACING, wind_farm.RADIUS - np.hypot(*points.T)] / 300 - 1e-5

    def loss(x):
        return -wind_farm.mean_yield(300 * x.reshape(-1, 2))

    def descend(x):
        fit = optimize.minimize(loss, x / 300, constraints={"type": "ineq", "fun": room}, tol=1e-4)
        return fit.fun if room(fit.x).min() > -1e-5 else 0, (300 * fit.x).round(3)

    def moved(x):
        turbine, tries = RNG.integers(wind_farm.TURBINES), np.tile(x.reshape(-1, 2), (150, 1, 1))
        tries[:, turbine] = scattered(150).reshape(-1, 2)
        tries = tries[np.hypot(*(tries[:, turbine] - x.reshape(-1, 2)[turbine]).T) > 150]
        return max(tries, key=wind_farm.mean_yield).ravel()

    return hop(lambda: scattered(wind_farm.TURBINES), moved, descend, 40)


SEARCHES = {
    "circle-packing": (circles, circle_packing, min),
    "beam-selection": (beams, beam_selection, min),
    "lattice-protein": (folds, lattice_protein, max),
    "reserve-design": (reserves, reserve_design, min),
    "optical-coating": (coatings, optical_coating, min),
    "wind-farm": (farms, wind_farm, max),
}


def main():
    (search, rules, better), found = SEARCHES[sys.argv[1]], []
    for solution in search():
        try:
            found.append((rules.value(solution.astype(float)), solution.tolist()))
        except BreachError:
            continue
        if time.process_time() > float(sys.argv[2]):
            break
    for name, (value, numbers) in {"starter": found[0], "best_known": better(found)}.items():
        listed = textwrap.fill(", ".join(f"{each:.10g}" for each in numbers), 116, break_on_hyphens=False)
        print(f"{name}: [  # {value:.6g}\n{textwrap.indent(listed, '  ')}\n]")


if __name__ == "__main__":
    main()
