"""Plays a run's episodes concurrently, until they are done or the run must stop."""

import logging
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol

from ..core import Grade, StopRunError, Usage
from ..core.base import StopCode
from ..core.errors import describe
from ..core.runs import CallsOfKind, EpisodeKey, Estimate, Launch, RunInfo, Unconfirmed, now
from ..loading.config import Distribution, Model
from ..providers.budget import Budget
from ..providers.caller import DaemonThreads, ModelCaller
from ..providers.pricing import Prices
from ..store import Blobs, Store, StoreError
from .executor import EpisodeExecutor, Job, callers_for, variant_jobs
from .models import LoadedPlan, load
from .plan import Plan, versions_of

SHUTDOWN_TIMEOUT_S = 5.0
"""The seconds that an interrupted run waits for the replies that it has paid for."""
_POLL_S = 0.2
"""The seconds between checks for a hung episode."""
_BUSY_FLUSH_S = 2.0
"""The seconds between saves of the calls in flight, while episodes end quickly. A rise in them is saved at once."""
_FIRST_CASES = 5
"""If this many episodes at the start of a run all overflow the context, the window is too small and the run stops."""

_EVENT_KINDS = {"agent": ("replied", "revised", "noted"), "generator": ("generated",), "judge": ("judged",)}
"""The kinds of event that record a model's answers, by the model's role."""


class Stop(NamedTuple):
    """Why a run stopped early."""

    reason: str
    code: StopCode


class Graded(NamedTuple):
    """What a display of progress needs of one episode. A large run could not keep every whole grade in memory."""

    case: str
    variant: str | None
    outcome: str
    score: float | None
    reason: str | None


@dataclass
class Progress:
    """How far a run has come, as a `Watcher` is shown it."""

    run: str
    name: str
    total: int
    budget: Budget
    grades: list[Graded] = field(default_factory=list)
    """The grades in the order in which they came, starting with those from before a resume."""
    _seen: int = 0
    _scored: int = 0
    _sum: float = 0.0

    def add(self, key: EpisodeKey, grade: Grade) -> None:
        """Count an episode as graded."""
        self.grades.append(Graded(key.case, key.variant, grade.outcome, grade.score, grade.reason))

    @property
    def score(self) -> float | None:
        """The mean score so far, without variants, or None if no episode has a score."""
        new = [each.score for each in self.grades[self._seen :] if each.score is not None and not each.variant]
        self._seen, self._scored, self._sum = len(self.grades), self._scored + len(new), self._sum + sum(new)
        return self._sum / self._scored if self._scored else None


Watcher = Callable[[Progress], None]
"""A function that shows progress. It is called from the run's own thread, a few times a second."""


class Executor(Protocol):
    """Plays and grades the episodes of one run, in this process or on workers."""

    def do(self, job: Job) -> Grade:
        """Play and grade an episode. Raises `StopRunError` if the run stops first."""

    def close(self) -> None:
        """Close the run's models."""


class PlanOnWorkers(Protocol):
    """A plan whose models are loaded in other processes."""

    plan: Plan
    info: RunInfo

    def executor(self, store: Store, info: RunInfo, callers: Sequence[ModelCaller], budget: Budget) -> Executor:
        """Return the executor that hands the run's episodes to the workers."""


ReadyPlan = LoadedPlan | PlanOnWorkers
"""A plan whose models are loaded, in this process or in others."""


class PlanLoader(ExitStack):
    """Loads each plan's models where its episodes will be played. Plans that ask for the same workers share them."""

    def __init__(self, blobs: Blobs) -> None:
        super().__init__()
        self._blobs = blobs
        self._clients: dict[tuple[Distribution, int], Any] = {}
        self._logged: set[str] = set()

    def load(self, plan: Plan, *, allow_partial: bool) -> ReadyPlan:
        """Load a plan's models, here or on workers. They are closed when the loader exits, if not before."""
        if (distribution := plan.config.distribution) is None:
            loaded = load(plan, allow_partial=allow_partial)
            self.callback(loaded.closing.close)  # Only this is kept, so that the models can be freed after their run.
            return loaded
        from .distributed.clusters import check_fit, connected
        from .distributed.coordinator import Coordinator

        check_fit(plan)
        if (wanted := (distribution, plan.config.concurrency)) not in self._clients:
            self._clients[wanted] = self.enter_context(connected(*wanted))
        coordinator = Coordinator(self._clients[wanted], plan, self._blobs, self._log_once, allow_partial=allow_partial)
        return self.enter_context(coordinator)

    def _log_once(self, level: int, message: str) -> None:
        """Log a message only once, though every process may send it."""
        if message not in self._logged:
            self._logged.add(message)
            logging.getLogger(__name__).log(level, "%s", message)


def start_run(store: Store, loaded: ReadyPlan, watcher: Watcher | None = None) -> tuple[str, Stop | None]:
    """Store a new run and play it. Return its id, and why it stopped or None if it finished."""
    plan = loaded.plan
    with store.new_run(loaded.info, plan.cases, launch_of(plan)) as run:
        repeats = range(1, plan.config.repeats + 1)
        jobs = (
            Job(EpisodeKey(run=run, case=case.id, repeat=n), case, is_new=True) for n in repeats for case in plan.cases
        )
        return run, Runner(store, run, loaded, watcher).finish(jobs)


class Runner:
    """One launch of a run. It plays jobs in threads, and stops at the budget, at a fatal error or on a signal.

    The code that uses it must hold the run's lock.
    """

    def __init__(self, store: Store, run: str, loaded: ReadyPlan, watcher: Watcher | None = None) -> None:
        plan, spent = loaded.plan, store.spent(run)
        self._store, self._concurrency = store, plan.config.concurrency
        self._loaded, self._info = loaded, store.run(run).info
        self._launch = store.launches(run)[-1]
        paid = Usage(input_tokens=spent.input_tokens, output_tokens=spent.output_tokens, usd=spent.priced_usd)
        is_priced = spent.usd is not None or all(self._launch.prices.values())
        self._budget = Budget(plan.config.budget, paid, self._launch.unconfirmed, self._save, is_known=is_priced)
        self._budget.costliest = costliest_calls(store.queries.calls_by_kind(run))
        self._first_jobs: list[Job] = []
        self._overflowed: list[Job] | None = None if spent.calls > spent.failed_calls else []
        """The first jobs that overflowed the context. It is None once an episode has ended in any other way."""
        callers = callers_for(plan, self._budget, has_answered=spent.calls > 0)
        self._executor: Executor = (
            EpisodeExecutor(store, self._info, loaded, callers, plan.unrunnable())
            if isinstance(loaded, LoadedPlan)
            else loaded.executor(store, self._info, callers, self._budget)
        )
        self._threads = DaemonThreads()
        self._active, self._done = dict[Future[Grade], Job](), SimpleQueue[Future[Grade]]()
        self._last_hang_check = self._last_flush = time.monotonic()
        self._watcher = watcher or (lambda progress: None)
        self._exit_deadline = float("inf")
        self.progress = Progress(run, plan.name, 0, self._budget)

    def finish(self, jobs: Iterable[Job]) -> Stop | None:
        """Play the jobs and any variants that follow, and close the run.

        Return why it stopped, or None if it finished.
        """
        try:
            self.play(jobs)
            while len(self.progress.grades) == self.progress.total and (
                further := variant_jobs(self._store, self.progress.run, self._info, self._loaded.plan.cases)
            ):
                self.play(further)
        finally:
            self._budget.close()
            self._executor.close()
        budget, run = self._budget, self.progress.run
        is_unfinished = len(self.progress.grades) < self.progress.total or budget.stop_code == "setup"
        stop = Stop(budget.reason, budget.stop_code) if is_unfinished and budget.reason and budget.stop_code else None
        with suppress(StoreError):  # A run left as running reads as stopped once its lock is free.
            self._store.set_status(run, "stopped" if stop else "finished", stop and stop.reason)
            if stop:
                self._store.update_launch(run, self._launch.model_copy(update={"stop_code": stop.code}))
        return Stop("it was interrupted", "interrupted") if self._exit_deadline < float("inf") and not stop else stop

    def play(self, jobs: Iterable[Job]) -> None:
        """Play the jobs until they are done or the run stops.

        Once the budget is spent, only episodes that may have a paid video job to collect are still started.
        """
        waiting, active = deque(jobs), self._active
        self.progress.total = len(self.progress.grades) + len(waiting)
        try:
            with self._stopping_on_signals():
                while time.monotonic() < self._exit_deadline:
                    if only_collects := self._budget.is_spent and self._budget.has_jobs:
                        waiting = deque(job for job in waiting if job.has_begun)
                    while waiting and len(active) < self._concurrency and (only_collects or not self._budget.reason):
                        if len(self._first_jobs) < _FIRST_CASES:
                            self._first_jobs.append(waiting[0])
                        self._start(self._executor.do, waiting.popleft())
                    self._watcher(self.progress)
                    if not active:
                        break
                    ended = self._wait_for_ended()
                    for future in filter(active.__contains__, ended):
                        self._collect(active.pop(future), future)
                    if time.monotonic() > self._last_hang_check + _POLL_S:
                        self._abandon_hung()
                    if not ended or time.monotonic() > self._last_flush + _BUSY_FLUSH_S:
                        self._last_flush = time.monotonic()
                        self._budget.flush()
        finally:
            for job in active.values():
                self._budget.interrupt()
                if job.episode:
                    job.episode.abandon()

    def _wait_for_ended(self) -> list[Future[Grade]]:
        """Wait briefly for a job to end, and return all that have ended."""
        try:
            return [self._done.get(timeout=_POLL_S), *(self._done.get() for _ in range(self._done.qsize()))]
        except Empty:
            return []

    def _start(self, work: Callable[..., Grade], job: Job, *more: object) -> None:
        future = self._threads.submit(work, job, *more)
        self._active[future] = job
        future.add_done_callback(self._done.put)

    def _abandon_hung(self) -> None:
        """Abandon the episodes that hang. Their threads cannot be killed, but their slots can be reused."""
        self._last_hang_check = time.monotonic()
        for future, job in list(self._active.items()):
            if job.episode and job.episode.is_hung and not future.done():
                assert isinstance(self._executor, EpisodeExecutor)  # Other processes watch their own episodes.
                del self._active[future]
                self._start(self._executor.give_up, job, job.episode)
                job.episode = None

    def _collect(self, job: Job, future: Future[Grade]) -> None:
        """Take the grade of a job that has ended, or stop the run if the job raised an error."""
        try:
            grade = future.result()
        except StopRunError as error:
            self._budget.stop(describe(error), error.stop_code)
        except Exception as error:
            self._budget.stop(f"{job.case.id} could not be recorded: {describe(error)}")
        else:
            self.progress.add(job.key, grade)
            self._check_context_window(job, grade)
        job.episode = None

    def _check_context_window(self, job: Job, grade: Grade) -> None:
        """Stop the run if its first episodes have all overflowed the model's context window."""
        if grade.reason_code != "context_overflow":
            self._overflowed = None
        elif self._overflowed is not None and job in self._first_jobs:
            self._overflowed.append(job)
            if len(self._overflowed) == _FIRST_CASES:
                fix = "Give the server a larger context window, and resume"
                self._budget.stop(f"in each of the first {_FIRST_CASES} episodes, {grade.reason}. {fix}", "setup")

    def _save(self, unconfirmed: Unconfirmed) -> None:
        self._launch = self._launch.model_copy(update={"unconfirmed": unconfirmed})
        self._store.update_launch(self.progress.run, self._launch)

    @contextmanager
    def _stopping_on_signals(self) -> Iterator[None]:
        """Handle SIGINT and SIGTERM in this block.

        The first signal waits briefly for calls in flight, and a second does not.
        """

        def interrupt(number: int, frame: Any) -> None:
            is_first = self._exit_deadline == float("inf")
            self._exit_deadline = time.monotonic() + (SHUTDOWN_TIMEOUT_S if is_first else 0)
            self._budget.interrupt()

        is_main = threading.current_thread() is threading.main_thread()
        before = {each: signal.signal(each, interrupt) for each in (signal.SIGINT, signal.SIGTERM) if is_main}
        try:
            yield
        finally:
            for each, handler in before.items():
                signal.signal(each, handler)


def launch_of(plan: Plan, unconfirmed: Unconfirmed | None = None) -> Launch:
    """Describe a launch of the plan. To describe a resumption, pass what was `unconfirmed` before it."""
    return Launch(
        time=now(),
        versions=versions_of(plan),
        concurrency=plan.config.concurrency,
        workers=plan.config.workers,
        gpus=plan.config.gpus,
        on_cluster=bool(plan.config.cluster),
        budget=plan.config.budget.model_dump(exclude_none=True),
        prices={name: Prices(model.settings).source for name, model in model_names(plan).items()},
        unconfirmed=unconfirmed or Unconfirmed(),
        changed=plan.changed,
    )


def model_names(plan: Plan) -> dict[str, Model]:
    """Return the plan's models by the names that a launch lists their prices under."""
    judges = [f"judge {number}" if number > 1 else "judge" for number in range(1, len(plan.judges) + 1)]
    return dict(zip([plan.model.role, *judges, "agent"], plan.models, strict=False))


def costliest_calls(calls: Mapping[str, CallsOfKind]) -> dict[str, Estimate]:
    """Return the highest cost and token count of a single call, by role."""
    own = {role: [calls[kind] for kind in kinds if kind in calls] for role, kinds in _EVENT_KINDS.items()}
    return {
        role: Estimate(calls=1, tokens=max(each.most_tokens for each in used), usd=max(each.most_usd for each in used))
        for role, used in own.items()
        if used
    }


def unconfirmed_after(calls: Mapping[str, CallsOfKind], last: Launch, plan: Plan) -> Unconfirmed:
    """Return what a resumed run may owe beyond its recorded costs.

    Calls that have no cost are given an estimate, if their model now has a price.
    """
    earlier = last.unconfirmed or Unconfirmed()
    charged = Estimate.sum([earlier.charged, earlier.in_flight])
    newly_priced: dict[str, list[Prices]] = {}
    for name, model in model_names(plan).items():
        was_estimated = last.unconfirmed is not None and last.prices.get(name)
        if not was_estimated and (prices := Prices(model.settings)).source:
            newly_priced.setdefault(model.role, []).append(prices)
    if charged.usd is None and newly_priced:
        every = [prices for listed in newly_priced.values() for prices in listed]
        usd = max(_cost(prices, charged.calls, Usage(input_tokens=charged.tokens)) for prices in every)
        charged = charged.model_copy(update={"usd": usd})
    for role, listed in newly_priced.items():
        kinds = (*_EVENT_KINDS[role], "failed") if role == plan.model.role else _EVENT_KINDS[role]
        for each in (calls[kind] for kind in kinds if kind in calls and calls[kind].unpriced_calls):
            used = Usage(input_tokens=each.unpriced_input_tokens, output_tokens=each.unpriced_output_tokens)
            usd = max(_cost(prices, each.unpriced_calls, used) for prices in listed)
            if not used.tokens:  # A call with no token counts is charged as the costliest of its kind.
                usd = max(usd, each.unpriced_calls * each.most_usd)
            charged = Estimate.sum([charged, Estimate(calls=each.unpriced_calls if usd else 0, usd=usd)])
    return Unconfirmed(charged=charged, jobs=earlier.jobs)


def _cost(prices: Prices, calls: int, used: Usage) -> float:
    """Return the rough cost of a number of calls that together had this usage."""
    return (prices.upper_estimate(used) or 0.0) + (prices.upper_estimate(Usage()) or 0.0) * (calls - 1)
