"""BabyAI: missions in words, in a grid world that is seen only in part."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium
from gymnasium.envs.registration import find_highest_version
from pydantic import Field

from dualexam.core import Action, Benchmark, Frozen, GradedRun, Observation, Text
from dualexam.core.base import JsonObject
from dualexam.core.errors import install_hint
from dualexam.core.plugins import fill_template
from dualexam.core.results import Table

from .adapters import Act, Game, enlarged, score_table

_ROOM, _MAZE = 64, 576
_LEVELS = {
    **dict.fromkeys(("GoToObj", "GoToRedBallGrey", "GoToRedBall", "GoToLocal", "PickupLoc"), _ROOM),
    "PutNextLocal": 2 * _ROOM,
    **dict.fromkeys(("GoToObjMaze", "GoTo", "Pickup", "UnblockPickup", "Open", "Unlock", "GoToImpUnlock"), _MAZE),
    **dict.fromkeys(("PutNextS7N4", "Synth", "SynthLoc"), 2 * _MAZE),
    "GoToSeq": 4 * _MAZE,
    **dict.fromkeys(("SynthSeq", "BossLevel"), 8 * _MAZE),
}
"""The 19 levels of the paper, each with the most steps that any of its missions allows."""
_MISSIONS = 25


class BabyAiLevel(Frozen):
    """Which level to play."""

    level: str = Field(default="GoToObj", pattern=r"^[A-Za-z0-9]+$", description="Such as BossLevel.")


class Mission(Frozen):
    """The state of a mission."""

    reward: float = 0.0
    """It is above 0 once the mission is done, and is higher the fewer steps that took."""


class BabyAi(Game):
    """One mission of a BabyAI level. Its oracle is the makers' bot."""

    version = 1
    Initial, State = BabyAiLevel, Mission
    package, has_oracle = "minigrid", True
    initial: BabyAiLevel
    _level: Any

    def begin(self) -> None:
        import minigrid

        gymnasium.register_envs(minigrid)
        name = f"BabyAI-{self.initial.level}"
        self._level = gymnasium.make(f"{name}-v{find_highest_version(None, name)}").unwrapped
        self._level.reset(seed=self.np_random_seed)
        self.names, self._state = [each.name for each in self._level.actions], Mission()

    def rules(self, seat: str) -> str:
        return fill_template(Path(__file__).with_name("prompts") / "babyai.txt", names=", ".join(self.names))

    def observe(self, seat: str) -> Observation:
        level = self._level
        told = f"Mission: {level.mission}. It fails after {level.max_steps - level.step_count} more actions."
        return Text(text=told), enlarged(level.get_frame(tile_size=32, agent_pov=True), 2)

    def advance(self, index: int) -> None:
        _, reward, terminated, truncated, _ = self._level.step(index)
        self._state, self.terminated = Mission(reward=reward), bool(terminated or truncated)

    def state(self) -> Mission:
        return self._state

    def play_oracle(self, seat: str) -> Iterator[Action]:
        from minigrid.utils.baby_ai_bot import BabyAIBot

        bot: Any = BabyAIBot
        planner = bot(self._level)
        while True:
            yield Act(action=self.names[planner.replan()])


class BabyAiBenchmark(Benchmark):
    """The 19 levels of the paper, with 25 missions each."""

    title = "BabyAI"
    makers = "Chevalier-Boisvert and others, and is kept by the Farama Foundation"
    source = "https://github.com/Farama-Foundation/Minigrid"
    licence = "MIT"
    package, version = BabyAi.package, "3.4.0"
    install = install_hint("benchmarks")
    differences = (
        "The agent's view is drawn as a picture, and not given as an array. Each level has 25 missions, at dualexam's "
        "seeds. Minigrid has no level PutNext, so PutNextS7N4 stands for it."
    )

    def specs(self) -> Iterator[JsonObject]:
        for level, steps in _LEVELS.items():
            yield {
                "id": f"babyai/{level.lower()}",
                "track": "agent",
                "category": "babyai",
                "environment": "babyai",
                "cases": _MISSIONS,
                "per_cluster": 1,
                "initial": {"level": level},
                "instruction": "Carry out the mission that comes with each picture.",
                "budget": {"steps": steps},
                "goals": [{"id": "mission", "at_end": "state.reward > 0.0"}],
                "metrics": {"reward": "state.reward"},
            }

    def official(self, run: GradedRun) -> Table:
        return score_table(run, "BabyAI: success rate", "level", lambda spec: str(spec.initial["level"]))
