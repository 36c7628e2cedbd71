"""A rod with insulated ends. Its temperatures are those of evenly spaced nodes, the first and last on the ends."""


def curvature(temperatures, spacing):
    """The second derivative at each node by central differences, with the rod mirrored in each end."""
    padded = [temperatures[1], *temperatures, temperatures[-2]]
    return [(padded[i] - 2 * padded[i + 1] + padded[i + 2]) / spacing**2 for i in range(len(temperatures))]


def relax(temperatures, length, diffusivity, seconds, steps):
    """The temperatures after so many steps of Euler's explicit method."""
    spacing = length / (len(temperatures) - 1)
    for _ in range(steps):
        changes = zip(temperatures, curvature(temperatures, spacing), strict=True)
        temperatures = [value + diffusivity * seconds / steps * bend for value, bend in changes]
    return temperatures


def mean_temperature(temperatures):
    """The mean over the rod, by the trapezoidal rule."""
    return (sum(temperatures) - (temperatures[0] + temperatures[-1]) / 2) / (len(temperatures) - 1)
