"""Which workers can take which cases."""

from collections.abc import Collection
from typing import Any

from ...core import Case, InputError
from ..plan import Plan, unrunnable

GPU = "GPU"
Marks = frozenset[str]
"""Names of Dask resources. An episode holds one unit of each."""


def check_fit(plan: Plan) -> None:
    for model in plan.models:
        if model.settings.provider == "serve":
            raise InputError("one MCP client is served by one process. Leave out `workers`, `gpus` and `cluster`")
        if getattr(model.settings, "gpus", ()) and not plan.config.cluster:
            problem = "every process would start a copy of the command on each of its `gpus`"
            raise model.document.error((model.role, "gpus"), f"{problem}. Leave that out, and give --gpus alone")


class Placing:
    def __init__(self, client: Any, plan: Plan) -> None:
        self._client, self._is_marked = client, bool(plan.config.cluster)
        offered = self._offered()
        devices = {getattr(model.settings, "device", "cpu").partition(":")[0] for model in plan.models}
        wants_gpu = "cuda" in devices or ("auto" in devices and any(GPU in marks for marks in offered))
        self.of_run = Marks([*plan.config.needs, *[GPU] * wants_gpu] if self._is_marked else ())
        if problem := _unmarked(self.of_run, offered):
            raise InputError(f"this run cannot start: {problem}", code="no_worker")

        alike: dict[Marks, list[Case]] = {}
        for case in plan.cases:
            alike.setdefault(self._needed(case), []).append(case)
        self.lacking: dict[str, str] = {}
        """By case: why no worker can take it."""
        for marks, cases in alike.items():
            if problem := _unmarked(marks, offered):
                self.lacking |= {case.id: problem for case in cases}
            else:
                self.lacking |= client.submit(unrunnable, cases, resources=resources(marks), pure=False).result()

    def of(self, case: Case) -> Marks:
        """Any worker can record that a case is unsupported."""
        return self.of_run if case.id in self.lacking else self._needed(case)

    def problem(self, marks: Marks) -> str | None:
        """Why none of the workers that are there now can take a task."""
        return _unmarked(marks, self._offered())

    def _needed(self, case: Case) -> Marks:
        return self.of_run.union(case.environment.needs if self._is_marked else ())

    def _offered(self) -> list[Marks]:
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        return [Marks(name for name, units in each["resources"].items() if units >= 1) for each in workers]


def resources(marks: Marks) -> dict[str, int]:
    return dict.fromkeys(marks, 1)


def _unmarked(marks: Marks, offered: Collection[Marks]) -> str | None:
    if any(marks <= each for each in offered):
        return None
    if not marks:
        return "the cluster has no workers"
    units = " ".join(f"{name}=1" for name in sorted(marks))
    return f'no worker is marked for {" and ".join(sorted(marks))} (start one with: dask worker --resources "{units}")'
