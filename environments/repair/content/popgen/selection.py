"""Selection on an allele whose genotypes have the fitnesses 1, 1 + h s and 1 + s."""

import math


def next_frequency(p, s, h=0.5):
    """After one generation of random mating and selection, in an infinite population."""
    carriers = p * p * (1 + s) + p * (1 - p) * (1 + h * s)
    return carriers / (1 + s * p * p + 2 * h * s * p * (1 - p))


def fixation(p, s, size):
    """Kimura's chance of fixation from frequency p, with h = 1/2. It is accurate however weak selection is."""
    if s == 0:
        return p
    return math.expm1(-2 * size * s * p) / math.expm1(-2 * size * s)


def relative_rate(s, size):
    """The rate of substitution of such alleles, over that of neutral ones."""
    return 2 * size * fixation(1 / (2 * size), s, size)
