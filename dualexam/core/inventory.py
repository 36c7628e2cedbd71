"""What a whole exam holds, whether or not its cases exist yet."""

from functools import cache

from .shipped import shipped
from .words import MEMORY_SUITES, Exam, Frozen, Track
from .yamlfile import read_yaml


class Inventory(Frozen):
    version: int
    domains: dict[str, dict[str, int]]
    """The number of cases, by domain and category."""
    suites: dict[str, tuple[str, ...]]
    """Globs over case ids, by name."""

    @property
    def counts(self) -> dict[str, int]:
        return {category: count for categories in self.domains.values() for category, count in categories.items()}

    def counts_in(self, exam: Exam) -> dict[str, int]:
        """Each memory suite is a domain, and an inventory of its own."""
        return self.domains[exam] if exam in MEMORY_SUITES else self.counts

    def domain_of(self, category: str) -> str | None:
        return next((domain for domain, categories in self.domains.items() if category in categories), None)


@cache
def inventory(track: Track) -> Inventory:
    document = read_yaml(shipped("tracks") / track / "inventory.yaml")
    return document.parse(Inventory, document.data)
