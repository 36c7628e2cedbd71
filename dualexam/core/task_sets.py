"""The two ways in which other people's tasks become specs: a known benchmark, and a format of task files."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from .base import JsonObject
from .results import GradedRun, Table


class Benchmark(ABC):
    """A known set of tasks that `--benchmark NAME` runs. Register a subclass under `dualexam.benchmarks`.

    Its module must import without its makers' package, so that it can be listed and reported on any machine.
    """

    title: ClassVar[str]
    makers: ClassVar[str]
    source: ClassVar[str]
    """The address of the makers' repository."""
    licence: ClassVar[str]
    package: ClassVar[str]
    """The makers' distribution."""
    version: ClassVar[str]
    """The one version of that distribution that it runs with."""
    install: ClassVar[str]
    """The sentence that tells a user how to install it."""
    differences: ClassVar[str]
    """How the protocol here differs from the makers'."""

    @property
    def credit(self) -> str:
        """The sentences that go under a report."""
        origin = f"{self.source}, {self.licence}, {self.package} {self.version}"
        return f"{self.title} is by {self.makers} ({origin}). {self.differences}"

    @abstractmethod
    def specs(self) -> Iterable[JsonObject]:
        """Yield its specs, each with the keys that a YAML file would have."""

    @abstractmethod
    def official(self, run: GradedRun) -> Table:
        """Return the makers' own metric, from the scores and metrics of a run's episodes.

        The last cell of the last row is the headline figure.
        """


class TaskFormat(ABC):
    """A kind of task folder that `--spec` takes. Register a subclass under `dualexam.formats`.

    The entry point is named after the file that marks such a folder, such as `task.toml`.
    """

    @abstractmethod
    def spec(self, path: Path) -> JsonObject:
        """Return the spec of the task whose marker file is `path`. Raises `InputError` if the task is malformed."""
