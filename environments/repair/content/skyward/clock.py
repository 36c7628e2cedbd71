"""Dates in the Gregorian calendar, in universal time."""

import math


def julian_date(year, month, day, hours=0.0):
    """The Julian date."""
    if month <= 2:
        year, month = year - 1, month + 12
    dropped = year // 100 - year // 400 - 2
    return math.floor(365.25 * (year + 4716)) + math.floor(30.6001 * (month + 1)) + day - dropped - 1524.5 + hours / 24


def days_between(earlier, later):
    """Each date is [year, month, day] or [year, month, day, hours]."""
    return julian_date(*later) - julian_date(*earlier)
