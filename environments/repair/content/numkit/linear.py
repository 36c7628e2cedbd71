"""Linear systems."""


def solve_tridiagonal(below, diagonal, above, right):
    """Solves a diagonally dominant tridiagonal system. `below` and `above` are one shorter than `diagonal`."""
    pivots, values = list(diagonal), list(right)
    for row in range(1, len(pivots)):
        factor = below[row - 1] / pivots[row - 1]
        pivots[row] -= factor * above[row - 1]
        values[row] -= factor * values[row - 1]
    values[-1] /= pivots[-1]
    for row in reversed(range(len(pivots) - 1)):
        values[row] = (values[row] - above[row] * values[row + 1]) / pivots[row]
    return values
