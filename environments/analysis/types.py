"""The settings of an analysis, and what each study provides."""

from collections.abc import Collection
from typing import Literal, Protocol

import numpy as np
from pydantic import Field

from dualexam.core import Frozen

from ..workflow.types import Output, Problem


class Initial(Frozen):
    """The study, the number of defects in its records, and the results that the agent must leave."""

    task: Literal["clearance", "expression", "resistivity"]
    defects: int = Field(ge=1, le=9, description="How many of the study's nine defects are drawn.")
    outputs: dict[str, Output] = Field(min_length=1)


class Study(Protocol):
    """What each module in `tasks` provides."""

    DEFECTS: tuple[str, ...]

    def make(self, rng: np.random.Generator, defects: Collection[str]) -> Problem:
        """Return records that have these defects, and the true values that they were simulated from."""
