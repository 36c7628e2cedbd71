"""The bound states of coupled quantum wells."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq

from ..._shared.workbench import csv_table
from ..types import ExpectedAnswer, Problem, pick


def make(rng: np.random.Generator) -> Problem:
    """Draw the layers, and compute the energy levels and the ground state's share in the first well."""
    well = rng.uniform(8, 10)
    widths = np.round([0, well, rng.uniform(2, 3.5), well + rng.uniform(-0.4, 0.4), rng.uniform(1, 2), 3, 0], 1)
    aluminium = np.array([0.4, 0, rng.uniform(0.25, 0.35), 0, 0.35, rng.uniform(0.12, 0.2), 0.4])
    edges, masses, floor = np.round(800 * aluminium), np.round(0.067 + 0.083 * aluminium, 4), rng.integers(700, 900)

    def mismatch(energy: ArrayLike, edges: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return a value that is 0 for a wave that decays on both sides. It uses transfer matrices."""
        decay = np.sqrt((edges - np.asarray(energy)[..., None] + 1e-30j) * masses / 38.0998).T
        psi, flux = 1, decay[0] / masses[0]
        for k, mass, width in zip(decay[1:-1], masses[1:-1], widths[1:-1], strict=True):
            cosh, sinh = np.cosh(k * width), np.sinh(k * width)
            psi, flux = psi * cosh + flux * sinh * mass / k, psi * sinh * k / mass + flux * cosh
        return np.asarray((flux + psi * decay[-1] / masses[-1]).real)

    def levels(edges: NDArray[np.float64]) -> list[float]:
        grid = np.arange(1, edges[0], 0.1)
        crossings = np.flatnonzero(np.diff(np.sign(mismatch(grid, edges))))[:4]
        return [brentq(mismatch, grid[index], grid[index + 1], (edges,)) for index in crossings]

    rows = []
    for layer in range(7):
        thickness = pick(rng, f"{widths[layer]} nm", f"{widths[layer] * 10:.0f} angstrom") if widths[layer] else ""
        edge = floor + edges[layer]
        rows.append((layer + 1, thickness, pick(rng, f"{edge:g} meV", f"{edge / 1000:g} eV"), masses[layer]))
    nudge = 1e-3 * np.eye(7)[1]  # The share follows from the Hellmann-Feynman theorem.
    answers: dict[str, ExpectedAnswer] = {
        "levels": {str(number): level for number, level in enumerate(levels(edges), 1)},
        "share": (levels(edges + nudge)[0] - levels(edges - nudge)[0]) / 2e-3,
    }
    return Problem({"layers.csv": csv_table("layer,thickness,band_edge,mass", rows, rng)}, answers)
