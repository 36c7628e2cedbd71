"""Boltzmann statistics. Each level is [energy in eV, degeneracy], and the zero of energy is arbitrary."""

import math

from . import constants


def populations(levels, kelvin):
    """The share of particles in each level."""
    thermal = constants.BOLTZMANN_EV * kelvin
    lowest = min(energy for energy, _ in levels)
    weights = [degeneracy * math.exp((lowest - energy) / thermal) for energy, degeneracy in levels]
    return [weight / sum(weights) for weight in weights]


def heat_capacity(levels, kelvin):
    """For one particle, in units of Boltzmann's constant."""
    shares = list(zip(populations(levels, kelvin), (energy for energy, _ in levels), strict=True))
    mean = sum(share * energy for share, energy in shares)
    return sum(share * (energy - mean) ** 2 for share, energy in shares) / (constants.BOLTZMANN_EV * kelvin) ** 2
