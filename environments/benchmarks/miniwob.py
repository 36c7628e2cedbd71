"""MiniWoB++: small tasks on web pages. Its environment is the gymnasium adapter."""

from collections.abc import Iterator

import gymnasium

from dualexam.core import Benchmark, GradedRun
from dualexam.core.base import JsonObject
from dualexam.core.errors import install_hint
from dualexam.core.results import Table

from .adapters import score_table

_EPISODES, _STEPS = 5, 20


class MiniWobBenchmark(Benchmark):
    """Every task that needs no web server, with 5 episodes each."""

    title = "MiniWoB++"
    makers = "Liu and others, after Shi and others, and is kept by the Farama Foundation"
    source = "https://github.com/Farama-Foundation/miniwob-plusplus"
    licence = "MIT"
    package, version = "miniwob", "1.1.0"
    install = install_hint("benchmarks")
    differences = (
        "The agent sees enlarged screenshots and no DOM, and has 20 steps in place of a time limit. "
        "The three FlightWoB tasks are left out."
    )

    def specs(self) -> Iterator[JsonObject]:
        import miniwob

        gymnasium.register_envs(miniwob)
        for name, registered in sorted(gymnasium.registry.items()):
            if registered.namespace == "miniwob" and not registered.name.startswith("flight."):
                yield {
                    "id": f"miniwob/{registered.name.lower()}",
                    "track": "agent",
                    "category": "miniwob",
                    "environment": "gymnasium",
                    "cases": _EPISODES,
                    "per_cluster": 1,
                    "initial": {
                        "id": f"miniwob:{name}",
                        "replay": "none" if registered.nondeterministic else "same_machine",
                    },
                    "instruction": "Do the task that comes with each screenshot.",
                    "budget": {"steps": _STEPS},
                    "goals": [{"id": "rewarded", "at_end": "state.terminated && state.reward == 1.0"}],
                }

    def official(self, run: GradedRun) -> Table:
        return score_table(run, "MiniWoB++: success rate", "tasks", lambda spec: spec.category)
