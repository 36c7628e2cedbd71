import numpy as np

from ..solutions import Numbers, require, sized, whole

HYDROPHOBIC = np.random.default_rng(3).random(80) < 0.55


def files() -> dict[str, str]:
    return {"sequence.txt": "".join(np.where(HYDROPHOBIC, "H", "P")) + "\n"}


def value(numbers: Numbers) -> float:
    steps = whole(sized(numbers, len(HYDROPHOBIC) - 1), 4, "step")
    places = np.cumsum([0, *np.array([1, 1j, -1, -1j])[steps]])
    require(len(set(places)) == len(places), "the chain runs into itself")
    touching = np.triu(np.abs(places[:, None] - places) == 1, 2)
    return float(touching[np.ix_(HYDROPHOBIC, HYDROPHOBIC)].sum())
