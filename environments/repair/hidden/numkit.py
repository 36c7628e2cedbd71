"""The hidden tests of `numkit`, a package of numerical methods."""

from collections.abc import Iterator

import numpy as np
from scipy.integrate import quad
from scipy.interpolate import CubicSpline
from scipy.linalg import expm

from ..calls import HiddenCall, between, call


def calls(rng: np.random.Generator) -> Iterator[HiddenCall]:
    """Yield each hidden test once, with arguments drawn from `rng`."""
    below, above, right = rng.uniform(0.2, 1, (3, 5)).round(2)
    matrix = np.diag(below[1:], -1) + 3 * np.eye(5) + np.diag(above[1:], 1)
    yield call("linear.solve_tridiagonal", [below[1:], [3] * 5, above[1:], right], np.linalg.solve(matrix, right))

    x, y = np.cumsum(rng.uniform(0.4, 1.5, 6)).round(2), rng.uniform(2, 6, 6).round(2)
    points, slopes = [*rng.uniform(x[0], x[-1], 4), x[-1]], [between(rng, -3, -1), between(rng, 6, 9)]
    for kind, given, ends in (("natural", None, "natural"), ("clamped", slopes, [(1, slope) for slope in slopes])):
        spline = CubicSpline(x, y, bc_type=ends)
        yield call(f"splines.interpolate: {kind}", [x, y, points, given], spline(points))
        yield call(f"splines.area: {kind}", [x, y, given], spline.integrate(x[0], x[-1]))
    yield call("splines.second_derivatives", [x, y, slopes], spline(x, 2))

    small, large = between(rng, 1, 9), between(rng, 10, 30)
    for kind, (p, q) in {
        "plain": (small, -large),
        "apart": (small * 1e-7, large * 1e7),
        "negative": (-1e9, -1e-7 * small),
    }.items():
        yield call(f"roots.quadratic: {kind}", [2, -2 * (p + q), 2 * p * q], sorted([p, q]))
    yield call("roots.quadratic: none", [large, small, large], [])
    for kind, acceleration in {"plain": -small / 10, "steady": 0, "slight": float(f"{small}e-14")}.items():
        time = between(rng, 2, 9)
        yield call(
            f"models.arrival_time: {kind}", [large * time + acceleration * time**2 / 2, large, acceleration], time
        )

    damping, frequency, duration = between(rng, 0.1, 0.5), between(rng, 1.5, 3), between(rng, 4, 7)
    for kind, force in {"free": 0, "driven": small}.items():
        system = np.array([[0, 1, 0, 0], [-1, -damping, force, 0], [0, 0, 0, -frequency], [0, 0, frequency, 0]])
        end = expm(system * duration) @ [1, 0, 1, 0]
        yield call(f"models.oscillator: {kind}", [damping, force, frequency, duration], end[:2])

    def gain(t: float) -> float:
        """Return the integrating factor of the linear equation that 1/n obeys."""
        return float(np.exp(frequency * t - damping * t * t / 2))

    left = gain(duration) / (10 + frequency * quad(gain, 0, duration)[0])
    yield call("models.harvested", [0.1, frequency, damping, duration], left)

    chunks = [rng.gamma(2, scale, size).round(2) for scale, size in ((1, 3), (4, 7), (2, 4))]
    whole = np.concatenate(chunks)
    yield call("moments.variance", [chunks], whole.var(ddof=1))
    yield call("moments.skewness", [chunks], np.mean((whole - whole.mean()) ** 3) / whole.std() ** 3)
    a, b, both = (
        [len(each), each.mean(), *(np.sum((each - each.mean()) ** power) for power in (2, 3))]
        for each in (whole[:5], whole[5:], whole)
    )
    yield call("moments.merge", [a, b], both)
