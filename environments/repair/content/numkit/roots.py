"""Roots of polynomials."""

import math


def quadratic(a, b, c):
    """The real roots of a x^2 + b x + c, rising, each to nearly full relative precision. b and c are not 0."""
    if a == 0:
        return [-c / b]
    discriminant = b * b - 4 * a * c
    if discriminant < 0:
        return []
    root = math.sqrt(discriminant)
    q = -(b + math.copysign(root, b)) / 2
    return sorted([q / a, c / q])
