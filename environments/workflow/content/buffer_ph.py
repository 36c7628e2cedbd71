"""With conditional constants: each round solves the charge balance as a polynomial in [H+]."""

import numpy as np
from numpy.polynomial import Polynomial
from sheets import bisect, grouped, report, report_table, rows, slip

stocks = {row["stock"]: row for row in rows("stocks.csv")}
acids = {row["acid"]: (int(row["charge"]), np.array(row["pka"].split(), float)) for row in rows("acids.csv")}
ph, strengths = {}, {}
for flask, poured in grouped(rows("recipes.csv"), "flask").items():
    litres = [float(row["volume"]) / (1000 if row["unit"] == "mL" else 1) for row in poured]
    sodium, chloride, totals = 0, 0, []
    for row, volume in zip(poured, litres, strict=True):
        if stock := stocks.get(row["stock"]):
            molar = float(stock["concentration"]) / (1000 if stock["unit"] == "mM" else 1) * volume / sum(litres)
            sodium, chloride = sodium + molar * int(stock["sodium"]), chloride + molar * int(stock["chloride"])
            totals += [(molar, *acids[stock["acid"]])] if stock["acid"] else []
    ionic = 0
    for _ in range(12):
        davies = 0 if slip("ideal") else 0.509 * (ionic**0.5 / (1 + ionic**0.5) - 0.3 * ionic)
        water = 10 ** (2 * davies - 14)
        balance, below, systems = Polynomial([-water, sodium - chloride, 1]), Polynomial([0, 1]), []
        for molar, top, pkas in totals:
            z = top - np.arange(len(pkas) + 1)
            products = np.cumprod([1, *10 ** (-pkas - 2 * z[1:] * davies)])
            forms, charged, squared = (Polynomial((products * z**power)[::-1]) for power in range(3))
            balance, below = balance * forms + molar * charged * below, below * forms
            systems.append(lambda h, molar=molar, forms=forms, squared=squared: molar * squared(h) / forms(h))
        h = 10 ** bisect(lambda x, balance=balance: balance(10**x), -14, 0)
        ionic = (sodium + chloride + h + water / h + sum(system(h) for system in systems)) / 2
    ph[flask], strengths[flask] = -np.log10(h) + (0 if slip("concentration-scale") else davies), ionic
report_table("ph", ph)
report(ionic_strength=strengths)
