"""The settings and the findings of a repair."""

from typing import Literal, Self

from pydantic import Field, model_validator

from dualexam.core import Frozen
from dualexam.core.errors import unknown

from .generation import PACKAGES, faults_of


class PackageChoice(Frozen):
    """The part of `Initial` that names a package. The checkpoint environment shares it."""

    package: Literal[PACKAGES]  # type: ignore[valid-type]

    def require(self, fault: str) -> None:
        """Raise `ValueError` unless the package has this fault."""
        if fault not in faults_of(self.package):
            raise ValueError(unknown("fault", fault, faults_of(self.package)))


class Initial(PackageChoice):
    """The package, and the faults that its cases may have."""

    faults: tuple[str, ...] = Field(min_length=1, description="With `per_cluster`, taken in turn; otherwise, by lot.")

    @model_validator(mode="after")
    def _are_known(self) -> Self:
        for name in self.faults:
            self.require(name)
        return self


class Findings(Frozen):
    """The names of the hidden tests, grouped by how their result changed."""

    fixed: list[str]
    """The tests that failed at the start and now pass."""
    unfixed: list[str]
    """The tests that failed at the start and still fail."""
    regressed: list[str]
    """The tests that passed at the start and now fail."""
