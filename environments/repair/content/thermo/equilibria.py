"""Chemical equilibria, with enthalpy and entropy of reaction that do not depend on temperature."""

import math

from . import constants


def shifted(constant, celsius, new_celsius, enthalpy):
    """An equilibrium constant at a new temperature. The enthalpy is in J/mol, and positive if heat is taken up."""
    old, new = constants.kelvin(celsius), constants.kelvin(new_celsius)
    return constant * math.exp(enthalpy / constants.GAS * (1 / old - 1 / new))


def dissociation(constant_at_25, enthalpy, celsius, bar):
    """The share of a pure gas A2 that has split into 2 A, at a total pressure. The standard pressure is 1 bar."""
    constant = shifted(constant_at_25, 25, celsius, enthalpy)
    return math.sqrt(constant / (constant + 4 * bar))
