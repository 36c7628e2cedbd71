"""Differentiation between two populations, each given as its list of the same sites."""

from .alleles import counts


def _components(first, second):
    (k1, n1), (k2, n2) = counts(first), counts(second)
    p, q = k1 / n1, k2 / n2
    return (p - q) ** 2 - p * (1 - p) / (n1 - 1) - q * (1 - q) / (n2 - 1), p * (1 - q) + q * (1 - p)


def fst(first, second):
    """Hudson's Fst: 1 - the mean differences within populations / those between them, over the whole region."""
    parts = [part for part in map(_components, first, second) if part[1] > 0]
    return sum(excess for excess, _ in parts) / sum(total for _, total in parts)


def migrants(first, second):
    """Nm, by Wright's approximation Fst = 1 / (1 + 4 Nm)."""
    return (1 / fst(first, second) - 1) / 4
