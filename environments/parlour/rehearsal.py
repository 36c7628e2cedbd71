"""Puzzles whose levers have hidden rules. The player finds them in a rehearsal, and then performs from the start."""

import copy
from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np

from .game import IllegalMoveError, Position, Puzzle
from .squares import pick

PERFORM = "PERFORM"
Rule = TypeVar("Rule")


class Rehearsed(Puzzle[Position], Generic[Position, Rule]):
    """A puzzle with several parts, such as puppets or levers, each of which follows one rule out of a known set.

    It keeps the rules that fit what the rehearsal has shown. The scripted plays rehearse from those alone, which shows
    that a player can find the true ones in time. The difficulty is the number of positions that a search visits.
    """

    def __init__(self, start: Position, solution: Sequence[str], spare: int, visited: int, rehearsal: int) -> None:
        super().__init__(start, solution, spare, visited)
        self.start, self.rehearsal, self.is_performing = start, rehearsal, False
        self.fitting: Sequence[Sequence[Rule]] = self.possible_rules()

    @abstractmethod
    def possible_rules(self) -> Sequence[Sequence[Rule]]:
        """Return, for each part, the rules that the briefing allows."""

    @abstractmethod
    def fitting_after(self, lever: str) -> Sequence[Sequence[Rule]]:
        """Return, for each part, the fitting rules that also fit what pulling a lever now shows."""

    @abstractmethod
    def predictions(self, part: int, lever: str) -> set[Hashable]:
        """Return the different results of pulling a lever that the fitting rules of a part predict."""

    @property
    def knows_rules(self) -> bool:
        """Whether the rehearsal has left only one rule for each part."""
        return all(len(rules) == 1 for rules in self.fitting)

    def play(self, move: str) -> None:
        if self.is_performing:
            super().play(move)
        elif move == PERFORM:
            self.position, self.is_performing = self.start, True
        elif move not in (options := self.options(self.position)):
            raise IllegalMoveError("there is no such lever")
        elif not self.rehearsal:
            raise IllegalMoveError("the rehearsal has no pulls left, so the next move must be `perform`")
        else:
            self.fitting = self.fitting_after(move)
            self.position, self.rehearsal = options[move], self.rehearsal - 1

    def best_move(self) -> str:
        return super().best_move() if self.is_performing else self._experiment()

    def tempting_move(self) -> str:
        return super().tempting_move() if self.is_performing else self._experiment()

    def random_move(self, rng: np.random.Generator) -> str:
        return pick(rng, [*self.options(self.position), PERFORM])

    def counters(self) -> Mapping[str, str]:
        levers = {"LEVERS": f"1 to {len(self.options(self.position))}"}
        rehearsal = {} if self.is_performing else {"REHEARSAL PULLS LEFT": str(self.rehearsal)}
        return levers | rehearsal | {"PERFORMANCE MOVES LEFT": str(self.limit - self.made)}

    def unfair(self) -> list[str]:
        return super().unfair() + ([] if self.can_be_learned() else ["the rehearsal does not show every rule"])

    def can_be_learned(self) -> bool:
        """Return whether experiments find every rule with two pulls of the rehearsal to spare."""
        fork = copy.copy(self)
        while fork.rehearsal > 2 and not fork.knows_rules:
            fork.play(fork._experiment())
        return fork.knows_rules

    def _experiment(self) -> str:
        """Return the lever whose result is the least certain, or end the rehearsal if it has nothing more to show."""
        if self.knows_rules or not self.rehearsal:
            return PERFORM
        levers, parts = list(self.options(self.position)), range(len(self.fitting))
        turn = self.rehearsal % len(levers)  # Ties go to each lever in turn, which changes the position.
        return max(levers[turn:] + levers[:turn], key=lambda lever: sum(len(self.predictions(p, lever)) for p in parts))
