"""Recombination. Map distances are in centimorgans."""

import math


def recombination(distance):
    """The recombination fraction, with no interference between crossovers (Haldane)."""
    return -math.expm1(-2 * distance / 100) / 2


def decayed(disequilibrium, distance, generations):
    """D after some generations of random mating."""
    return disequilibrium * (1 - recombination(distance)) ** generations


def admixture_age(start, now, distance):
    """The generations, not rounded, in which D fell from `start` to `now`."""
    return math.log(now / start) / math.log1p(-recombination(distance))
