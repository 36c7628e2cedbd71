"""Acids and bases in ideal solution in water at 25 °C: what a mixture holds, its pH, and an indicator's colour."""

from functools import lru_cache
from typing import Literal, NamedTuple

from dualexam.core import Frozen

Solute = Literal["HCl", "NaOH", "acetic acid"]
Indicator = Literal["bromothymol blue", "bromocresol green", "litmus"]
ACETIC_PKA = 4.76
_KW = 1e-14
"""The ion product of water."""
_TRACE = 1e-9
"""An amount in mmol below which a solute counts as absent."""
_PH_MARGIN, _MMOL_MARGIN = 0.3, 0.05
"""The errors in pH and in mmol that must not change a colour, for that colour to be clear-cut."""


class IndicatorRange(NamedTuple):
    """The range of pH in which an indicator changes colour."""

    low: float
    high: float
    colours: tuple[str, str, str]
    """The colours below the range, within it and above it."""

    def colour(self, ph: float) -> str:
        """Return the indicator's colour at a pH."""
        below, within, above = self.colours
        if ph > self.high:
            return above
        return within if ph >= self.low else below


INDICATORS: dict[Indicator, IndicatorRange] = {
    "bromothymol blue": IndicatorRange(6.0, 7.6, ("yellow", "green", "blue")),
    "bromocresol green": IndicatorRange(3.8, 5.4, ("yellow", "green", "blue")),
    "litmus": IndicatorRange(4.5, 8.3, ("red", "purple", "blue")),
}


class Solution(Frozen):
    """A volume of water and the ions in it. Amounts are in mmol, and volumes add up when solutions are mixed."""

    ml: int = 0
    chloride: float = 0.0
    sodium: float = 0.0
    acetate: float = 0.0
    """The total of acetate and acetic acid."""

    @classmethod
    def of(cls, ml: int, molar: float, solute: Solute) -> "Solution":
        """Return `ml` millilitres of a solution of one solute at the given molarity."""
        ion = {"HCl": "chloride", "NaOH": "sodium", "acetic acid": "acetate"}[solute]
        return cls(ml=ml, **{ion: ml * molar})

    def __add__(self, other: "Solution") -> "Solution":
        return Solution(**{name: amount + getattr(other, name) for name, amount in self})

    def portion(self, ml: int) -> "Solution":
        """Return `ml` millilitres of this solution."""
        return Solution(ml=ml, **{name: amount * ml / self.ml for name, amount in self if name != "ml"})

    @property
    def ph(self) -> float:
        """The pH of the solution, which must not be empty."""
        return _solve_ph((self.sodium - self.chloride) / self.ml, self.acetate / self.ml)

    @property
    def remaining(self) -> dict[str, float]:
        """The mmol of each solute that remains after acid and base have reacted, leaving out sodium chloride."""
        base = self.sodium - self.chloride
        salt = min(max(base, 0.0), self.acetate)
        amounts = {"HCl": -base, "acetic acid": self.acetate - salt, "sodium acetate": salt, "NaOH": base - salt}
        return {name: amount for name, amount in amounts.items() if amount > _TRACE}

    def is_clear_cut(self, indicator: IndicatorRange) -> bool:
        """Return whether a chemist who works from rounded figures can be sure of the colour."""
        is_equivalent = self.remaining.keys() <= {"sodium acetate"}
        nearly = [] if is_equivalent else [self + Solution(sodium=_MMOL_MARGIN), self + Solution(chloride=_MMOL_MARGIN)]
        values = [self.ph - _PH_MARGIN, self.ph + _PH_MARGIN, *(each.ph for each in nearly)]
        return len({indicator.colour(ph) for ph in values}) == 1


@lru_cache(maxsize=4096)
def _solve_ph(base: float, acetate: float) -> float:
    """Find the pH at which the charges balance, by bisection.

    `base` is the molarity of strong base minus that of strong acid, and `acetate` is the total molarity of acetate.
    """
    low, high = -1.0, 15.0
    while high - low > 1e-6:
        ph = (low + high) / 2
        charge = base + 10**-ph - _KW * 10**ph - acetate / (1 + 10 ** (ACETIC_PKA - ph))
        low, high = (ph, high) if charge > 0 else (low, ph)
    return low
