"""Physical constants."""

GAS = 8.314462618
BOLTZMANN_EV = 8.617333262e-5
STEFAN = 5.670374419e-8


def kelvin(celsius):
    """The absolute temperature."""
    return celsius + 273.15
