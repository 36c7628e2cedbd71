"""Distances in Mpc, in a universe of matter and a cosmological constant that need not be flat. H0 is in km/s/Mpc."""

import math

LIGHT = 299792.458


def _conformal(z, matter, vacuum, panels=400):
    def slowness(x):
        return 1 / math.sqrt(matter * x**3 + (1 - matter - vacuum) * x**2 + vacuum)

    h = z / panels
    starts = (1 + i * h for i in range(panels))
    return sum(slowness(x) + 4 * slowness(x + h / 2) + slowness(x + h) for x in starts) * h / 6


def transverse_distance(z, h0, matter, vacuum):
    """The comoving distance that turns an angle into a comoving length."""
    along, curvature = _conformal(z, matter, vacuum), 1 - matter - vacuum
    if abs(curvature) > 1e-12:
        root = math.sqrt(abs(curvature))
        along = (math.sinh if curvature > 0 else math.sin)(root * along) / root
    return LIGHT / h0 * along


def distance_modulus(z, h0, matter, vacuum):
    """Apparent minus absolute bolometric magnitude."""
    return 5 * math.log10((1 + z) * transverse_distance(z, h0, matter, vacuum)) + 25
