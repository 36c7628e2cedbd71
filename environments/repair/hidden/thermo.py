"""The hidden tests of `thermo`, a thermodynamics package."""

from collections.abc import Iterator

import numpy as np
from scipy.constants import R, e, k, sigma
from scipy.special import expit

from ..calls import HiddenCall, between, call


def calls(rng: np.random.Generator) -> Iterator[HiddenCall]:
    """Yield each hidden test once, with arguments drawn from `rng`."""
    hot, air, convection, emissivity = (between(rng, *limits) for limits in ((70, 200), (5, 30), (4, 12), (0.7, 0.95)))
    a, b = hot + 273.15, air + 273.15
    flux = (hot - air) * (convection + emissivity * sigma * (a + b) * (a * a + b * b))
    yield call("surfaces.heat_loss: grey", [hot, air, convection, emissivity], flux)
    yield call("surfaces.heat_loss: mirror", [hot, air, convection, 0], convection * (hot - air))
    yield call("surfaces.steady_celsius", [flux, air, convection, emissivity], hot)

    # Cosines are the eigenvectors of the mirrored differences.
    angles, amounts = np.pi * np.arange(1, 3) / 6, rng.uniform(5, 15, 2).round(1)
    modes, rates = np.cos(np.outer(np.arange(7), angles)), (2 * np.cos(angles) - 2) / 0.05**2
    rod = hot + modes @ amounts
    yield call("conduction.curvature", [rod, 0.05], modes @ (amounts * rates))
    yield call("conduction.relax", [rod, 0.3, 1e-4, 40, 20], hot + modes @ (amounts * (1 + 2e-4 * rates) ** 20))
    yield call("conduction.mean_temperature", [rod], hot)

    masses, moles = np.array([2.016, 16.04, 44.01]), rng.dirichlet([4, 4, 4])
    components, pressure = np.c_[moles * masses / (moles @ masses), masses], between(rng, 1e5, 5e5)
    yield call("gases.molar_mass", [components], moles @ masses)
    yield call("gases.density", [components, pressure, air], moles * pressure / (R * b) @ masses / 1000)
    yield call("gases.partial_pressures", [components, pressure], moles * pressure)

    enthalpy, split = between(rng, 4e4, 6e4), rng.uniform(0.5, 0.9)
    constant = (2 * split / (1 + split) * 2) ** 2 / ((1 - split) / (1 + split) * 2)
    entropy = R * np.log(constant) + enthalpy / a
    at_25 = np.exp((entropy - enthalpy / 298.15) / R)
    yield call("equilibria.shifted", [constant, hot, 25, enthalpy], at_25)
    yield call("equilibria.dissociation", [at_25, enthalpy, hot, 2], split)

    gap, kelvin = between(rng, 0.02, 0.08), between(rng, 200, 500)
    upper = expit(np.log(3) - (x := gap * e / (k * kelvin)))
    for kind, zero in {"plain": 0, "deep": -between(rng, 500, 3000), "high": 400}.items():
        levels = [[zero + gap, 3], [zero, 1]]
        yield call(f"levels.populations: {kind}", [levels, kelvin], [upper, 1 - upper])
        yield call(f"levels.heat_capacity: {kind}", [levels, kelvin], x * x * upper * (1 - upper))
