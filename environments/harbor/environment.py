"""The environment of a Harbor task: a shell in the task's container, and the task's own verifier."""

import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import ClassVar

import numpy as np

from dualexam.core import PLAYER, Action, Environment, InvalidError, Observation, Text, UnsupportedError
from dualexam.core.base import JsonObject
from dualexam.core.plugins import fill_template

from . import containers, types, verifier
from .containers import Container

_REWARDS = "rewards.json"


class Harbor(Environment):
    """A task in Harbor's format. The tests and the solution enter no container while a model is playing in it."""

    version = 1
    replay = "none"
    Initial, State, Findings = types.Task, types.State, types.Rewards
    action_sets = {"default": (types.Run,)}
    runs_named_code = has_own_timeouts = True
    has_seeds = False
    likely_steps = 40
    needs = ("containers",)
    folder: ClassVar[Path] = Path()
    """The task's folder."""
    initial: types.Task
    _container: Container | None = None

    @classmethod
    def for_spec(cls, initial: JsonObject, beside: Path) -> type[Environment]:
        return _in_folder(beside)

    @classmethod
    def data_files(cls, initial: JsonObject, beside: Path) -> Sequence[Path | str]:
        return (beside,)

    @classmethod
    def missing(cls) -> list[str]:
        return [] if containers.engine() else ["Harbor tasks need Docker or Podman. On Debian: apt-get install podman"]

    @classmethod
    def describe(cls, initial: JsonObject) -> Mapping[str, str]:
        task = types.Task.model_validate(initial)
        apart = task.verifier.container
        where = f"separate: {_image(apart)}; {_limits(apart)}" if apart else "shared: in the agent's container"
        lines = {
            "image": _image(task.container),
            "limits": f"{_limits(task.container)}, {task.seconds:g} s",
            "verifier": f"{where}, {task.verifier.seconds:g} s",
            "artifacts": ", ".join(each.source for each in task.artifacts),
        }
        return lines | ({"unsupported": _why_unsupported(task)} if task.unsupported else {})

    def begin(self) -> None:
        self.close()
        self._state, self._shown = types.State(), "The container is ready."
        self._seconds_left, self._variables = self.initial.seconds, dict[str, str]()

    def launch(self) -> None:
        task = self.initial
        if task.unsupported:
            raise UnsupportedError(_why_unsupported(task))
        # Whatever the verifier lacks must show before a model is paid to work.
        containers.resolved(task.verifier.variables)
        if task.verifier.container:
            containers.resolved(task.verifier.container.variables)
            containers.image_for(task.verifier.container, self.folder)
        self._container = Container(task.container, self.folder)

    @property
    def container(self) -> Container:
        """The agent's container, which is started if it has not been."""
        if self._container is None:
            self.launch()
        assert self._container is not None
        return self._container

    def rules(self, seat: str) -> str:
        task = self.initial
        return fill_template(
            Path(__file__).with_name("rules.txt"),
            network="The container has a network." if task.container.has_network else "There is no network.",
            minutes=f"{task.seconds / 60:g}",
            skills=f"Guides that may help are in {task.skills}." if task.skills else "",
        )

    def observe(self, seat: str) -> Observation:
        return (Text(text=self._shown),)

    def state(self) -> types.State:
        return self._state

    def apply(self, actions: Mapping[str, Action]) -> Mapping[str, str]:
        self._shown = "Nothing was run."
        if not isinstance(action := actions.get(PLAYER), types.Run):
            return {}
        if "\0" in action.command:
            return {PLAYER: "a command cannot hold the character NUL."}
        seconds, started = max(1.0, min(action.seconds, self._seconds_left)), time.monotonic()
        status, output = self.container.run(action.command, seconds, self.initial.user, self._variables)
        self._seconds_left -= time.monotonic() - started
        if status and not self.container.is_running:
            raise InvalidError(f"the container has stopped: {output[-200:]}")
        ending = f"It was stopped after {seconds:.0f} s." if status is None else f"Exit status {status}."
        self._state, self._shown = types.State(exit_status=status), f"{output.rstrip()}\n{ending}".lstrip("\n")
        return {}

    def files(self) -> Mapping[str, bytes]:
        files = dict(verifier.artifacts_of(self.container, self.initial))
        if self.initial.verifier.container is None:
            files[_REWARDS] = verifier.verify(self.container, self.initial, self.folder).model_dump_json().encode()
        return files

    def examine(self, files: Mapping[str, bytes]) -> types.Rewards:
        if self.initial.verifier.container is None:
            return types.Rewards.model_validate_json(files[_REWARDS])
        return verifier.verify_apart(self.initial, self.folder, files)

    def random_action(self, seat: str, rng: np.random.Generator) -> Action:
        return self.finish() if rng.random() < 0.5 else types.Run(command=f"echo {rng.integers(1000)}")

    def play_oracle(self, seat: str) -> Iterator[Action]:
        if not self.has_oracle:
            raise UnsupportedError("the task has no solution/solve.sh")
        self.container.copy_in(self.folder / "solution", "/solution")
        self._variables = {"DEBIAN_FRONTEND": "noninteractive"} | self.initial.solution_variables
        yield types.Run(command="/solution/solve.sh", seconds=min(max(1, int(self.initial.seconds)), 86_400))

    def close(self) -> None:
        container, self._container = self._container, None
        if container:
            container.close()


@cache
def _in_folder(folder: Path) -> type[Harbor]:
    has_oracle = (folder / "solution" / "solve.sh").is_file()
    return type("Harbor", (Harbor,), {"folder": folder, "has_oracle": has_oracle})


def _image(plan: types.ContainerPlan) -> str:
    return plan.image or f"built from {plan.context}/Dockerfile"


def _limits(plan: types.ContainerPlan) -> str:
    limits = {"CPUs": plan.cpus, "MB of memory": plan.memory_mb, "MB of storage (not enforced)": plan.storage_mb}
    network = "public network" if plan.has_network else "no network"
    return ", ".join([*(f"{value:g} {unit}" for unit, value in limits.items() if value), network])


def _why_unsupported(task: types.Task) -> str:
    return f"it needs {' and '.join(task.unsupported)}, which dualexam does not offer"
