"""Laboratory units."""

GRAMS_PER_MOLE = {"creatinine": 113.12, "glucose": 180.16, "urea": 60.06}
_MG_PER_DL = {"mg/dL": 1.0, "mg/L": 0.1, "g/L": 100.0}
_MOLES_PER_LITRE = {"mmol/L": 1e-3, "umol/L": 1e-6}


def to_mg_per_dl(analyte, value, unit):
    """A concentration in mg/dL, from mg/dL, mg/L, g/L, mmol/L or umol/L."""
    if unit in _MG_PER_DL:
        return value * _MG_PER_DL[unit]
    grams_per_litre = value * _MOLES_PER_LITRE[unit] * GRAMS_PER_MOLE[analyte]
    return grams_per_litre * _MG_PER_DL["g/L"]
