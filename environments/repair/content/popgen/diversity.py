"""Estimates of theta, summed over sites. Each site has its own number of called chromosomes."""

from .alleles import counts


def _harmonic(chromosomes):
    return sum(1 / i for i in range(1, chromosomes))


def pairwise(sites):
    """The mean number of differences between two different chromosomes."""
    return sum(2 * k * (n - k) / (n * (n - 1)) for k, n in map(counts, sites))


def watterson(sites):
    """Watterson's estimate, from the segregating sites."""
    return sum(1 / _harmonic(n) for k, n in map(counts, sites) if 0 < k < n)


def effective_size(sites, length, mutation_rate):
    """Ne from Watterson's estimate, for a region of `length` bases and a rate per base and generation."""
    return watterson(sites) / (4 * mutation_rate * length)
