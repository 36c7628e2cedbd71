"""Finds a network's steady state. It shares no code with the package that the agent repairs."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from .types import Link, Scenario, Shape

Levels = NDArray[np.float64]
_Complex = NDArray[np.complexfloating]
PREFIXES = {"": 1.0, "milli": 1e-3, "centi": 1e-2}
LOSS = 0.2
_STEP = 1e-20
_SHAPES: Mapping[Shape, Callable[[_Complex], _Complex]] = {
    "linear": lambda x: x,
    "square": lambda x: x * x / 4,
    "radiant": lambda x: np.asarray(0.2 * 5.670374e-8 * (x + 293.15) ** 4, complex),
    "saturating": lambda x: 4 * x / (1 + x),
    "sigmoid": lambda x: 4 * x * x / (4 + x * x),
    "fixed-service": lambda x: 4 * (x + 1 - np.sqrt(x * x + 1)),
}


def steady_state(nodes: int, links: Sequence[Link], scenario: Scenario) -> Levels:
    """Return each node's level, by Newton's method with complex-step derivatives."""
    supply, loss = np.zeros(nodes), LOSS * scenario.loss_factor
    for node, amount, prefix in scenario.supplies:
        supply[node] += amount * PREFIXES[prefix]
    # Each matrix turns the values of one shape at all nodes into the net flow into each node.
    matrices = {link.law.shape: np.zeros((nodes, nodes)) for link in links}
    for number, (source, target, law, constant) in enumerate(links):
        if number not in scenario.closed:
            for start, end in [(source, target), (target, source)][: 1 + law.two_way]:
                matrices[law.shape][start, start] -= constant
                matrices[law.shape][end, start] += constant
    levels: Levels = np.full(nodes, 0.5)
    for iteration in range(200):
        # The first steps are damped as steps in time would be, since plain ones can cycle where a law saturates.
        balance, slopes = supply - loss * levels, -(loss + 2 * 0.7**iteration) * np.eye(nodes)
        for shape, matrix in matrices.items():
            values = _SHAPES[shape](levels + _STEP * 1j)
            balance += matrix @ values.real
            slopes += matrix * (values.imag / _STEP)
        step = np.linalg.solve(slopes, -balance)
        levels = np.clip(levels + step, levels / 2, levels * 2)
        if np.abs(step / levels).max() < 1e-9:
            return levels
    raise ArithmeticError("the network's steady state was not found")
