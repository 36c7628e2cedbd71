"""The coordinator's side of a distributed run: it submits tasks to Dask, and serves the workers that take them."""

import logging
import pickle
import socket
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import Any, Self

from distributed import KilledWorker
from distributed.comm import get_address_host

from ...core import Grade, InputError, StopRunError
from ...core.errors import describe
from ...core.runs import RunInfo
from ...providers.budget import Budget
from ...providers.caller import ModelCaller
from ...store import Blobs, Store
from ..executor import Job
from ..models import check_prices, refuse_unrunnable
from ..plan import Plan
from .clusters import Marks, WorkerAssignment, resources
from .rpc import Log, RpcConnection, RpcServer, RunService, TaskService, WorkerTask
from .worker import code_versions, run_task

log = logging.getLogger(__name__)
WORKER_CLOSE_TIMEOUT_S = 15.0
"""The seconds that workers may take to close their models."""
_POLL_S = 0.2
_POLLS_TO_WARN = 100


class Coordinator:
    """A plan whose models are loaded on workers. Use it as a context manager."""

    info: RunInfo

    def __init__(self, client: Any, plan: Plan, blobs: Blobs, say: Log, *, allow_partial: bool) -> None:
        check_prices(plan.models, plan.config.budget, plan.document)
        self.plan, self._client, self._allow_partial = plan, client, allow_partial
        try:
            self.assignment = WorkerAssignment(client, plan)
        except InputError:
            raise
        except Exception as error:
            fix = "The scheduler and every worker need this version of dualexam"
            raise InputError(f"the cluster cannot take a task: {describe(error)}. {fix}", code="bad_cluster") from None
        if not allow_partial:
            refuse_unrunnable(plan, self.assignment.lacking)
        self.service = RunService(pickle.dumps(plan), code_versions(plan), blobs, say)
        self._waiting: dict[str, SimpleQueue[RpcConnection | None]] = {}
        """A queue for each ticket.

        It gets the connection of each worker that takes the task, and None when Dask ends it.
        """
        self._connections: dict[str, RpcConnection] = {}
        self._processes: dict[RpcConnection, threading.Thread] = {}
        self._lock, self._is_closed = threading.Lock(), False
        # Workers reach the scheduler, so the interface that leads there is the likeliest to lead to them.
        self._server = RpcServer(get_address_host(client.scheduler_comm.comm.local_address), self._on_connection)

    def __enter__(self) -> Self:
        """Have one worker load the models, so that bad input is found before anything is spent."""
        try:
            self.run_task(
                "loading the models",
                self.assignment.of_run,
                lambda is_retry: TaskService(self.service.say),
                lambda: None,
            )
        except BaseException as error:
            self.close()
            if isinstance(error, StopRunError):
                raise InputError(str(error), code="bad_worker") from None
            raise
        assert self.service.info is not None
        self.info = self.service.info.model_copy(update={"allow_partial": self._allow_partial})
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect the workers, stop the server, and wait for the workers to close their models."""
        with self._lock:
            if self._is_closed:
                return
            self._is_closed, processes = True, dict(self._processes)
            for connection in self._connections.values():
                connection.disconnect()
        for connection in processes:
            connection.disconnect(socket.SHUT_WR)  # The worker disconnects once it has closed its models.
        self._server.shutdown()
        self._server.server_close()
        deadline = time.monotonic() + WORKER_CLOSE_TIMEOUT_S
        for thread in processes.values():
            thread.join(max(0.0, deadline - time.monotonic()))

    def executor(self, store: Store, info: RunInfo, callers: Sequence[ModelCaller], budget: Budget) -> "RemoteExecutor":
        """Return the executor that hands the run's episodes to the workers."""
        return RemoteExecutor(self, store, info, budget, callers)

    def run_task(
        self, name: str, marks: Marks, service_for: Callable[[bool], TaskService], check: Callable[[], None]
    ) -> Any:
        """Have a worker do a task, serve its calls meanwhile, and return its result or raise its error.

        If several workers take the task, only the latest is served. `service_for` builds the service, and is told
        whether an earlier worker was lost. `check` is called while waiting for a worker, and may raise to stop.
        """
        ticket, service = f"dualexam-{uuid.uuid4().hex}", None
        arrivals = self._waiting[ticket] = SimpleQueue()
        task = self._client.submit(run_task, self._server.address, ticket, key=ticket, resources=resources(marks))
        task.add_done_callback(lambda task: arrivals.put(None))
        try:
            while connection := self._next_connection(
                arrivals, marks, check if not (service and service.is_finished) else lambda: None
            ):
                with connection:
                    if service is None or not service.is_finished:
                        if service:
                            log.warning("%s lost its worker, and goes on with another.", name)
                        with closing(service := service_for(service is not None)):
                            if not service.is_finished:
                                connection.serve(service)
            if service is None or not service.is_finished:
                raise StopRunError(_why_unfinished(name, task))
        finally:
            with self._lock:
                del self._waiting[ticket]
                if last := self._connections.pop(ticket, None):
                    last.disconnect()
            task.release()
        if isinstance(service.result, Exception):
            raise service.result
        return service.result

    def _next_connection(
        self, arrivals: SimpleQueue[RpcConnection | None], marks: Marks, check: Callable[[], None]
    ) -> RpcConnection | None:
        """Return the connection of the next worker that takes a task, or None once Dask has ended the task."""
        polls = 0
        while True:
            with suppress(Empty):
                return arrivals.get(timeout=_POLL_S)
            check()
            if self._is_closed or self._client.status != "running":
                raise StopRunError("the Dask scheduler has gone")
            if (polls := polls + 1) % _POLLS_TO_WARN == 0 and (problem := self.assignment.problem(marks)):
                self.service.say(logging.WARNING, f"Waiting, because {problem}")

    def _on_connection(self, ticket: str | None, connection: RpcConnection) -> None:
        """Serve a process's own connection, or pass a task's connection to the thread that waits for it."""
        with self._lock:
            is_process = ticket is None and not self._is_closed
            if is_process:
                self._processes[connection] = threading.current_thread()
            elif ticket in self._waiting and not self._is_closed:
                if earlier := self._connections.get(ticket):
                    earlier.disconnect()
                self._connections[ticket] = connection
                self._waiting[ticket].put(connection)
                return
        with connection:
            if is_process:
                connection.serve(self.service)


class RemoteExecutor:
    """The `Executor` of a distributed run. The thread that would play an episode serves the worker that plays it."""

    def __init__(
        self, coordinator: Coordinator, store: Store, info: RunInfo, budget: Budget, callers: Sequence[ModelCaller]
    ) -> None:
        self._coordinator, self._store, self._info = coordinator, store, info
        self._budget, self._callers = budget, callers

    def do(self, job: Job) -> Grade:
        """Have a worker play and grade an episode. Raises `StopRunError` if the run stops first."""
        assignment = self._coordinator.assignment

        def service_for(is_retry: bool) -> TaskService:
            task = WorkerTask(job.key, self._info, assignment.lacking.get(job.case.id))
            service = TaskService(self._coordinator.service.say, task, self._store, self._callers)
            return self._after_loss(service, task) if is_retry else service

        grade: Grade = self._coordinator.run_task(job.case.id, assignment.of(job.case), service_for, self._budget.check)
        return grade

    def close(self) -> None:
        """Have the workers close the run's models."""
        self._coordinator.close()

    def _after_loss(self, service: TaskService, task: WorkerTask) -> TaskService:
        """Update a task from the store. The lost worker may have begun another attempt, or stored the grade."""
        for stored in self._store.episodes(task.key.run, task.key.case):
            if (stored.key.variant, stored.key.repeat) == (task.key.variant, task.key.repeat):
                service.task = task._replace(key=stored.key)
                if stored.grade and stored.grade.outcome == "scored":
                    service.finish(stored.grade)
        return service


def _why_unfinished(name: str, task: Any) -> str:
    error = task.exception() if task.status == "error" else None
    if isinstance(error, KilledWorker):
        return f"{name}: {error.allowed_failures + 1} workers in a row died of it, as they do when memory runs out"
    return f"{name}: {describe(error) if error else 'its worker was cut off, or Dask cancelled it'}"
