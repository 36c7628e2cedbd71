"""Initial-value problems."""


def _moved(y, slope, step):
    return [value + step * change for value, change in zip(y, slope, strict=True)]


def runge_kutta(derivative, y, start, end, steps):
    """y at `end`, by the classical fourth-order method. `derivative(t, y)` gives a list like y."""
    h = (end - start) / steps
    for index in range(steps):
        t = start + index * h
        k1 = derivative(t, y)
        k2 = derivative(t + h / 2, _moved(y, k1, h / 2))
        k3 = derivative(t + h / 2, _moved(y, k2, h / 2))
        k4 = derivative(t + h, _moved(y, k3, h))
        y = _moved(y, [a + 2 * b + 2 * c + d for a, b, c, d in zip(k1, k2, k3, k4, strict=True)], h / 6)
    return y
