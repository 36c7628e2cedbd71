"""Draws whole exams with known true scores, in the inventories' shapes."""

import numpy as np

from dualexam.loading.specs import inventory
from dualexam.stats import indices
from dualexam.stats.intervals import paired

CLUSTERS = {
    "agent": {"planning": 10, "manipulation": 7, "navigation": 40, "sequencing": 10, "web": 12, "desktop": 19}
    | {"mobile": 7, "games": 6, "coordination": 17, "water-soil-climate": 11, "ecosystem-health": 12}
    | {"mathematics": 5, "medicine": 7, "life-sciences": 10, "physical-sciences": 11},
    "wm": dict.fromkeys(inventory("wm").counts, 5),
}
TARGETS = {
    "agent, case-weighted": ("agent", None, "case_weighted"),
    "agent, equal-domain": ("agent", None, "equal_domain"),
    "world-model Overall": ("wm", None, "overall"),
    "mathematics (15 cases)": ("agent", "mathematics", "overall"),
    "one scenario (50 cases)": ("wm", "game", "overall"),
}


def draw(rng, track, only, mean, correlation, graded):
    """Clusters' means come from a beta distribution; a graded score is spread about its cluster's mean."""
    declared, categories, size = inventory(track), [], 1 / correlation - 1
    for name, count in declared.counts.items():
        if only in (None, name):
            k = CLUSTERS[track][name]
            of_case = rng.beta(mean * size, (1 - mean) * size, k).clip(1e-9, 1 - 1e-9)[np.arange(count) % k]
            scores = 100.0 * (rng.beta(2 * of_case, 2 * (1 - of_case)) if graded else rng.random(count) < of_case)
            clusters = tuple(tuple(scores[start::k].tolist()) for start in range(k))
            categories.append(
                indices.Category(declared.domain_of(name), name, count, scores.mean(), (0, 100), clusters)
            )
    return categories


def coverage(target, mean, correlation, graded, exams, against=None, seed=0):
    """The share of intervals that hold the truth, and their mean width; with `against`, those of a difference."""
    rng, (track, only, weighting) = np.random.default_rng(seed), TARGETS[target]
    truth, intervals = 100 * (mean - (against or 0)), []
    for _ in range(exams):
        first = draw(rng, track, only, mean, correlation, graded)
        if against is None:
            intervals.append(indices.weighted_index(first, weighting).interval)
            continue
        second = draw(rng, track, only, against, correlation, graded)
        gaps = [
            [np.subtract(ours, theirs).tolist() for ours, theirs in zip(one.clusters, other.clusters, strict=True)]
            for one, other in zip(first, second, strict=True)
        ]
        intervals.append(paired(gaps, indices.category_weights(first, weighting)).interval)
    low, high = np.array(intervals).T
    return float(np.mean((low <= truth) & (truth <= high))), float(np.mean(high - low))


def fresh_seeds_coverage(target, mean, correlation, graded, exams, per_world=1, seed=0):
    """The share of fresh-seed intervals that hold the true score of one fixed exam, and their mean width.

    Each task keeps its own mean. With `per_world`, that many cases in a row share one world, and so one score.
    """
    rng, (track, only, weighting) = np.random.default_rng(seed), TARGETS[target]
    declared, size = inventory(track), 1 / correlation - 1
    counts = {name: count for name, count in declared.counts.items() if only in (None, name)}
    means = {name: rng.beta(mean * size, (1 - mean) * size, CLUSTERS[track][name]) for name in counts}

    def index(score_worlds):
        categories = []
        for name, count in counts.items():
            tasks = len(means[name])
            task, world = np.arange(count) % tasks, np.arange(count) // tasks // per_world
            scores = 100.0 * score_worlds(np.tile(means[name].clip(1e-9, 1 - 1e-9), (world[-1] + 1, 1)))[world, task]
            clusters = [f"{t}#{w}" if per_world > 1 else f"{t}" for t, w in zip(task, world, strict=True)]
            planned = zip(clusters, scores[:, None].tolist(), strict=True)
            categories.append(indices.category_from(declared.domain_of(name), name, count, planned))
        return indices.weighted_index(categories, weighting)

    def drawn(chance):
        return rng.beta(2 * chance, 2 * (1 - chance)) if graded else rng.random(chance.shape) < chance

    truth = index(lambda chance: chance).value
    low, high = np.array([index(drawn).fresh_seeds for _ in range(exams)]).T
    return float(np.mean((low <= truth) & (truth <= high))), float(np.mean(high - low))
