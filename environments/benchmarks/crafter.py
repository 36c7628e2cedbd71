"""Crafter: survive in an open world, and unlock its 22 achievements."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from dualexam.core import Benchmark, Frozen, GradedRun, Observation
from dualexam.core.base import JsonObject
from dualexam.core.errors import install_hint
from dualexam.core.plugins import fill_template
from dualexam.core.results import Figure, Table

from .adapters import Game, enlarged

_THINGS = {
    "collect": ("coal", "diamond", "drink", "iron", "sapling", "stone", "wood"),
    "defeat": ("skeleton", "zombie"),
    "eat": ("cow", "plant"),
    "make": tuple(f"{metal}_{tool}" for metal in ("iron", "stone", "wood") for tool in ("pickaxe", "sword")),
    "place": ("furnace", "plant", "stone", "table"),
    "wake": ("up",),
}
ACHIEVEMENTS = tuple(f"{verb}_{thing}" for verb, things in _THINGS.items() for thing in things)
_EPISODES, _STEPS, _RESAMPLES = 100, 10_000, 2000


class Survival(Frozen):
    """The state of a life in Crafter."""

    unlocked: tuple[str, ...] = ()
    health: int = 9
    reward: float = 0.0
    """The sum of the game's rewards so far."""


class _InOrder(dict[Any, None]):
    """A set that keeps its order."""

    def add(self, item: Any) -> None:
        self[item] = None

    def remove(self, item: Any) -> None:
        del self[item]


class Crafter(Game):
    """One life in a new world."""

    version = 1
    State = Survival
    package = "crafter"

    def begin(self) -> None:
        import crafter

        self._game = crafter.Env(length=_STEPS, seed=self.np_random_seed)
        self._pixels, self.names, self._state = self._game.reset(), self._game.action_names, Survival()
        # Crafter picks creatures from sets, whose order differs from run to run. In a fixed order, episodes replay.
        world = self._game._world
        world._chunks = defaultdict(_InOrder, {key: _InOrder() for key in world._chunks})
        for each in world.objects:
            world._chunks[world.chunk_key(each.pos)].add(each)

    def rules(self, seat: str) -> str:
        listed = {"names": ", ".join(self.names), "achievements": ", ".join(ACHIEVEMENTS)}
        return fill_template(Path(__file__).with_name("prompts") / "crafter.txt", **listed)

    def observe(self, seat: str) -> Observation:
        return (enlarged(self._pixels, 8),)

    def advance(self, index: int) -> None:
        self._pixels, reward, is_over, info = self._game.step(index)
        unlocked = tuple(name for name in ACHIEVEMENTS if info["achievements"][name])
        total = round(self._state.reward + reward, 6)
        self._state = Survival(unlocked=unlocked, health=info["inventory"]["health"], reward=total)
        self.terminated = bool(is_over)

    def state(self) -> Survival:
        return self._state


def crafter_score(rates: Any) -> Any:
    """Return Crafter's score: the geometric mean of the success rates in percent, each raised by 1 for it."""
    return np.expm1(np.log1p(rates).mean(axis=-1))


class CrafterBenchmark(Benchmark):
    """100 lives, each in its own world."""

    title = "Crafter"
    makers = "Danijar Hafner"
    source = "https://github.com/danijar/crafter"
    licence = "MIT"
    package, version = Crafter.package, "1.8.3"
    install = install_hint("benchmarks")
    differences = (
        "The score is over 100 episodes, and not over a million steps of training. The 64 × 64 picture is enlarged, "
        "and the agent is told the actions and the achievements."
    )

    def specs(self) -> Iterator[JsonObject]:
        share = f"double(size(state.unlocked)) / {len(ACHIEVEMENTS)}.0"
        yield {
            "id": "crafter/survive",
            "track": "agent",
            "category": "crafter",
            "environment": "crafter",
            "cases": _EPISODES,
            "per_cluster": 1,
            "instruction": "Stay alive, and unlock as many different achievements as you can.",
            "budget": {"steps": _STEPS},
            "goals": [{"id": "achievements", "at_end": f"{share} >= 1.0", "progress": share}],
            "metrics": {
                "reward": "state.reward",
                **{each: f"'{each}' in state.unlocked ? 1 : 0" for each in ACHIEVEMENTS},
            },
        }

    def official(self, run: GradedRun) -> Table:
        scored = [each for case in sorted(run.cases, key=lambda case: case.index) for each in run.scored(case) if each]
        title, columns = "Crafter: success rates and score", ("achievement", "percent")
        if not scored:
            return Table(title=title, columns=columns, rows=(("score", Figure(value=None)),))
        unlocked = 100 * np.array([[each.metrics[name] for name in ACHIEVEMENTS] for each in scored])
        rates, count = unlocked.mean(axis=0), len(scored)
        drawn = np.random.RandomState(0).multinomial(count, [1 / count] * count, _RESAMPLES)
        low, high = np.percentile(crafter_score(drawn @ unlocked / count), [2.5, 97.5]) if count > 1 else (None, None)
        score = Figure(value=crafter_score(rates), low=low, high=high, count=count, digits=2)
        rows = tuple((name, Figure(value=rate)) for name, rate in zip(ACHIEVEMENTS, rates, strict=True))
        note = "The interval is from resampling the episodes. The index above is the mean share of achievements."
        return Table(title=title, columns=columns, rows=(*rows, ("score", score)), note=note)
