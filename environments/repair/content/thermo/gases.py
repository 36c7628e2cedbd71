"""Ideal mixtures. Each component is [mass fraction, molar mass in g/mol]."""

from . import constants


def molar_mass(components):
    """The mixture's mass per mole, in g/mol."""
    return 1 / sum(fraction / mass for fraction, mass in components)


def density(components, pressure, celsius):
    """In kg/m^3."""
    return pressure * molar_mass(components) / 1000 / (constants.GAS * constants.kelvin(celsius))


def partial_pressures(components, pressure):
    """Each component's."""
    mean = molar_mass(components)
    return [pressure * fraction * mean / mass for fraction, mass in components]
