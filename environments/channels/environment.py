"""The channels game: in each round, every player chooses which channel to use."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from dualexam.core import Action

from .._shared.games import Game, GameEnvironment, seats_of
from .solver import ChannelsView, next_choice
from .types import CHANNELS, PLAYERS, ROOM, ROUNDS, Choose, ChooseAndSay, Initial, State


class Allocation(Game):
    """One game of channels."""

    def __init__(self, initial: Initial, rng: np.random.Generator, *, talk: bool) -> None:
        super().__init__(initial)
        self._settings, self._talk, self._round = initial, talk, 0
        players = seats_of(PLAYERS)
        self._badges = dict(
            zip(players, map(str, rng.permutation(89)[:PLAYERS] + 10) if initial.badges else players, strict=True)
        )
        self._worth = _worth(initial, rng)
        self._rooms, self._present = zip(*(_conditions(initial, rng, number) for number in range(ROUNDS)), strict=True)
        self._habits = dict(zip(players[len(self.seats) :], initial.fixed, strict=True))
        starts = rng.permutation(CHANNELS * ROOM)
        self._choices = {
            player: str(channel) for player, channel in zip(players, starts, strict=True) if player in self._habits
        }
        if initial.moving_cost or initial.rotation:
            self._choices |= {seat: str(rng.choice(CHANNELS)) for seat in self.seats}
        self._crowded, self._overloads = set[str](), Counter[str]()
        self._said: dict[str, str] = {}
        self._gains = dict.fromkeys(players, 0.0)
        self.payoffs = dict(self._gains)

    @property
    def payoff(self) -> float:
        return super().payoff * (0 if self._lost() else 1)

    def play(self, moves: Mapping[str, Action]) -> Mapping[str, str]:
        settings, room, before = self._settings, self._room(), self._choices
        wanted = {
            seat: move.channel for seat, move in moves.items() if isinstance(move, Choose) and move.channel != "none"
        }
        refused = {seat: why for seat, channel in wanted.items() if (why := self._refusal(seat, channel))}
        self._choices = {seat: channel for seat, channel in wanted.items() if seat not in refused}
        self._choices |= {each: next_choice(habit, each, before, self._crowded) for each, habit in self._habits.items()}
        loads = Counter(self._choices.values())
        self._crowded = {channel for channel in CHANNELS if loads[channel] > room[channel]}
        self._overloads.update(self._crowded)
        self._gains = dict.fromkeys(self.payoffs, 0.0)
        for player, channel in self._choices.items():
            ahead = sum(int(other) < int(player) for other, its in self._choices.items() if its == channel)
            is_served = channel not in self._crowded or (settings.crowding == "seniority" and ahead < room[channel])
            cost = settings.moving_cost if before.get(player, channel) != channel else 0.0
            self._gains[player] = (self._worth[player][channel] if is_served else 0) - cost
            self.payoffs[player] += self._gains[player]
        self._said = {seat: move.say for seat, move in moves.items() if isinstance(move, ChooseAndSay) and move.say}
        self._round += 1
        self.is_over = self._round == ROUNDS
        return refused

    def view(self, seat: str) -> ChannelsView:
        settings, badges, now = self._settings, self._badges, min(self._round, ROUNDS - 1)
        sees_all, loads = settings.feedback == "choices", Counter(self._choices.values())
        shown = sorted((each for each in self._choices if sees_all or each == seat), key=lambda each: int(badges[each]))
        return ChannelsView(
            seat=badges[seat],
            settings=settings,
            talk=self._talk,
            round=now + 1,
            players=sorted((badges[each] for each in self.seats), key=int),
            present=sorted((badges[each] for each in self._present[now]), key=int),
            habits={badges[each]: habit for each, habit in self._habits.items()},
            room=self._room(),
            worth={badges[each]: self._worth[each] for each in ([seat] if settings.private else self.seats)},
            choices={badges[each]: self._choices[each] for each in shown},
            loads={channel: loads[channel] for channel in CHANNELS}
            if self._round and settings.feedback != "own"
            else {},
            crowded=sorted(self._crowded) if settings.feedback != "own" else [],
            gain=self._gains[seat],
            said={badges[each]: text for each, text in self._said.items()},
        )

    def facts(self) -> dict[str, Any]:
        return {"overloads": {channel: self._overloads[channel] for channel in CHANNELS}, "lost": self._lost()}

    def _lost(self) -> list[str]:
        wear = self._settings.wear
        return [channel for channel in CHANNELS if wear and self._overloads[channel] >= wear]

    def _room(self) -> dict[str, int]:
        shut = {*self._lost(), *(self._crowded if self._settings.crowding == "closes" else ())}
        return {
            channel: 0 if channel in shut else room
            for channel, room in self._rooms[min(self._round, ROUNDS - 1)].items()
        }

    def _refusal(self, seat: str, channel: str) -> str | None:
        if seat not in self._present[self._round]:
            return "you were away in that round."
        if not self._worth[seat][channel]:
            return f"you cannot reach {channel}."
        if self._settings.rotation and self._choices.get(seat) == channel:
            return f"you had used {channel} in the round before."
        return None


def _worth(initial: Initial, rng: np.random.Generator) -> dict[str, dict[str, int]]:
    """Draw what each channel is worth to each player.

    With `reach`, there is always a way to serve everyone. With `varied`, most players still prefer the same channels.
    """
    worth, usual = {}, rng.permutation(len(CHANNELS))
    for player, own in zip(seats_of(PLAYERS), rng.permutation(CHANNELS * ROOM), strict=True):
        other = rng.choice([channel for channel in CHANNELS if channel != own])
        kinds = {
            "equal": [1] * len(CHANNELS),
            "reach": [int(channel in (own, other)) for channel in CHANNELS],
            "varied": (2 + 2 * usual + rng.integers(-1, 3, len(CHANNELS))).tolist(),
        }
        worth[player] = dict(zip(CHANNELS, kinds[initial.worth if player in initial.seats else "equal"], strict=True))
    return worth


def _conditions(initial: Initial, rng: np.random.Generator, number: int) -> tuple[dict[str, int], tuple[str, ...]]:
    """Draw one round's room in each channel, and the seats that are present in it."""
    rooms, shock = [ROOM] * len(CHANNELS), initial.shock if number else "none"
    if shock == "closure" and rng.random() < 0.7:
        rooms[rng.integers(len(rooms))] = 0
    if shock in ("rooms", "absence"):
        rooms = rng.permutation([[1, 2, 4, 5], [2, 2, 3, 5], [1, 3, 4, 4]][rng.integers(3)]).tolist()
    away = rng.permutation(initial.seats)[:4] if shock == "absence" else ()
    rooms = [room - 1 for room in rooms] if shock == "absence" else rooms
    return dict(zip(CHANNELS, rooms, strict=True)), tuple(seat for seat in initial.seats if seat not in away)


class Channels(GameEnvironment):
    """The channels game as an environment."""

    Initial, State = Initial, State
    action_sets = {"default": (Choose,), "talk": (ChooseAndSay,)}

    def new_game(self, rng: np.random.Generator) -> Allocation:
        return Allocation(self.initial, rng, talk=self.action_set == "talk")
