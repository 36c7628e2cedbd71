"""The arithmetic of a world-model score: from what each frame shows wrongly to rewards, effect and preservation."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True)
class Tally:
    """What one frame shows wrongly."""

    scripted: int = 0
    """How many of the facts that the script changes."""
    others: int = 0
    """How many other facts, lost identities, broken constraints and tiles of changed scenery."""
    is_void: bool = False
    """Whether the scene is lost, or the step's clip breaks continuity."""

    def accuracy(self, facts: int) -> float:
        """Return the frame's accuracy in a script that changes so many facts."""
        return 0.0 if self.is_void else (facts - self.scripted) / (facts + self.others)


@dataclass(frozen=True)
class Account:
    """All that a score is made from."""

    facts: int
    """How many the whole script changes; at least 1."""
    steps: Sequence[Tally]
    """From step 1."""
    shown: dict[int, bool]
    """For each step that requests a change: whether its facts are shown rightly both after it and before it."""
    end: Tally
    """With each fact taken when it was last in view."""

    @property
    def accuracies(self) -> list[float]:
        return [tally.accuracy(self.facts) for tally in self.steps]

    @property
    def rewards(self) -> list[float]:
        """From step 1. A change earns the lowest accuracy since the one before it; the last, until the end too."""
        accuracies, requests = self.accuracies, sorted(self.shown)
        rewards = list(accuracies)
        for since, step in zip([0, *requests], requests, strict=False):
            until = len(accuracies) if step == requests[-1] else step
            rewards[step - 1] = min(accuracies[since:until]) if self.shown[step] else 0.0
        return rewards

    @property
    def effect(self) -> float:
        rewards = self.rewards
        return fmean(rewards[step - 1] for step in self.shown)

    @property
    def preservation(self) -> float:
        return self.end.accuracy(self.facts)
