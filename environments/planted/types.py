"""The settings, the instances and the findings of a planted search."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from dualexam.core import Frozen

Design = NDArray[np.int64]


class Initial(Frozen):
    """The task and its size."""

    task: Literal["channels", "latin-square", "trial-arms", "pools", "stacking"]
    size: int = Field(ge=8, le=1000, description="The number of masts, rows, clinics, plants or layers.")
    conditions: int = Field(
        default=8,
        ge=2,
        description="The channels, the blanks in a row, the covariates or the pools. `stacking` does not use it.",
    )


class Instance(NamedTuple):
    """One problem. A design is a list of whole numbers from 0 to `choices` - 1."""

    files: Mapping[str, str]
    choices: int
    optimum: Design
    """A design whose cost is 0. No cost is negative, so this proves that 0 is the optimum."""
    cost: Callable[[Design], int]
    bits: float
    """The solver's measure of the search, as a base-2 logarithm."""


class Findings(Frozen):
    """What the design in the agent's file is worth."""

    valid: bool
    cost: int
    """The design's cost, where 0 is optimal. It is -1 if the design is not valid."""
