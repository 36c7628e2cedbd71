"""On the real axis, with QUADPACK's weights; the series by comparison; the last on a grid of logarithms."""

import numpy as np
from scipy.integrate import quad
from sheets import report, rows, slip

a, b, c, m, s, w = (float(row["value"]) for row in rows("parameters.csv"))
fine = {"epsabs": 1e-11, "limit": 200}

oscillating = quad(lambda x: np.cos(w * x) * (1 + b * x) ** -0.25, 0, 1, weight="alg", wvar=(-a, 0), **fine)[0]
end = 1e4 if slip("cut-the-integral") else np.inf
oscillating += quad(lambda x: x**-a * (1 + b * x) ** -0.25, 1, end, weight="cos", wvar=w, **fine)[0]

principal = quad(lambda x: np.exp(-x / b) / (x * x - c * c), 0, c / 2, weight="alg", wvar=(-a, 0), **fine)[0]
principal += quad(lambda x: x**-a * np.exp(-x / b) / (x + c), c / 2, 40 * b, weight="cauchy", wvar=c, **fine)[0]

n = np.arange(2.0, 1e6)
edge = n[-1] + 0.5
tail = np.log(edge) ** (1 - s) / (s - 1) - c / (edge * np.log(edge) ** s)
series = np.sum(1 / ((n + c) * np.log(n) ** s)) + (0 if slip("cut-the-series") else tail)

x = np.arange(1.0, 3 * m)
logarithm = np.logaddexp.reduce(m * np.log(x) - x - c * np.sqrt(x))
report(oscillating=oscillating, principal_value=principal, series=series, log_integral=logarithm)
