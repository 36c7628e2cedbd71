"""Two-arm trials with a binary outcome."""

import math

from .intervals import critical_value, ratio_interval


def risk_ratio(events, size, control_events, control_size, level=0.95):
    """[estimate, low, high], with Katz's two-sided interval."""
    ratio = (events / size) / (control_events / control_size)
    variance = 1 / events - 1 / size + 1 / control_events - 1 / control_size
    return [ratio, *ratio_interval(ratio, variance, level)]


def arm_size(risk, control_risk, alpha=0.05, power=0.8):
    """Patients in each arm, rounded up, for a two-sided test at level alpha with unpooled variances."""
    z = critical_value(1 - alpha) + critical_value(2 * power - 1)
    spread = risk * (1 - risk) + control_risk * (1 - control_risk)
    return math.ceil(z * z * spread / (risk - control_risk) ** 2)
