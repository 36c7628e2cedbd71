"""reasoning-gym: questions from 100 generators, each scored by its own scorer."""

import glob
import json
import os
import site
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import LifoQueue
from typing import Any, ClassVar

from pydantic import Field

from dualexam.core import (
    Action,
    Benchmark,
    Frozen,
    GradedRun,
    InvalidError,
    Observation,
    Text,
    UnsupportedError,
)
from dualexam.core.base import JsonObject
from dualexam.core.errors import install_hint
from dualexam.core.results import Table
from dualexam.loading.yaml_file import read_yaml

from .._shared import sandbox
from .._shared.sandbox.sandbox import start_piped
from .adapters import Answer, Questions, questions_spec, score_table

_WORKER = Path(__file__).with_name("reasoning_worker.py").resolve()
_GENERATE_S, _SCORE_S = 240, 120
_QUESTIONS, _SEED = 50, 45
"""The number of questions in each set and their seed, as in the makers' published runs."""


class QuestionSet(Frozen):
    """One of reasoning-gym's generators, with its settings."""

    name: str = Field(default="chain_sum", pattern=r"^[a-z0-9_]+$")
    config: JsonObject = Field(default={"seed": _SEED}, description="For `create_dataset`. It needs a `seed`.")


class ReasoningGym(Questions):
    """One question of a set. A spec needs `per_cluster: 1`, which gives each case its number."""

    version = 1
    Initial = QuestionSet
    package = "reasoning-gym"
    initial: QuestionSet

    @classmethod
    def missing(cls) -> list[str]:
        return [*super().missing(), *sandbox.missing()]

    def begin(self) -> None:
        super().begin()
        self._made = _workers.ask(self.initial, index=self.number, seconds=_GENERATE_S)

    def rules(self, seat: str) -> str:
        return str(self._made["system"])

    def observe(self, seat: str) -> Observation:
        return (Text(text=self._made["question"]),)

    def score(self, reply: str) -> float:
        return float(_workers.ask(self.initial, entry=self._made["entry"], reply=reply, seconds=_SCORE_S)["score"])

    def play_oracle(self, seat: str) -> Iterator[Action]:
        if self._made["answer"] is None:
            raise UnsupportedError("this set has many right answers, and gives none")
        yield Answer(text=f"<answer>{self._made['answer']}</answer>")


class _Workers:
    """Sandboxed processes that have reasoning-gym loaded. One is started only if all the others are busy."""

    def __init__(self) -> None:
        self._idle = LifoQueue[subprocess.Popen[bytes] | None]()
        for _ in range(min(os.cpu_count() or 1, 8)):
            self._idle.put(None)

    def ask(self, questions: QuestionSet, **request: object) -> dict[str, Any]:
        """Return a worker's answer to a request. Raises `InvalidError` if it fails."""
        line = json.dumps({"name": questions.name, "config": {"seed": _SEED} | questions.config, **request})
        process, answer = self._idle.get(), {"error": "its process ended"}
        try:
            process = process or start_piped([str(Path(sys.executable).resolve()), "-P", str(_WORKER)], _layout())
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):
                process.stdin.write(f"{line}\n".encode())
                process.stdin.flush()
                answer = json.loads(process.stdout.readline())
        finally:
            if process and "error" in answer:
                with suppress(OSError), process:
                    process.kill()
                process = None
            self._idle.put(process)
        if "error" in answer:
            raise InvalidError(f"reasoning-gym failed on {questions.name}: {answer['error']}")
        return answer


_workers = _Workers()


def _layout() -> sandbox.SandboxLayout:
    """Return a sandbox that has this Python with its packages, and none of the user's files."""
    packages = [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
    base = Path(sys.base_prefix).resolve()
    own = [*packages, str(base / "lib"), str(Path(sys.executable).resolve()), str(_WORKER)]
    variables = {"PYTHONPATH": os.pathsep.join(packages), "LD_LIBRARY_PATH": str(base / "lib")}
    # Some generators go through sets of strings, whose order depends on the hash seed.
    variables |= {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    return sandbox.SandboxLayout(
        readable=(*sandbox.SandboxLayout().readable, *map(glob.escape, own)), variables=variables
    )


class _ReasoningGymBenchmark(Benchmark):
    makers = "Open-Thought"
    source = "https://github.com/open-thought/reasoning-gym"
    licence = "Apache-2.0"
    package, version = ReasoningGym.package, "0.1.25"
    install = install_hint("benchmarks")
    setting: ClassVar[str]

    def specs(self) -> Iterator[JsonObject]:
        for category, sets in read_yaml(Path(__file__).with_name("reasoning_gym.yaml")).data.items():
            for name, hard in sets.items():
                config = {"size": _QUESTIONS, "seed": _SEED, **(hard if self.setting == "hard" else {})}
                named = f"reasoning-gym-{self.setting}/{name}", f"reasoning-{category}"
                yield questions_spec(*named, "reasoning-gym", _QUESTIONS, {"name": name, "config": config})

    def official(self, run: GradedRun) -> Table:
        return score_table(run, f"{self.title}: mean score", "category", lambda spec: spec.category)


class ReasoningGymEasy(_ReasoningGymBenchmark):
    """The 100 sets of the makers' paper, each with its default settings."""

    title, setting = "reasoning-gym (easy)", "easy"
    differences = (
        "Each set has this version's default settings. Some generators and scorers have changed since the paper."
    )


class ReasoningGymHard(_ReasoningGymBenchmark):
    """The 100 sets of the makers' paper, each with the settings of their hard evaluation."""

    title, setting = "reasoning-gym (hard)", "hard"
    differences = "The settings and the prompt are the paper's. Some generators and scorers have changed since."
