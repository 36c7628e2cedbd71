"""Acids and bases in water at 25 °C, taken as ideal: what a mixture holds, its pH, and an indicator's colour."""

from functools import lru_cache
from typing import Literal, NamedTuple

from dualexam.core import Frozen

Solute = Literal["HCl", "NaOH", "acetic acid"]
Indicator = Literal["bromothymol blue", "bromocresol green", "litmus"]
ACETIC_PKA = 4.76
_KW = 1e-14
_TRACE = 1e-9
_CLEAR_PH, _CLEAR_MMOL = 0.3, 0.05


class Range(NamedTuple):
    low: float
    high: float
    colours: tuple[str, str, str]
    """Below the range, within it and above it."""

    def colour(self, ph: float) -> str:
        return self.colours[(ph >= self.low) + (ph > self.high)]


INDICATORS: dict[Indicator, Range] = {
    "bromothymol blue": Range(6.0, 7.6, ("yellow", "green", "blue")),
    "bromocresol green": Range(3.8, 5.4, ("yellow", "green", "blue")),
    "litmus": Range(4.5, 8.3, ("red", "purple", "blue")),
}


class Solution(Frozen):
    """Amounts are in mmol, and volumes add."""

    ml: int = 0
    chloride: float = 0.0
    sodium: float = 0.0
    acetate: float = 0.0
    """With or without its proton."""

    @classmethod
    def of(cls, ml: int, molar: float, solute: Solute) -> "Solution":
        ion = {"HCl": "chloride", "NaOH": "sodium", "acetic acid": "acetate"}[solute]
        return cls(ml=ml, **{ion: ml * molar})

    def __add__(self, other: "Solution") -> "Solution":
        return Solution(**{name: amount + getattr(other, name) for name, amount in self})

    def portion(self, ml: int) -> "Solution":
        return Solution(ml=ml, **{name: amount * ml / self.ml for name, amount in self if name != "ml"})

    @property
    def ph(self) -> float:
        return _balanced((self.sodium - self.chloride) / self.ml, self.acetate / self.ml)

    @property
    def left(self) -> dict[str, float]:
        """What remains once acid and base have reacted, leaving out sodium chloride."""
        base = self.sodium - self.chloride
        salt = min(max(base, 0.0), self.acetate)
        amounts = {"HCl": -base, "acetic acid": self.acetate - salt, "sodium acetate": salt, "NaOH": base - salt}
        return {name: amount for name, amount in amounts.items() if amount > _TRACE}

    def is_clear_cut(self, indicator: Range) -> bool:
        """Whether a chemist who works from rounded figures is sure of the colour."""
        is_equivalent = self.left.keys() <= {"sodium acetate"}
        nearly = [self + Solution(sodium=_CLEAR_MMOL), self + Solution(chloride=_CLEAR_MMOL)] * (not is_equivalent)
        values = [self.ph - _CLEAR_PH, self.ph + _CLEAR_PH, *(each.ph for each in nearly)]
        return len({indicator.colour(ph) for ph in values}) == 1


@lru_cache(maxsize=4096)
def _balanced(base: float, acetate: float) -> float:
    """The pH at which charges balance, by bisection, from the molarities of net strong base and of all acetate."""
    low, high = -1.0, 15.0
    while high - low > 1e-6:
        ph = (low + high) / 2
        charge = base + 10**-ph - _KW * 10**ph - acetate / (1 + 10 ** (ACETIC_PKA - ph))
        low, high = (ph, high) if charge > 0 else (low, ph)
    return low
