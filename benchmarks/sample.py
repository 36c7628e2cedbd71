"""Draws a stratified sample of inventory 2: python benchmarks/sample.py SEED COUNT [CATEGORY...]

It prints COUNT case ids for each category. Every case of a category is as likely as any other, and the levels and
families are spread evenly. So the sample's expected score is the whole's.
"""

import random
import sys

import dualexam


def sample(cases, count, seed):
    """Lay the cases out by level and by shuffled family, and take them at even steps from a random start."""
    rng, by_spec = random.Random(seed), {}
    for case in sorted(cases, key=lambda case: case.id):
        by_spec.setdefault(case.spec.id, []).append(case)
    groups = [rng.sample(group, len(group)) for group in rng.sample(list(by_spec.values()), len(by_spec))]
    laid = sorted((case for group in groups for case in group), key=lambda case: case.spec.level)
    start = rng.random()
    return [laid[int((start + number) * len(laid) / count)] for number in range(count)]


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    seed, count, *categories = sys.argv[1:]
    every = dualexam.list_cases("agent", suite="hard", category=categories)
    for category in sorted({case.spec.category for case in every}):
        own = [case for case in every if case.spec.category == category]
        print(*(case.id for case in sample(own, int(count), f"{seed} {category}")), sep="\n")
