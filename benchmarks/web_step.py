"""CPU milliseconds of a web step and a reset, Chromium's processes included: python benchmarks/web_step.py [CASE ...]

It replays the oracle's actions, by default on the first case of each spec. Run it on an idle machine: under load the
same work takes more CPU, and Chromium draws frames that nobody sees.
"""

import sys
import time
from collections.abc import Callable

from peers import processes

import dualexam
from dualexam.core import PLAYER, Action, Case, Finish, Screen

RESETS = 10


def cpu() -> float:
    return processes.cpu() * 1000


def solution(case: Case) -> list[Action]:
    actions = []
    with case.start() as screen:
        for action in screen.play_oracle(PLAYER):
            if not isinstance(action, Finish):
                screen.apply({PLAYER: action})
                actions.append(action)
    return actions


def steps(case: Case, actions: list[Action], look: Callable[[Screen], object]) -> tuple[int, float, float]:
    with case.start() as screen:
        look(screen)
        before, began = cpu(), time.perf_counter()
        for action in actions:
            screen.apply({PLAYER: action})
            screen.state().model_dump(mode="json")
            look(screen)
        return len(actions), cpu() - before, (time.perf_counter() - began) * 1000


cases = dualexam.list_cases(case=sys.argv[1:] or "web/*/01")
solutions = [solution(case) for case in cases]
looks: dict[str, Callable[[Screen], object]] = {
    "screenshot": lambda screen: screen.observe(PLAYER),
    "screenshot and tree": lambda screen: (screen.observe(PLAYER), screen.tree()),
}
for name, look in looks.items():
    runs = [steps(case, actions, look) for case, actions in zip(cases, solutions, strict=True)]
    count, spent, waited = map(sum, zip(*runs, strict=True))
    print(f"{spent / count:6.1f}  a step with {name} (mean of {count}; {waited / count:.0f} ms by the clock)")
    with cases[0].start() as screen:
        before = cpu()
        for seed in range(RESETS):
            screen.start(seed)
            look(screen)
        print(f"{(cpu() - before) / RESETS:6.1f}  a reset with {name} (mean of {RESETS})")
