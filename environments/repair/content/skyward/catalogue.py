"""Catalogue positions."""

from .angles import parse, separation
from .clock import days_between


def position(text):
    """[ra, dec] in degrees, from "hh:mm:ss +dd:mm:ss"."""
    ra, dec = text.split()
    return [15 * parse(ra), parse(dec)]


def proper_motion(first, first_date, second, second_date):
    """In milliarcseconds per Julian year, from two positions as [ra, dec] and their dates."""
    return 3.6e6 * separation(*first, *second) / (days_between(first_date, second_date) / 365.25)
