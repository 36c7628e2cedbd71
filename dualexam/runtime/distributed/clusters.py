"""Connects to a Dask cluster or starts one on this machine, and decides which workers can take which cases."""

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
"""The seconds to wait for a scheduler, and then for its first worker."""

GPU = "GPU"
Marks = frozenset[str]
"""The names of Dask resources. An episode holds one unit of each."""
_DEVICES_VARIABLE = "CUDA_VISIBLE_DEVICES"
_THIS_MACHINE = ("127.0.0.1", "localhost", "::1", None)
_LOCAL_CONFIG = {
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
def connected(distribution: Distribution, concurrency: int) -> Iterator[Any]:
    """Yield a Dask client, of the named cluster or of a new local one. Raises `InputError` if that fails."""
    if not (find_spec("distributed") and find_spec("cryptography")):
        message = f"--workers, --gpus and --cluster need Dask and cryptography. {install_hint('cluster')}"
        raise InputError(message, code="missing_dependency")
    from distributed import Client

    if distribution.cluster:
        with _client_of(distribution.cluster) as client:
            threads = _threads(client)
            log.info("Workers: %d, with %d threads in all. Concurrency: %d.", len(threads), sum(threads), concurrency)
            yield client
        return
    variables = [{_DEVICES_VARIABLE: device} for device in _visible_devices(distribution.gpus)] or [
        {}
    ] * distribution.workers
    log.info("Starting %d worker %s.", len(variables), "processes" if len(variables) > 1 else "process")
    with (
        _local_cluster(variables, math.ceil(concurrency / len(variables))) as local,
        Client(local, set_as_default=False) as own,
    ):
        yield own


def dask_setup(worker: object) -> None:
    """Set up a local worker process. Dask calls it. Ctrl-C and stdout are left to the coordinator."""
    gc.set_threshold(30_000, 20, 20)  # The command line sets the same thresholds.
    if hasattr(os, "setsid"):
        os.setsid()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


def check_fit(plan: Plan) -> None:
    """Raise `InputError` if one of a plan's models cannot be used from several processes."""
    for model in plan.models:
        if model.settings.provider == "serve":
            raise InputError("one MCP client is served by one process. Leave out `workers`, `gpus` and `cluster`")
        if getattr(model.settings, "gpus", ()) and not plan.config.cluster:
            problem = "every process would start a copy of the command on each of its `gpus`"
            raise model.document.error((model.role, "gpus"), f"{problem}. Leave that out, and give --gpus alone")


class WorkerAssignment:
    """The marks that a worker needs for each case of a plan, and the cases that no worker can take."""

    def __init__(self, client: Any, plan: Plan) -> None:
        self._client, self._is_marked = client, bool(plan.config.cluster)
        offered = self._offered()
        devices = {getattr(model.settings, "device", "cpu").partition(":")[0] for model in plan.models}
        wants_gpu = "cuda" in devices or ("auto" in devices and any(GPU in marks for marks in offered))
        self.of_run = Marks([*plan.config.needs, *([GPU] if wants_gpu else [])] if self._is_marked else ())
        if problem := _why_no_worker(self.of_run, offered):
            raise InputError(f"this run cannot start: {problem}", code="no_worker")

        alike: dict[Marks, list[Case]] = {}
        for case in plan.cases:
            alike.setdefault(self._needed(case), []).append(case)
        self.lacking: dict[str, str] = {}
        """Why no worker can take a case, by case id."""
        for marks, cases in alike.items():
            if problem := _why_no_worker(marks, offered):
                self.lacking |= {case.id: problem for case in cases}
            else:
                self.lacking |= client.submit(unrunnable, cases, resources=resources(marks), pure=False).result()

    def of(self, case: Case) -> Marks:
        """Return the marks that a case needs. Any worker of the run can record that a case is unsupported."""
        return self.of_run if case.id in self.lacking else self._needed(case)

    def problem(self, marks: Marks) -> str | None:
        """Return why none of the current workers can take a task with these marks, or None if one can."""
        return _why_no_worker(marks, self._offered())

    def _needed(self, case: Case) -> Marks:
        return self.of_run.union(case.environment.needs if self._is_marked else ())

    def _offered(self) -> list[Marks]:
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        return [Marks(name for name, units in each["resources"].items() if units >= 1) for each in workers]


def resources(marks: Marks) -> dict[str, int]:
    """Return marks in the form that Dask's `submit` takes."""
    return dict.fromkeys(marks, 1)


def _client_of(address: str) -> Any:
    """Connect to a scheduler. A remote one must use TLS, unless the user has turned that requirement off."""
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
    """Wait for the first worker, and return the number of threads of each worker."""
    try:
        client.wait_for_workers(1, CONNECT_TIMEOUT_S)
    except TimeoutError:
        raise InputError(f"the cluster has had no worker for {CONNECT_TIMEOUT_S:g} s", code="no_worker") from None
    return list(client.nthreads().values())


def _visible_devices(gpus: Sequence[int]) -> list[str]:
    """Return the devices that these numbers stand for. As in CUDA, they count among those that this process can see."""
    if not gpus or _DEVICES_VARIABLE not in os.environ:
        return list(map(str, gpus))
    given = os.environ[_DEVICES_VARIABLE].replace(",", " ").split()
    if max(gpus) >= len(given):
        message = (
            f"there is no device {max(gpus)}: they count from 0 among those in {_DEVICES_VARIABLE}={','.join(given)}"
        )
        raise InputError(message)
    return [given[number] for number in gpus]


@contextmanager
def _local_cluster(variables: Sequence[dict[str, str]], threads: int) -> Iterator[Any]:
    """Start a local cluster with one process for each set of environment variables."""
    import dask.config
    from distributed import LocalCluster, Security

    cores = max(1, (os.cpu_count() or 1) // len(variables))
    early = {"OMP_NUM_THREADS": cores, "OPENBLAS_NUM_THREADS": 1, "OPENCV_FOR_THREADS_NUM": 1}
    with ExitStack() as stack:
        for name in {*early, "PYTHONHASHSEED"} - set(os.environ):  # Dask sets them in this process too.
            stack.callback(os.environ.pop, name, None)
        stack.enter_context(dask.config.set(_LOCAL_CONFIG | {"distributed.nanny.pre-spawn-environ": early}))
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


def _why_no_worker(marks: Marks, offered: Collection[Marks]) -> str | None:
    """Return a message if no worker offers all these marks, or else None."""
    if any(marks <= each for each in offered):
        return None
    if not marks:
        return "the cluster has no workers"
    units = " ".join(f"{name}=1" for name in sorted(marks))
    return f'no worker is marked for {" and ".join(sorted(marks))} (start one with: dask worker --resources "{units}")'
