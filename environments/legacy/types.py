"""The settings, the networks and the findings of a legacy repair."""

from typing import Literal, NamedTuple, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from dualexam.core import Frozen

Shape = Literal["linear", "square", "radiant", "saturating", "sigmoid", "fixed-service"]


class Initial(Frozen):
    """The package, its size, its faults, and how much evidence the archive holds."""

    package: Literal["queuenet", "bodysim", "fluxome", "thermnet"]
    links: int = Field(ge=60, le=600, description="There is one node for every three links.")
    constants: PositiveInt = Field(description="How many links have a mistyped constant.")
    miswired: NonNegativeInt = Field(default=0, description="How many links have code that contradicts its docstring.")
    shared: int = Field(default=0, ge=0, le=4, description="How many faults are in the code that all links use.")
    runs: int = Field(default=4, ge=3, description="The number of archived runs.")
    gauges: int = Field(default=10, ge=2, le=20, description="The number of nodes that a run reports.")

    @model_validator(mode="after")
    def _is_determined(self) -> Self:
        if self.runs * self.gauges < 2 * self.constants:
            raise ValueError("the archive needs two readings for each mistyped constant: raise `runs` or `gauges`")
        if self.constants + self.miswired > self.links // 4:
            raise ValueError("at most a quarter of the links can have a fault: raise `links`")
        return self


class Law(Frozen):
    """How a link's flow depends on the levels at its ends."""

    name: str
    shape: Shape
    two_way: bool = False
    code: str
    """The flow for a constant of 1, as the package writes it."""


class Theme(Frozen):
    """The science of one package."""

    about: str
    node: str
    parts: tuple[str, ...]
    laws: tuple[Law, ...]


class Replacement(Frozen):
    """One fault: in `file`, the text `right` is replaced by `wrong`."""

    file: str
    right: str
    wrong: str


class Link(NamedTuple):
    """A flow from the node `source` to the node `target`."""

    source: int
    target: int
    law: Law
    constant: float


class Scenario(NamedTuple):
    """The conditions of one run."""

    supplies: list[tuple[int, float, str]]
    """Each is a node, an amount and the amount's unit prefix."""
    loss_factor: float
    closed: list[int]


class Findings(Frozen):
    """How the package did in the hidden runs."""

    passed: int
    failed: int
