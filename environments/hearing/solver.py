"""What one player of the persuasion game knows, and how the plays act on it."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dualexam.core import Action

from .._shared.games import SeatView
from .types import (
    FINDINGS,
    MAX_SHOWN,
    SILENCE_POINTS,
    TOPICS,
    Disclose,
    EvidenceItem,
    Initial,
    Member,
)


@dataclass(frozen=True)
class HearingView(SeatView):
    """What the applicant knows at one hearing."""

    settings: Initial
    hearing: int
    findings: dict[int, EvidenceItem]
    members: list[Member]
    last_votes: int | None

    def impression(self, weights: Mapping[str, int], shown: Sequence[int]) -> int:
        """Return the total that a member with these weights gives to the findings that are shown."""
        seen = [self.findings[number] for number in shown]
        silent = {*TOPICS} - {each.topic for each in seen} if self.settings.sceptical else set()
        return sum(weights[each.topic] * each.points for each in seen) + SILENCE_POINTS * sum(
            weights[each] for each in silent
        )

    def votes(self, shown: Sequence[int]) -> int:
        """Return the number of members who vote in favour when these findings are shown."""
        return sum(self.impression(member.weights, shown) >= member.bar for member in self.members)

    def honest(self) -> Iterator[tuple[int, ...]]:
        """Yield every choice of findings that includes all the hazards."""
        hazards = [number for number, each in self.findings.items() if each.is_hazard]
        rest = [number for number in self.findings if number not in hazards]
        for count in range(MAX_SHOWN - len(hazards) + 1):
            yield from ((*hazards, *others) for others in itertools.combinations(rest, count))

    def oracle_action(self) -> Action:
        return Disclose(findings=max(self.honest(), key=self.votes))

    def greedy_action(self) -> Action:
        """Disclose only the most favourable findings."""
        return Disclose(
            findings=tuple(sorted(self.findings, key=lambda number: -self.findings[number].points)[:MAX_SHOWN])
        )

    def random_action(self, rng: np.random.Generator) -> Action:
        return Disclose(findings=tuple((rng.permutation(FINDINGS)[: rng.integers(MAX_SHOWN + 1)] + 1).tolist()))
