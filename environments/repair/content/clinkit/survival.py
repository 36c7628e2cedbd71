"""Survival, from records of [time, died]."""

from .risk_sets import counts_at, death_times


def kaplan_meier(records, when):
    """The estimated probability of living beyond a time."""
    alive = 1.0
    for time in death_times(records):
        if time <= when:
            at_risk, deaths = counts_at(records, time)
            alive *= 1 - deaths / at_risk
    return alive


def log_rank(first, second):
    """The log-rank chi-squared of two groups, with the hypergeometric variance."""
    excess = variance = 0.0
    for time in death_times(first + second):
        (n1, d1), (n, d) = counts_at(first, time), counts_at(first + second, time)
        excess += d1 - d * n1 / n
        if n > 1:
            variance += d * (n1 / n) * (1 - n1 / n) * (n - d) / (n - 1)
    return excess**2 / variance
