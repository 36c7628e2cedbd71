"""Normal approximations."""

import math
import statistics


def critical_value(level):
    """The z of a two-sided interval with this coverage."""
    return statistics.NormalDist().inv_cdf((1 + level) / 2)


def ratio_interval(ratio, log_variance, level):
    """[low, high] for a ratio whose logarithm is normal."""
    factor = math.exp(critical_value(level) * math.sqrt(log_variance))
    return [ratio / factor, ratio * factor]
