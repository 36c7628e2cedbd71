"""What one player of the channels game knows, and how the plays act on it."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from dualexam.core import Action

from .._shared.games import SeatView
from .types import CHANNELS, Choose, ChooseAndSay, Habit, Initial

_BARRED = -1e3
"""The gain that is given to a channel that a player may not use."""


def next_choice(habit: Habit, player: str, choices: Mapping[str, str], crowded: Collection[str]) -> str:
    """Return a fixed player's next channel, from the choices and crowding of the round before."""
    own, loads = choices[player], Counter(choices.values())
    if habit == "seeker":
        return min(CHANNELS, key=lambda channel: loads[channel])
    moves_on = (own in crowded) == (habit == "settler")
    return CHANNELS[(CHANNELS.index(own) + 1) % len(CHANNELS)] if moves_on else own


@dataclass(frozen=True)
class ChannelsView(SeatView):
    """What one seat knows in a round."""

    settings: Initial
    talk: bool
    round: int
    players: list[str]
    present: list[str]
    habits: dict[str, Habit]
    room: dict[str, int]
    worth: dict[str, dict[str, int]]
    choices: dict[str, str]
    loads: dict[str, int]
    crowded: list[str]
    gain: float
    said: dict[str, str]

    def oracle_action(self) -> Action:
        """Take this seat's place in the best assignment.

        Every seat computes the same one, and tells the others its private worths.
        """
        from scipy.optimize import linear_sum_assignment

        taken = Counter(next_choice(habit, each, self.choices, self.crowded) for each, habit in self.habits.items())
        slots = [channel for channel in CHANNELS for _ in range(self.room[channel] - taken[channel])]
        slots += ["none"] * len(self.present)
        heard = {each: dict(zip(CHANNELS, map(int, text.split()), strict=True)) for each, text in self.said.items()}
        known = heard if self.settings.private else self.worth
        rows, columns = linear_sum_assignment(
            [[self._gain(known, each, at) for at in slots] for each in self.present], True
        )
        chosen = {self.present[row]: slots[column] for row, column in zip(rows, columns, strict=True)}.get(
            self.seat, "none"
        )
        own = self.worth[self.seat]
        return self._choose(chosen if own.get(chosen) else "none", " ".join(map(str, own.values())))

    def greedy_action(self) -> Action:
        """Choose the channel with the highest gain for this seat, or the first of several equal ones."""
        return self._choose(max(CHANNELS, key=lambda channel: self._gain(self.worth, self.seat, channel)))

    def random_action(self, rng: np.random.Generator) -> Action:
        return self._choose(CHANNELS[rng.integers(len(CHANNELS))])

    def _gain(self, known: Mapping[str, Mapping[str, int]], player: str, channel: str) -> float:
        if channel == "none":
            return 0.0
        worth, last = known[player][channel] if player in known else 1, self.choices.get(player)
        if not worth or (self.settings.rotation and last == channel):
            return _BARRED
        return worth - (0.0 if last in (None, channel) else self.settings.moving_cost)

    def _choose(self, channel: str, say: str = "") -> Action:
        return (
            ChooseAndSay.model_validate({"channel": channel, "say": say})
            if self.talk
            else Choose.model_validate({"channel": channel})
        )
