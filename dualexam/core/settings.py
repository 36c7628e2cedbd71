"""What a config says about one agent, generator or judge."""

from pathlib import Path
from typing import ClassVar, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat

from .words import Frozen

OPERATIONAL = frozenset({"api_key_env", "timeout", "retries", "price", "stream"})
"""The settings that cannot change what a model answers."""


class Price(Frozen):
    """In dollars per million tokens, per call, and per second of video made."""

    input: NonNegativeFloat = 0.0
    output: NonNegativeFloat = 0.0
    cached_input: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None
    call: NonNegativeFloat = 0.0
    second: NonNegativeFloat = 0.0


class Settings(Frozen):
    """A provider that takes settings subclasses this, names the subclass in its `Settings`, and is built with it."""

    free: ClassVar[bool] = False
    """Whether its calls are known to cost nothing."""
    parallel: ClassVar[bool] = True
    """Whether it can take several calls at once."""
    price_form: ClassVar[str] = "`price: {input: N, output: N}` in dollars per million tokens"
    """What to ask for when it has no price."""

    provider: str
    model: str = ""
    timeout: PositiveFloat | None = Field(default=3600.0, description="Seconds to wait for one call.")
    retries: int = Field(default=5, ge=0, le=20, description="Further tries after a call fails.")
    price: Price | None = Field(default=None, description="Replaces the built-in price.")

    @property
    def ranked_apart_as(self) -> str | None:
        """A label, if these settings make a run's scores unfit to rank beside those of other runs."""
        return None

    def resolved(self, beside: Path) -> Self:
        """With paths made absolute from the config's folder, and anything taken from the environment written out."""
        return self
