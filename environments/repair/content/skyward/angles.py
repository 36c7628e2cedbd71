"""Angles on the sphere."""

import math


def parse(text):
    """The value of a sexagesimal number, such as "-12:30:45.6"."""
    whole, minutes, seconds = map(float, text.split(":"))
    sign = -1 if text.strip().startswith("-") else 1
    return sign * (abs(whole) + minutes / 60 + seconds / 3600)


def separation(ra1, dec1, ra2, dec2):
    """The angle between two directions, accurate from a milliarcsecond to 179 degrees."""
    across, a, b = map(math.radians, (ra2 - ra1, dec1, dec2))
    half = math.sin((b - a) / 2) ** 2 + math.cos(a) * math.cos(b) * math.sin(across / 2) ** 2
    return math.degrees(2 * math.asin(math.sqrt(half)))
