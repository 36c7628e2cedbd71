"""Moments of data that comes in chunks. A summary is [count, mean, M2, M3], with sums of powers about the mean."""

import functools


def summarise(values):
    """The summary of one chunk."""
    mean = sum(values) / len(values)
    return [len(values), mean, sum((v - mean) ** 2 for v in values), sum((v - mean) ** 3 for v in values)]


def merge(first, second):
    """The summary of two chunks together."""
    (na, mean_a, m2a, m3a), (nb, mean_b, m2b, m3b) = first, second
    n, shift = na + nb, mean_b - mean_a
    m2 = m2a + m2b + shift**2 * na * nb / n
    m3 = m3a + m3b + shift**3 * na * nb * (na - nb) / n**2 + 3 * shift * (na * m2b - nb * m2a) / n
    return [n, mean_a + shift * nb / n, m2, m3]


def variance(chunks):
    """The unbiased sample variance of all the values."""
    n, _, m2, _ = functools.reduce(merge, map(summarise, chunks))
    return m2 / (n - 1)


def skewness(chunks):
    """The third central moment of all the values over the second to the power 3/2, with no correction for bias."""
    n, _, m2, m3 = functools.reduce(merge, map(summarise, chunks))
    return m3 / n / (m2 / n) ** 1.5
