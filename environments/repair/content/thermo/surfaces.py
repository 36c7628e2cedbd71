"""A grey surface in large surroundings, which are at the air's temperature."""

from . import constants


def heat_loss(celsius, air_celsius, convection, emissivity):
    """The flux by convection and radiation, in W/m^2."""
    surface, air = constants.kelvin(celsius), constants.kelvin(air_celsius)
    return convection * (surface - air) + emissivity * constants.STEFAN * (surface**4 - air**4)


def steady_celsius(flux, air_celsius, convection, emissivity):
    """The temperature at which the surface sheds a positive flux."""
    low, high = air_celsius, air_celsius + flux / convection
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if heat_loss(middle, air_celsius, convection, emissivity) < flux else (low, middle)
    return low
