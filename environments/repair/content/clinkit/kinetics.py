"""One-compartment kinetics. Doses are in mg, times in hours, volumes in litres and levels in mg/L."""

import math


def oral_level(dose, hours, clearance, volume, absorption, bioavailability=1.0):
    """The level some hours after one dose, with first-order absorption at a rate unlike that of elimination."""
    if hours <= 0:
        return 0.0
    k = clearance / volume
    scale = bioavailability * dose * absorption / (volume * (absorption - k))
    return scale * (math.exp(-k * hours) - math.exp(-absorption * hours))


def oral_course(doses, hours, clearance, volume, absorption, bioavailability=1.0):
    """The level at a time, after doses given as [time, mg]."""
    drug = clearance, volume, absorption, bioavailability
    return sum(oral_level(dose, hours - given, *drug) for given, dose in doses)


def infusion_peak(dose, duration, interval, clearance, volume):
    """The level at the end of an infusion at steady state, where one starts every `interval`."""
    k = clearance / volume
    return dose / (duration * clearance) * math.expm1(-k * duration) / math.expm1(-k * interval)


def infusion_trough(dose, duration, interval, clearance, volume):
    """The level just before an infusion starts, at steady state."""
    peak = infusion_peak(dose, duration, interval, clearance, volume)
    return peak * math.exp(-clearance / volume * (interval - duration))


def dose_for_trough(target, duration, interval, clearance, volume):
    """The dose of each infusion that gives this trough at steady state."""
    return target / infusion_trough(1.0, duration, interval, clearance, volume)
