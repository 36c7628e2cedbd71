"""The environment that runs a season of any one of the games."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import numpy as np

from dualexam.core import Action, Environment, Observation, Text
from dualexam.core.base import JsonObject

from . import types
from .game import Move
from .games import GAMES
from .generation import generate
from .rendering import changed_columns, render
from .season import Policy, Season, believing, greedy, short_sighted, tinkering
from .solver import Entry, entries, fitting, tells_apart


class Dealings(Environment):
    """A season of decisions among scripted parties, whose traits must be deduced before the season can be planned."""

    version = 1
    Initial, State = types.Initial, types.State
    action_sets = {"default": (GAMES["aquifer"].Decision,)}

    @classmethod
    def for_spec(cls, initial: JsonObject, beside: Path) -> type[Environment]:
        name = str(initial.get("game"))
        return _with_action_of(name) if name in GAMES else cls

    def begin(self) -> None:
        self.scenario = generate(self.initial, int(self.np_random.integers(2**31)))
        self.season, self.game = Season(self.scenario), self.scenario.game
        self._schedule = self.scenario.planner(0).schedule
        self._trial: tuple[Entry, ...] = ()

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        for seat, action in actions.items():
            move = tuple(map(int, action.model_dump().values()))
            if self.terminated or move not in self._allowed():
                return {seat: "the rules do not allow that decision now, so the round was not played."}
            if self._is_on_trial:
                moves = [*(entry.move for entry in self._trial), move]
                self._trial = tuple(entries(self.game, self.scenario.traits, self._schedule, moves))
            else:
                self.season.play(move)
            self.terminated = self.season.is_over
        return {}

    def rules(self, seat: str) -> str:
        scenario = self.scenario
        known = {"claims": scenario.claims, "files": scenario.files, "schedule": self._schedule}
        return render("briefing", self.initial.game, s=self.initial, **known)

    def observe(self, seat: str) -> Observation:
        season, settings = self.season, self.initial
        if season.turn == 0 and settings.trial:
            text = render("trial", settings.game, s=settings, entries=self._trial)
        else:
            text = render("last_round", settings.game, entries=season.entries, payoff=season.payoff)
        if not self._is_on_trial and not season.is_over:
            schedule = season.planner.schedule
            changed = changed_columns(self.scenario.planner(max(season.turn - 1, 0)).schedule, schedule)
            is_told = settings.tells_optimum and season.turn in self.scenario.planners
            optimum = season.planner.value(season.turn, season.position) if is_told else None
            known = {"turn": season.turn, "schedule": schedule, "changed": changed, "optimum": optimum}
            text += "\n" + render("next_round", settings.game, s=settings, **known)
        return (Text(text=text.strip()),)

    def state(self) -> types.State:
        season = self.season
        return types.State(
            is_over=season.is_over,
            payoff=season.payoff,
            regret=sum(season.regrets),
            slack=self.initial.slack,
            mistakes=sum(regret > 0 for regret in season.regrets),
        )

    def unfair(self) -> list[str]:
        suspects = fitting(self.game, self._schedule, self.scenario.files)
        if self.scenario.traits not in suspects:
            return ["the true traits do not fit the files"]
        if not tells_apart(self.game, self._schedule, suspects, self.scenario.experiment):
            return ["the files and the trial do not show every trait"]
        return []

    def difficulty(self) -> float:
        """Return the bits of the first plan, plus those of the new plan after each notice."""
        season, bits = Season(self.scenario), 0.0
        while not season.is_over:
            if season.turn in self.scenario.planners:
                bits += season.planner.bits(season.turn, season.position)
            season.play(season.planner.best_move(season.turn, season.position))
        return bits

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        moves = self._allowed()
        return self._action(moves[int(rng.integers(len(moves)))])

    def play_oracle(self, seat: str) -> Iterator[Action]:
        """Deduce the traits from the files and the trial, and make the best decisions for the terms that are known."""
        yield from map(self._action, self.scenario.experiment)
        (traits,) = fitting(self.game, self._schedule, [*self.scenario.files, self._trial])
        yield from self._follow(believing(traits))

    def play_trusting(self, seat: str) -> Iterator[Action]:
        """Plan exactly, but believe what the parties say."""
        return self._follow(believing(self.scenario.claims))

    def play_greedy(self, seat: str) -> Iterator[Action]:
        """Know the traits, but treat each round as the last."""
        return self._follow(greedy)

    def play_short_sighted(self, seat: str) -> Iterator[Action]:
        """Know the traits, but look only `foresight` rounds ahead."""
        return self._follow(short_sighted)

    def play_tinkering(self, seat: str) -> Iterator[Action]:
        """Know the traits, and improve a short-sighted plan by changing one round at a time."""
        return self._follow(tinkering())

    @property
    def _is_on_trial(self) -> bool:
        return len(self._trial) < self.scenario.settings.trial

    def _allowed(self) -> list[Move]:
        position = self.season.position
        for turn, entry in enumerate(self._trial if self._is_on_trial else ()):
            position = self.scenario.planner(0).after(turn, position, entry.move)
        return list(self.game.moves(position))

    def _follow(self, policy: Policy) -> Iterator[Action]:
        yield from map(self._action, self.scenario.experiment[len(self._trial) :])
        while not self.terminated:
            yield self._action(policy(self.season))

    def _action(self, move: Move) -> Action:
        return self.game.Decision.model_validate(dict(zip(self.game.Decision.model_fields, move, strict=True)))


@cache
def _with_action_of(game: str) -> type[Environment]:
    """Return a subclass that offers the action of one game."""
    members = {"action_sets": {"default": (GAMES[game].Decision,)}, "__doc__": Dealings.__doc__}
    return type(Dealings.__name__, (Dealings,), members)
