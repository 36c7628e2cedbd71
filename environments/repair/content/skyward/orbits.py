"""Elliptic orbits about the Sun, in astronomical units and days."""

import math

GAUSS = 0.01720209895


def true_anomaly(mean_anomaly, e):
    """From 0 up to 360, for an eccentricity below 0.95."""
    mean, eccentric = math.radians(mean_anomaly % 360), math.pi
    for _ in range(30):
        eccentric -= (eccentric - e * math.sin(eccentric) - mean) / (1 - e * math.cos(eccentric))
    x, y = math.cos(eccentric) - e, math.sqrt(1 - e * e) * math.sin(eccentric)
    return math.degrees(math.atan2(y, x)) % 360


def radial_speed(axis, e, days):
    """How fast a body recedes from the Sun, some days after perihelion."""
    anomaly = true_anomaly(math.degrees(GAUSS / axis**1.5 * days), e)
    return GAUSS / math.sqrt(axis * (1 - e * e)) * e * math.sin(math.radians(anomaly))
