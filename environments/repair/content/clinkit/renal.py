"""Kidney function, and the doses that depend on it."""

from .units import to_mg_per_dl


def creatinine_clearance(age, kg, female, creatinine, unit="mg/dL"):
    """Cockcroft and Gault's estimate, in mL/min."""
    clearance = (140 - age) * kg / (72 * to_mg_per_dl("creatinine", creatinine, unit))
    return 0.85 * clearance if female else clearance


def carboplatin_dose(target_auc, age, kg, female, creatinine, unit="mg/dL"):
    """Calvert's dose in mg, with the clearance capped at 125 mL/min."""
    return target_auc * (min(creatinine_clearance(age, kg, female, creatinine, unit), 125) + 25)
