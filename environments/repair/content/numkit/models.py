"""Small models built on the solvers."""

import math

from .roots import quadratic
from .stepping import runge_kutta


def arrival_time(distance, speed, acceleration):
    """When a body first has gone `distance`, at constant acceleration; or None if it never has."""
    return next((t for t in quadratic(acceleration / 2, speed, -distance) if t > 0), None)


def oscillator(damping, force, frequency, duration, steps=2000):
    """[x, x'] after `duration`, where x'' + damping x' + x = force cos(frequency t), from x = 1 at rest."""

    def derivative(t, y):
        return [y[1], force * math.cos(frequency * t) - damping * y[1] - y[0]]

    return runge_kutta(derivative, [1.0, 0.0], 0.0, duration, steps)


def harvested(start, growth, harvest, duration, steps=2000):
    """n after `duration`, where n' = growth n (1 - n) - harvest t n."""
    return runge_kutta(lambda t, n: [growth * n[0] * (1 - n[0]) - harvest * t * n[0]], [start], 0.0, duration, steps)[0]
