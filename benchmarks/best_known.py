"""Searches again for the optimisation tasks' solutions: `python benchmarks/best_known.py TASK SECONDS`.

Each search yields solutions. Its first, from a plain method, is the task's starter. Prints the task's YAML file.
"""

import os
import sys
import textwrap
import time
from contextlib import suppress

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from scipy import optimize

from dualexam.environments.optimise.solutions import InvalidSolutionError, distances
from dualexam.environments.optimise.tasks import (
    beam_selection,
    circle_packing,
    lattice_protein,
    optical_coating,
    reserve_design,
    wind_farm,
)

RNG = np.random.default_rng(0)


def hop(fresh, moved, descend, patience):
    """Basin hopping, with restarts. `descend` gives a loss and a solution."""
    while True:
        (loss, here), idle = descend(fresh()), 0
        yield here
        while (idle := idle + 1) < patience:
            new_loss, there = descend(moved(here.copy()))
            if new_loss <= loss:
                idle *= new_loss > loss - 1e-6 * abs(loss)
                loss, here = new_loss, there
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
        while len(chosen) < beam_selection.MAX_BEAMS:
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
    """Keeps one end of the fold, and grows the rest again by a noisy beam search."""
    moves = np.array([1, 200, -1, -200], np.int16)

    def grown(start, width=1500):
        way, steps = start
        chain, places = lattice_protein.HYDROPHOBIC[::way], np.cumsum([[0, *moves[steps]]], axis=1, dtype=np.int16)
        contacts, noise = np.zeros(1), RNG.uniform(0.15, 0.5)
        for residue in range(places.shape[1], len(chain)):
            ends, parent = (places[:, -1:] + moves).ravel(), np.repeat(np.arange(len(places)), 4)
            apart = np.abs(places[parent] - ends[:, None])
            near = (((apart == 1) | (apart == 200))[:, :-1] & chain[: residue - 1]).sum(axis=1)
            gained = contacts[parent] + chain[residue] * near
            merit = gained - 0.3 * (not chain[residue]) * near + RNG.gumbel(0, noise, len(ends))
            free = np.flatnonzero(apart.all(axis=1))
            kept = free[np.argsort(-merit[free])[:width]]
            places, contacts = np.c_[places[parent[kept]], ends[kept]], gained[kept]
        if not len(places):
            return 0, np.zeros(len(chain) - 1)
        steps = np.argmax(np.diff(places[contacts.argmax()])[::way, None] == moves, axis=1)
        return -lattice_protein.value(steps), steps

    def cut(steps):
        way = RNG.choice([-1, 1])
        return way, steps[::way][: RNG.integers(20, 70)].astype(int)

    yield grown((1, [0]), 20)[1]
    yield from hop(lambda: (RNG.choice([-1, 1]), [0]), cut, grown, 60)


def reserves():
    """Greedy, and then many runs of annealing side by side, with a fine for each individual that is short."""
    counts, targets, side = reserve_design.COUNTS.T, reserve_design.TARGETS, reserve_design.SIDE
    grid = np.pad(np.arange(side**2).reshape(side, side), 1, constant_values=side**2)
    beside = np.transpose([np.roll(grid, way, axis)[1:-1, 1:-1].ravel() for way in (-1, 1) for axis in (0, 1)])
    alone, shared, runs = reserve_design.COSTS + 4 * reserve_design.FENCE, 2 * reserve_design.FENCE, np.arange(128)
    chosen = np.zeros(side**2 + 1, int)
    while (short := (targets - chosen[:-1] @ counts).clip(0)).any():
        added = (alone - shared * chosen[beside].sum(axis=1)).clip(1)
        chosen[np.argmax(np.minimum(counts, short).sum(axis=1) / added * (1 - chosen[:-1]))] = 1
    yield np.flatnonzero(chosen)
    while True:
        chosen, short = np.zeros((len(runs), side**2 + 1), int), np.tile(targets, (len(runs), 1))
        for heat in np.geomspace(9, 0.8, 400_000):
            site = RNG.integers(side**2, size=len(runs))
            sign, fine = 1 - 2 * chosen[runs, site], 12 / heat**1.2
            after = short - sign[:, None] * counts[site]
            cost = sign * (alone[site] - shared * chosen[runs[:, None], beside[site]].sum(axis=1))
            taken = cost + fine * (after.clip(0) - short.clip(0)).sum(axis=1) < RNG.exponential(heat, len(runs))
            chosen[runs, site] += sign * taken
            short[taken] = after[taken]
        yield min(map(np.flatnonzero, chosen[short.max(axis=1) <= 0]), key=reserve_design.value)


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
        with suppress(InvalidSolutionError):
            found.append((rules.value(solution.astype(float)), solution.tolist()))
        if time.process_time() > float(sys.argv[2]):
            break
    for name, (value, numbers) in {"starter": found[0], "best_known": better(found)}.items():
        listed = textwrap.fill(", ".join(f"{each:.10g}" for each in numbers), 116, break_on_hyphens=False)
        print(f"{name}: [  # {value:.6g}\n{textwrap.indent(listed, '  ')}\n]")


if __name__ == "__main__":
    main()
