"""Makes every call to a model, with retries, rate limiting, a timeout and the run's budget."""

import logging
import random
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from queue import Empty, SimpleQueue
from typing import NamedTuple, ParamSpec, TypeVar

from ..core import (
    Agent,
    CallError,
    Conversation,
    Generation,
    InvalidError,
    Reply,
    Settings,
    StopRunError,
    TransientError,
    Usage,
)
from ..core.errors import describe, returned
from ..core.runs import Estimate
from .budget import Budget, Meter
from .context import UNFOLDED_LIMITS, likely_usage, reply_tokens, with_upright_images
from .errors import CallTimeoutError, FirstPromptTooLongError, PromptCutError, RejectedError
from .hosted import within

P = ParamSpec("P")
T = TypeVar("T")
Answer = TypeVar("Answer", Reply, Generation)
log = logging.getLogger(__name__)
_IDLE_TIMEOUT_S = 1.0
"""The seconds that an idle thread waits for another task before it exits."""
_Inbox = SimpleQueue[Callable[[], Callable[[], None]]]

FIRST_BACKOFF_S = 0.5
"""The seconds to wait before the first retry. The wait doubles with each further retry."""
MAX_BACKOFF_S = 30.0
MAX_RETRY_AFTER_S = 600.0
"""A `Retry-After` of more than this many seconds stops the run."""
MIN_LOGGED_WAIT_S = 5.0
"""A `Retry-After` of at least this many seconds is shown to the user."""
OUTAGE_CALLS = 30
"""The run stops after this many calls in a row have used up their retries."""


class CallAttempt(NamedTuple):
    """One attempt at a call, which the rate limit and the budget have admitted."""

    reservation: int
    began: float


class ModelCaller:
    """Makes the calls to one model of a run."""

    def __init__(
        self,
        settings: Settings,
        budget: Budget,
        concurrency: int = 1,
        *,
        has_answered: bool = False,
        copies: bool = False,
        costliest: Estimate | None = None,
    ) -> None:
        """Set up the calls to one model, with at most `concurrency` in flight.

        `copies` says that several processes each load the model. Each process then enforces the model's limit of one
        call at a time, if it has that limit.
        """
        self.settings, self._budget, self._meter = settings, budget, Meter(settings, costliest or Estimate())
        self._throttle = Throttle(concurrency if settings.parallel or copies else 1, budget)
        self._has_answered = has_answered
        self._failed_in_a_row = 0
        self._wait_shown_until = 0.0
        self._threads = DaemonThreads()

    def call(
        self,
        send: Callable[[], Answer],
        on_failure: Callable[[CallError], None],
        guess: Usage,
        *,
        keeps_deadline: bool = False,
    ) -> Answer:
        """Call `send` with retries, and return its answer with the cost filled in.

        `on_failure` is called for each failed attempt. `guess` is what the call will probably use. Raises a `CallError`
        that is not transient if no attempt succeeds. `keeps_deadline` is as in `timed`.
        """
        return self.retry(lambda ticket: self.timed(send, keeps_deadline=keeps_deadline), on_failure, guess)

    def retry(
        self,
        attempt: Callable[[CallAttempt], Answer],
        on_failure: Callable[[CallError], None],
        guess: Usage,
        job: str | None = None,
    ) -> Answer:
        """Do the same as `call`, for an attempt that makes several requests and passes each through `timed` itself.

        The first attempt collects `job`, if one was submitted earlier.
        """
        tries = 0
        while True:
            with self.admitted(guess, None if tries else job) as ticket:
                try:
                    return self._with_cost(ticket, attempt(ticket))
                except CallError as caught:
                    error = self.settle_failure(ticket, caught)
            on_failure(error)
            tries += 1
            if not isinstance(error, TransientError):
                raise error
            self.back_off(error, tries, ticket.began)

    @contextmanager
    def admitted(self, guess: Usage, job: str | None) -> Iterator[CallAttempt]:
        """Hold a slot under the rate limit, and a reservation in the budget, for one attempt.

        An attempt that is never settled is charged as an estimate, because it may have been billed.
        """
        with self._throttle.slot():
            reservation = self._budget.reserve(partial(self._meter.before, guess), job)
            try:
                yield CallAttempt(reservation, time.monotonic())
            finally:
                self._budget.abandon(reservation)

    def ordered(self, ticket: CallAttempt, job: str) -> None:
        """Record that an attempt has submitted a job, which is paid for whether or not it is collected."""
        self._budget.ordered(ticket.reservation, job)

    def wait(self, seconds: float) -> None:
        """Wait between two polls of a job. Raises `StopRunError` at once if the run is interrupted."""
        self._budget.wait(seconds)

    def timed(self, send: Callable[[], T], *, keeps_deadline: bool = False) -> T:
        """Return the result of `send`. At the timeout, close its connections and raise `CallTimeoutError`.

        It runs in another thread, which is abandoned at the timeout. `keeps_deadline` says that it waits only for a
        client with `EVENT_HOOKS`, and so needs no such thread.
        """
        timeout = self.settings.timeout
        if timeout is None:
            return send()
        if keeps_deadline:
            return within(timeout, send)
        future = self._threads.submit(within, timeout, send)
        try:
            future.exception(timeout)  # This waits without raising what `send` raised, such as its own timeout.
        except TimeoutError:
            raise CallTimeoutError.after(timeout) from None
        return future.result()

    def _with_cost(self, ticket: CallAttempt, answer: Answer) -> Answer:
        usage = self.settle_answer(ticket, answer.usage, reply_tokens(answer) if isinstance(answer, Reply) else 0)
        return answer if usage is None or usage is answer.usage else answer.model_copy(update={"usage": usage})

    def settle_answer(self, ticket: CallAttempt, usage: Usage | None, written: int) -> Usage | None:
        """Settle an attempt that was answered with about `written` tokens, and return its usage with the cost."""
        self._has_answered, self._failed_in_a_row = True, 0
        self._throttle.speed_up()
        return self._settle(ticket, usage, written)

    def settle_failure(self, ticket: CallAttempt, error: CallError) -> CallError:
        """Settle an attempt that failed, and return the error to act on. Some errors also stop the run."""
        if error.usage is not None:
            error.usage = self._settle(ticket, error.usage)
        elif not error.leaves_job:
            lost = self._budget.likely(ticket.reservation) if error.maybe_billed else None
            self._budget.settle(ticket.reservation, estimated=lost)
        if isinstance(error, RejectedError) and self._has_answered:
            invalid = InvalidError(str(error))
            invalid.usage, invalid.job = error.usage, error.job
            return invalid
        if isinstance(error, StopRunError | PromptCutError):
            self._budget.stop(describe(error), getattr(error, "stop_code", "setup"))
        return error

    def _settle(self, ticket: CallAttempt, usage: Usage | None, written: int = 0) -> Usage | None:
        paid, estimated = self._meter.after(usage, self._budget.likely(ticket.reservation), written)
        self._budget.settle(ticket.reservation, paid, estimated)
        return paid

    def back_off(self, error: TransientError, tries: int, began: float) -> None:
        """Wait before the next attempt.

        Raises `InvalidError` if the retries are used up, and `StopRunError` if the run has stopped.
        """
        wait = backoff(tries) if error.wait is None else error.wait
        if wait > MAX_RETRY_AFTER_S:
            self._budget.stop(f"the provider asks for a wait of {wait / 60:.0f} minutes: {describe(error)}")
        if error.rate_limited:
            self._throttle.slow_down(began, error.wait or 0.0)
        if tries > self.settings.retries * (2 if error.rate_limited else 1):
            self._failed_in_a_row += 1
            if self._failed_in_a_row >= OUTAGE_CALLS:
                self._budget.stop(f"{OUTAGE_CALLS} calls in a row got no answer. The last: {describe(error)}")
            self._budget.check()
            self.show_wait(error if error.rate_limited else None)
            raise InvalidError(f"no answer in {tries} {'try' if tries == 1 else 'tries'}: {error}")
        self._budget.check()
        self.show_wait(error)
        self._budget.sleep(wait)

    def show_wait(self, error: TransientError | None) -> None:
        """Log a long `Retry-After`, once for all the calls that were told to wait."""
        if error and error.wait and error.wait >= MIN_LOGGED_WAIT_S and time.monotonic() >= self._wait_shown_until:
            self._wait_shown_until = time.monotonic() + error.wait - 1
            log.warning("Waiting %.0f s before a retry, as the provider asks: %s", error.wait, describe(error))


def ask_agent(
    caller: ModelCaller, agent: Agent, conversation: Conversation, on_failure: Callable[[CallError], None]
) -> Reply:
    """Return the reply of an agent, a judge or a reviser, with the caller's retries and under the run's budget."""
    sent = with_upright_images(conversation)

    def send() -> Reply:
        reply = returned(agent.reply(sent), Reply, "reply")
        if reply.ending == "context_overflow" and not conversation.turns:
            said = reply.raw.get("error") if isinstance(reply.raw, dict) else None
            error = FirstPromptTooLongError(
                f"the first prompt overflows the model's context{f' ({said})' if said else ''}"
            )
            error.usage = reply.usage
            raise error
        return reply

    guess = likely_usage(conversation, getattr(caller.settings, "context", UNFOLDED_LIMITS))
    return caller.call(send, on_failure, guess, keeps_deadline=getattr(agent, "keeps_deadline", False))


class Throttle:
    """Limits the calls in flight. A rate limit halves the number, and each round of answers adds about one."""

    def __init__(self, max_calls: int, budget: Budget) -> None:
        self.limit = float(max_calls)
        self._max_calls, self._budget = max_calls, budget
        self._in_flight = 0
        self._slowed_at = self._paused_until = float("-inf")
        self._changed = threading.Condition()

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Wait until another call may start, and hold its slot. Raises `StopRunError` if the run stops meanwhile."""
        with self._changed:
            while self._in_flight >= int(self.limit) or time.monotonic() < self._paused_until:
                self._budget.check()
                self._changed.wait(0.1)
            self._in_flight += 1
        try:
            yield
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify()

    def slow_down(self, began: float, pause: float) -> None:
        """Pause new calls for `pause` seconds and halve the limit, after a rate limit on a call that `began` then."""
        with self._changed:
            now = time.monotonic()
            self._paused_until = max(self._paused_until, now + pause)
            # Calls that were already in flight report the same rate limit, so they do not halve it again.
            if began > self._slowed_at:
                self.limit, self._slowed_at = max(1.0, self.limit / 2), now

    def speed_up(self) -> None:
        """Raise the limit a little after a call has been answered."""
        with self._changed:
            self.limit = min(self._max_calls, self.limit + 1 / self.limit)


def backoff(tries: int) -> float:
    """Return the seconds to wait after this many failed attempts: exponential backoff with jitter."""
    return min(FIRST_BACKOFF_S * 2.0 ** (tries - 1), MAX_BACKOFF_S) * random.uniform(0.75, 1.0)


class DaemonThreads(Executor):
    """An executor whose tasks can be abandoned. It starts a daemon thread whenever none is idle.

    `ThreadPoolExecutor` would lose a thread to each hung task, and wait for it at exit. A thread is named `dualexam`
    while it works.
    """

    def __init__(self) -> None:
        self._idle: list[_Inbox] = []

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()

        def work() -> Callable[[], None]:
            try:
                return partial(future.set_result, fn(*args, **kwargs))
            except BaseException as error:
                return partial(future.set_exception, error)

        try:
            self._idle.pop().put(work)
        except IndexError:
            inbox = _Inbox()
            inbox.put(work)
            threading.Thread(target=self._serve, args=(inbox,), name="dualexam", daemon=True).start()
        return future

    def _serve(self, inbox: _Inbox) -> None:
        thread = threading.current_thread()
        while self._run_next_task(inbox, thread):
            pass

    def _run_next_task(self, inbox: _Inbox, thread: threading.Thread) -> bool:
        """Run the next task in an inbox. Return False if none came, so that the thread should exit."""
        try:
            work = inbox.get(timeout=_IDLE_TIMEOUT_S)
        except Empty:
            try:
                self._idle.remove(inbox)
            except ValueError:  # `submit` has just taken this inbox, so a task is about to arrive.
                return True
            return False
        thread.name = "dualexam"
        publish_result = work()
        thread.name = "dualexam (idle)"
        # Become idle before publishing the result, because the result may cause the next task.
        self._idle.append(inbox)
        publish_result()
        return True
