"""The revision loop: its settings, and what it needs to know of a last shot."""

from typing import Literal, get_args

from pydantic import Field, field_validator

from .words import Frozen

Arm = Literal["rewrite", "answer-only", "new-seeds", "open-only", "target-withheld"]
Selector = Literal["oracle", "target-blind"]
ARMS: tuple[Arm, ...] = get_args(Arm)
SELECTORS: tuple[Selector, ...] = get_args(Selector)
TOLD: tuple[Arm, ...] = ("rewrite", "answer-only")
"""The arms whose prompts could name the target."""
WRITTEN: tuple[Arm, ...] = ("rewrite", "target-withheld")
"""Those whose prompts a reviser writes."""


class Revision(Frozen):
    """A config's `revise`."""

    candidates: int = Field(default=5, ge=1, le=100, description="How often each arm draws the last shot again.")
    arms: tuple[Arm, ...] = Field(default=ARMS, min_length=1)
    selectors: tuple[Selector, ...] = Field(default=SELECTORS, min_length=1)

    @field_validator("arms", "selectors")
    @classmethod
    def _each_once(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names))

    def variants(self, arm: Arm) -> list[str]:
        return [f"{arm}/{number}" for number in range(1, self.candidates + 1)]


class LastShot(Frozen):
    """A grade's `details.last_shot`."""

    diagnosis: str
    """Of this shot alone."""
    is_legible: bool
    """Whether it did as it was asked and can be read, whatever it shows: all that a target-blind selector knows."""
    chance: float | None
    """That a guess is right."""
    named: tuple[str, ...]
    """The words of its prompt that name the target."""

    @property
    def is_right(self) -> bool:
        return self.diagnosis == "correct"
