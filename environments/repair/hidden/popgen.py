"""The hidden tests of `popgen`, a population genetics package."""

from collections.abc import Iterator
from itertools import combinations, product
from statistics import fmean

import numpy as np
from scipy.integrate import quad
from scipy.special import digamma, factorial

from ..calls import HiddenCall, between, call


def calls(rng: np.random.Generator) -> Iterator[HiddenCall]:
    """Yield each hidden test once, with arguments drawn from `rng`."""

    def chromosomes(site: np.ndarray) -> list[bool]:
        return [bool(copies > side) for copies in site if copies >= 0 for side in (0, 1)]

    def within(sites: np.ndarray) -> float:
        return sum(fmean(a != b for a, b in combinations(chromosomes(site), 2)) for site in sites)

    whole, other = (
        rng.binomial(2, np.array(shares)[:, None], (5, 7))
        for shares in ([0.1, 0.4, 0, 0.9, 0.1], [0.9, 0.5, 0, 0.1, 0])
    )
    whole[:2, 0] = 1
    missing = np.where(np.eye(5, 7, 2) + np.eye(5, 7, 4) > 0, -1, whole)
    for kind, sites in {"whole": whole, "missing": missing}.items():
        varied = [each for each in map(chromosomes, sites) if len(set(each)) > 1]
        theta = sum(1 / (digamma(len(each)) + np.euler_gamma) for each in varied)
        yield call(f"alleles.frequency: {kind}", [sites[1]], fmean(chromosomes(sites[1])))
        yield call(f"diversity.pairwise: {kind}", [sites], within(sites))
        yield call(f"diversity.watterson: {kind}", [sites], theta)
        yield call(f"diversity.effective_size: {kind}", [sites, 2000, 1.25e-8], theta * 1e4)
    across = sum(fmean(a != b for a, b in product(*map(chromosomes, pair))) for pair in zip(whole, other, strict=True))
    inside = (within(whole) + within(other)) / 2
    yield call("structure.fst", [whole, other], 1 - inside / across)
    yield call("structure.migrants", [whole, other], inside / (across - inside) / 4)

    p, s, h, size = between(rng, 0.05, 0.6), between(rng, 0.01, 0.2), between(rng, 0, 0.4), int(rng.integers(200, 900))
    adults = np.array([(1 - p) ** 2, 2 * p * (1 - p) * (1 + h * s), p * p * (1 + s)])
    yield call("selection.next_frequency", [p, s, h], np.average([0, 0.5, 1], weights=adults))
    for kind, effect in {
        "harmful": -s / 50,
        "neutral": 0,
        "faint": float(f"{s}e-16"),
        "weak": between(rng, 1e-14, 9e-14),
    }.items():
        new, old, all_the_way = (
            quad(lambda x, effect=effect: np.exp(-2 * size * effect * x), 0, end)[0] for end in (0.5 / size, p, 1)
        )
        yield call(f"selection.fixation: {kind}", [p, effect, size], old / all_the_way)
        yield call(f"selection.relative_rate: {kind}", [effect, size], 2 * size * new / all_the_way)

    distance, odd, age = between(rng, 2, 20), np.arange(1, 20, 2), int(rng.integers(5, 20))
    fraction = np.sum(np.exp(-distance / 100) * (distance / 100) ** odd / factorial(odd))
    yield call("linkage.recombination", [distance], fraction)
    yield call("linkage.decayed", [s, distance, age], s * (1 - fraction) ** age)
    yield call("linkage.admixture_age", [s, s * (1 - fraction) ** age, distance], age)
