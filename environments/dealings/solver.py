"""Exact planning for known traits, and the deduction of traits from what rounds have shown."""

import itertools
import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from .game import AnyGame, Move, Seen

Traits = tuple[Any, ...]
"""One trait for each party."""
Schedule = tuple[Any, ...]
"""The terms of each round."""


class Entry(NamedTuple):
    """All that the player learns about one round."""

    move: Move
    gain: int
    seen: Seen


class Planner:
    """Dynamic programming over rounds and positions. Rounds count from 0, and results are kept for later calls."""

    def __init__(self, game: AnyGame, traits: Traits, schedule: Schedule) -> None:
        self.game, self.traits, self.schedule = game, traits, schedule
        self._values: list[dict[Hashable, int]] = [{} for _ in range(len(schedule) + 1)]

    def value(self, turn: int, position: Hashable) -> int:
        """Return the most that can be gained from the start of a round, with the closing account."""
        known = self._values[turn]
        if position not in known:
            is_over = turn == len(self.schedule)
            known[position] = self.game.closing(position) if is_over else max(self.worths(turn, position).values())
        return known[position]

    def worths(self, turn: int, position: Hashable) -> dict[Move, int]:
        """Return the most that can be gained by each decision and the best ones after it."""
        worths, terms, step, later = {}, self.schedule[turn], self.game.step, self._values[turn + 1]
        for move in self.game.moves(position):
            after, gain, _ = step(terms, self.traits, position, move)
            worths[move] = gain + (later[after] if after in later else self.value(turn + 1, after))
        return worths

    def best_move(self, turn: int, position: Hashable) -> Move:
        """Return the first of the best decisions."""
        worths = self.worths(turn, position)
        return max(worths, key=worths.__getitem__)

    def regret(self, turn: int, position: Hashable, move: Move) -> int:
        """Return the points that a decision gives away."""
        return self.value(turn, position) - self.worths(turn, position)[move]

    def after(self, turn: int, position: Hashable, move: Move) -> Hashable:
        """Return the position after a decision."""
        after: Hashable = self.game.step(self.schedule[turn], self.traits, position, move)[0]
        return after

    def bits(self, start: int, position: Hashable) -> float:
        """Return how hard planning is from a round: random decisions are all best ones once in 2 to this power."""
        chances = {position: 1.0}
        for turn in range(start, len(self.schedule)):
            earlier, chances = chances, {}
            for position, chance in earlier.items():
                for move, worth in (worths := self.worths(turn, position)).items():
                    if worth == self.value(turn, position):
                        after = self.after(turn, position, move)
                        chances[after] = chances.get(after, 0.0) + chance / len(worths)
        return -math.log2(math.fsum(chances.values()))


def entries(game: AnyGame, traits: Traits, schedule: Schedule, moves: Sequence[Move]) -> Iterator[Entry]:
    """Yield what the player learns from each of some decisions, which are made from the start of a season."""
    position = game.opening()
    for terms, move in zip(schedule, moves, strict=False):
        position, gain, seen = game.step(terms, traits, position, move)
        yield Entry(move, gain, seen)


def fitting(game: AnyGame, schedule: Schedule, files: Sequence[Sequence[Entry]]) -> list[Traits]:
    """Return every set of traits that would have given the entries of some seasons."""
    found = list(itertools.product(game.traits, repeat=game.parties))
    for file in files:
        moves = [entry.move for entry in file]
        found = [traits for traits in found if all(map(Entry.__eq__, file, entries(game, traits, schedule, moves)))]
    return found


def tells_apart(game: AnyGame, schedule: Schedule, suspects: Sequence[Traits], moves: Sequence[Move]) -> bool:
    """Return whether some decisions have a different result for each set of traits."""
    return len({tuple(entries(game, traits, schedule, moves)) for traits in suspects}) == len(suspects)
