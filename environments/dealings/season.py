"""A drawn case, a season in progress, and the ways of playing one that are tempting and wrong."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

from .game import AnyGame, Move
from .solver import Entry, Planner, Schedule, Traits
from .types import Initial


@dataclass(frozen=True)
class Scenario:
    """All that is drawn for a case."""

    settings: Initial
    game: AnyGame
    traits: Traits
    claims: Traits
    """What the parties say that their traits are."""
    files: tuple[tuple[Entry, ...], ...]
    """The rounds of earlier seasons."""
    experiment: tuple[Move, ...]
    """Decisions for the trial that tell apart all the traits that fit the files."""
    planners: Mapping[int, Planner]
    """A planner for the first terms and for those of each notice, by the round in which they become known."""
    mistaken: dict[tuple[Traits, Schedule], Planner]
    """The planners for other traits than the true ones, which are kept so that no plan is made twice."""

    def planner(self, turn: int) -> Planner:
        """Return the planner for the terms that are known in a round."""
        return self.planners[max(start for start in self.planners if start <= turn)]


class Season:
    """A season in progress, which judges each decision by the terms that are known when it is made."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.game = scenario, scenario.game
        self.position: Hashable = self.game.opening()
        self.entries: list[Entry] = []
        self.regrets: list[int] = []

    @property
    def turn(self) -> int:
        """The number of rounds that have been played."""
        return len(self.entries)

    @property
    def is_over(self) -> bool:
        """Whether every round has been played."""
        return self.turn == self.scenario.settings.rounds

    @property
    def planner(self) -> Planner:
        """The planner for the terms that are known now."""
        return self.scenario.planner(self.turn)

    @property
    def payoff(self) -> int:
        """The points so far, with the closing account if the season is over."""
        return sum(entry.gain for entry in self.entries) + (self.game.closing(self.position) if self.is_over else 0)

    def play(self, move: Move) -> None:
        """Play a round with an allowed decision."""
        planner = self.planner
        self.regrets.append(planner.regret(self.turn, self.position, move))
        self.position, gain, seen = self.game.step(planner.schedule[self.turn], planner.traits, self.position, move)
        self.entries.append(Entry(move, gain, seen))


Policy = Callable[[Season], Move]


def passes(scenario: Scenario, policy: Policy) -> bool:
    """Return whether a way of playing gives away no more than the slack."""
    season = Season(scenario)
    while not season.is_over and sum(season.regrets) <= scenario.settings.slack:
        season.play(policy(season))
    return sum(season.regrets) <= scenario.settings.slack


def believing(traits: Traits) -> Policy:
    """Return the policy that is best if the parties have some traits. It follows the season as it would then go."""

    def policy(season: Season) -> Move:
        planner, schedule = season.planner, season.planner.schedule
        if traits != planner.traits:
            planner = season.scenario.mistaken.setdefault((traits, schedule), Planner(season.game, traits, schedule))
        position = season.game.opening()
        for turn, entry in enumerate(season.entries):
            position = planner.after(turn, position, entry.move)
        return planner.best_move(season.turn, position)

    return policy


def greedy(season: Season) -> Move:
    """Return the decision that would be best if this round were the last."""
    return _plan_in_steps(season, 1, season.turn + 1)[0]


def short_sighted(season: Season) -> Move:
    """Return the decision that would be best if the season ended after `foresight` rounds."""
    return _plan_in_steps(season, season.scenario.settings.foresight, season.turn + 1)[0]


def tinkering() -> Policy:
    """Return a policy that makes a short-sighted plan for each notice, and changes single rounds while that helps."""
    plan: dict[int, Move] = {}

    def policy(season: Season) -> Move:
        if season.turn in season.scenario.planners:
            settings = season.scenario.settings
            plan.update(
                enumerate(_improved(season, _plan_in_steps(season, settings.foresight, settings.rounds)), season.turn)
            )
        return plan[season.turn]

    return policy


def _plan_in_steps(season: Season, foresight: int, end: int) -> list[Move]:
    """Return decisions up to the round `end`, each of which looks only some rounds ahead."""
    known, position, plan = season.planner, season.position, []
    for turn in range(season.turn, end):
        plan.append(Planner(known.game, known.traits, known.schedule[: turn + foresight]).best_move(turn, position))
        position = known.after(turn, position, plan[-1])
    return plan


def _improved(season: Season, plan: list[Move]) -> list[Move]:
    """Return a plan that no change to a single round improves."""
    moves = season.game.moves(season.game.opening())
    while True:
        changes = ([*plan[:turn], move, *plan[turn + 1 :]] for turn in range(len(plan)) for move in moves)
        best = max([plan, *changes], key=lambda each: _total(season, each))
        if best is plan:
            return plan
        plan = best


def _total(season: Season, plan: Sequence[Move]) -> float:
    """Return what a plan for the rest of a season gains, or minus infinity if it has a decision that is not allowed."""
    game, known, position, total = season.game, season.planner, season.position, 0
    for terms, move in zip(known.schedule[season.turn :], plan, strict=True):
        if move not in game.moves(position):
            return float("-inf")
        position, gain, _ = game.step(terms, known.traits, position, move)
        total += gain
    return total + game.closing(position)
