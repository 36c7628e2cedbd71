"""Connects to a Dask cluster, or starts one on this machine.

Which workers can take which cases.
"""

import gc
import logging
import math
import os
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from ...core import Case, InputError
from ...core.errors import describe, install_hint
from ...loading.config import Distribution
from ...providers.caller import DaemonThreads
from ..plan import Plan, unrunnable

log = logging.getLogger(__name__)
CONNECT_TIMEOUT_S = 20.0
"""Seconds to wait for a scheduler, and then for its first worker."""
_DEVICES = "CUDA_VISIBLE_DEVICES"
_THIS_MACHINE = ("127.0.0.1", "localhost", "::1", None)
_LOCAL = {
    "distributed.scheduler.http.routes": [],  # They need no certificate, so any user of the machine could call them.
    "distributed.worker.http.routes": [],
    "distributed.worker.daemon": False,  # A plugin may start processes of its own.
    "distributed.worker.profile.enabled": False,
    "distributed.diagnostics.nvml": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.scheduler.worker-ttl": None,  # Loading weights can silence a process for minutes.
}


@contextmanager
def connected(spread: Distribution, concurrency: int) -> Iterator[Any]:
    """Gives a Dask client."""
    if not (find_spec("distributed") and find_spec("cryptography")):
        message = f"--workers, --gpus and --cluster need Dask and cryptography. {install_hint('cluster')}"
        raise InputError(message, code="missing_dependency")
    from distributed import Client

    if spread.cluster:
        with _client_of(spread.cluster) as client:
            threads = _threads(client)
            log.info("Workers: %d, with %d threads in all. Concurrency: %d.", len(threads), sum(threads), concurrency)
            yield client
        return
    variables = [{_DEVICES: device} for device in _visible(spread.gpus)] or [{}] * spread.workers
    log.info("Starting %d worker %s.", len(variables), "processes" if len(variables) > 1 else "process")
    with (
        _local(variables, math.ceil(concurrency / len(variables))) as local,
        Client(local, set_as_default=False) as own,
    ):
        yield own


def _client_of(address: str) -> Any:
    import dask.config
    from distributed import Client

    is_tls = address.startswith("tls://") or (
        dask.config.get("distributed.comm.require-encryption") and "://" not in address
    )
    host = urlsplit(address if "://" in address else f"tcp://{address}").hostname
    is_remote = host not in _THIS_MACHINE and not address.startswith("inproc://")
    if is_remote and not is_tls and dask.config.get("distributed.comm.require-encryption") is not False:
        fix = "Start it with TLS and give tls://HOST:8786, or on a network that you trust set"
        message = f"the cluster at {address} is not encrypted. {fix} DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION=False"
        raise InputError(message, code="bad_cluster")
    try:  # Dask's own timeout does not cover a server that accepts and says nothing, as its dashboard does.
        return (
            DaemonThreads()
            .submit(Client, address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
            .result(CONNECT_TIMEOUT_S)
        )
    except (OSError, ValueError, TypeError, MemoryError) as error:
        why = f"within {CONNECT_TIMEOUT_S:g} s" if isinstance(error, TimeoutError) else f"({describe(error)})"
        message = f"no Dask scheduler answers at {address} {why}. Give its address, such as tls://HOST:8786"
        raise InputError(message, code="bad_cluster") from None


def _threads(client: Any) -> list[int]:
    """Of each worker, once there is one."""
    try:
        client.wait_for_workers(1, CONNECT_TIMEOUT_S)
    except TimeoutError:
        raise InputError(f"the cluster has had no worker for {CONNECT_TIMEOUT_S:g} s", code="no_worker") from None
    return list(client.nthreads().values())


def _visible(gpus: Sequence[int]) -> list[str]:
    """Numbers count among the devices that this process was given, as they do for CUDA."""
    if not gpus or _DEVICES not in os.environ:
        return list(map(str, gpus))
    given = os.environ[_DEVICES].replace(",", " ").split()
    if max(gpus) >= len(given):
        message = f"there is no device {max(gpus)}: they count from 0 among those in {_DEVICES}={','.join(given)}"
        raise InputError(message)
    return [given[number] for number in gpus]


@contextmanager
def _local(variables: Sequence[dict[str, str]], threads: int) -> Iterator[Any]:
    """One process for each set of environment variables."""
    import dask.config
    from distributed import LocalCluster, Security

    cores = max(1, (os.cpu_count() or 1) // len(variables))
    early = {"OMP_NUM_THREADS": cores, "OPENBLAS_NUM_THREADS": 1, "OPENCV_FOR_THREADS_NUM": 1}
    with ExitStack() as stack:
        for name in {*early, "PYTHONHASHSEED"} - set(os.environ):  # Dask sets them in this process too.
            stack.callback(os.environ.pop, name, None)
        stack.enter_context(dask.config.set(_LOCAL | {"distributed.nanny.pre-spawn-environ": early}))
        # With any other addresses, Dask looks for this machine's public one.
        cluster = LocalCluster(
            processes=True,
            security=Security.temporary(),
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            n_workers=0,
            threads_per_worker=threads,
            memory_limit=0,
            preload=[__name__],
            silence_logs=logging.CRITICAL,
        )
        stack.enter_context(cluster)
        usual = cluster.new_spec
        cluster.worker_spec = {
            number: usual | {"options": usual["options"] | {"env": own}} for number, own in enumerate(variables)
        }
        try:
            cluster.sync(_started, cluster)
        except Exception as error:
            hint = 'In a script, call dualexam under `if __name__ == "__main__":`'
            raise InputError(f"the workers did not start ({describe(error)}). {hint}", code="no_worker") from None
        yield cluster


async def _started(cluster: Any) -> None:
    await cluster


def dask_setup(worker: object) -> None:
    """Dask calls it in each local process. Ctrl-C is the driver's to handle, and stdout is for its results."""
    gc.set_threshold(30_000, 20, 20)  # As the command line does.
    if hasattr(os, "setsid"):
        os.setsid()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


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


class WorkerAssignment:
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
