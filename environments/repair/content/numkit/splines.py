"""Cubic splines through points with rising x. They are natural, unless `slopes` gives dy/dx at the two ends."""

import bisect
import itertools

from .linear import solve_tridiagonal


def second_derivatives(x, y, slopes=None):
    """The spline's second derivative at each knot."""
    widths = [b - a for a, b in itertools.pairwise(x)]
    chords = [(b - a) / width for (a, b), width in zip(itertools.pairwise(y), widths, strict=True)]
    diagonal = [2 * (a + b) for a, b in itertools.pairwise([0, *widths, 0])]
    inner = [6 * (b - a) for a, b in itertools.pairwise(chords)]
    if slopes is None:
        return solve_tridiagonal([*widths[:-1], 0], diagonal, [0, *widths[1:]], [0, *inner, 0])
    first, last = 6 * (chords[0] - slopes[0]), 6 * (slopes[1] - chords[-1])
    return solve_tridiagonal(widths, diagonal, widths, [first, *inner, last])


def interpolate(x, y, points, slopes=None):
    """The spline's values at `points`, which lie within the knots."""
    bends, values = second_derivatives(x, y, slopes), []
    for point in points:
        i = min(bisect.bisect_right(x, point), len(x) - 1) - 1
        width = x[i + 1] - x[i]
        a, b = (x[i + 1] - point) / width, (point - x[i]) / width
        values.append(a * y[i] + b * y[i + 1] + ((a**3 - a) * bends[i] + (b**3 - b) * bends[i + 1]) * width**2 / 6)
    return values


def area(x, y, slopes=None):
    """The spline's integral from the first knot to the last."""
    bends, total = second_derivatives(x, y, slopes), 0.0
    for i in range(len(x) - 1):
        width = x[i + 1] - x[i]
        total += width * (y[i] + y[i + 1]) / 2 - width**3 * (bends[i] + bends[i + 1]) / 24
    return total
