"""An executor whose work can be abandoned.

The one way to a model: it retries, slows down under rate limits, gives up on a hung call, and pays.
"""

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
from .context import ROOMY, likely_usage, tokens_in, with_upright_images
from .errors import CallTimeoutError, FirstPromptTooLongError, PromptCutError, RejectedError
from .hosted import Connections

P = ParamSpec("P")
T = TypeVar("T")
Answer = TypeVar("Answer", Reply, Generation)
log = logging.getLogger(__name__)
_LINGER = 1.0
"""Seconds that a thread waits for another task."""
_Inbox = SimpleQueue[Callable[[], Callable[[], None]]]


class DaemonThreads(Executor):
    """No task waits for a thread. `ThreadPoolExecutor` would lose one to each hung task, and wait for it at exit.

    A thread is named `dualexam` while it works.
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
        while self._take(inbox, thread):
            pass

    def _take(self, inbox: _Inbox, thread: threading.Thread) -> bool:
        try:
            work = inbox.get(timeout=_LINGER)
        except Empty:
            try:
                self._idle.remove(inbox)
            except ValueError:  # A task is on its way.
                return True
            return False
        thread.name = "dualexam"
        announce = work()
        thread.name = "dualexam (idle)"
        self._idle.append(inbox)  # Before the result, which may prompt the next task.
        announce()
        return True


FIRST_WAIT = 0.5
LONGEST_BACKOFF = 30.0
LONGEST_RETRY_AFTER = 600.0
SHOWN_WAIT = 5.0
"""Seconds. A `Retry-After` of this long is shown to the user."""
OUTAGE = 30
"""This many calls in a row that use up their retries stop the run."""


class CallAttempt(NamedTuple):
    """One try at a call, which has been let through."""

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
        """With `copies`, each of several processes has the model, and minds whether it takes one call at a time."""
        self.settings, self._budget, self._meter = settings, budget, Meter(settings, costliest or Estimate())
        self._throttle = Throttle(concurrency if settings.parallel or copies else 1, budget)
        self._has_answered = has_answered
        self._given_up = 0
        self._wait_shown_until = 0.0
        self._threads = DaemonThreads()

    def call(self, send: Callable[[], Answer], on_failure: Callable[[CallError], None], guess: Usage) -> Answer:
        """Return the answer with its cost, or raise a `CallError` that is not transient.

        `on_failure` is told of each failed try. `guess` is what the call will probably use.
        """
        return self.retry(lambda ticket: self.timed(send), on_failure, guess)

    def retry(
        self,
        attempt: Callable[[CallAttempt], Answer],
        on_failure: Callable[[CallError], None],
        guess: Usage,
        job: str | None = None,
    ) -> Answer:
        """Like `call`, for an attempt that makes several requests, and passes each through `timed` itself.

        The first attempt collects `job`, if one was ordered earlier.
        """
        tries = 0
        while True:
            with self.admitted(guess, None if tries else job) as ticket:
                try:
                    return self._paid(ticket, attempt(ticket))
                except CallError as caught:
                    error = self.account(ticket, caught)
            on_failure(error)
            tries += 1
            if not isinstance(error, TransientError):
                raise error
            self.back_off(error, tries, ticket.began)

    @contextmanager
    def admitted(self, guess: Usage, job: str | None) -> Iterator[CallAttempt]:
        """Hold a place under the rate limit and the budget. A try that is never settled may have been billed."""
        with self._throttle.slot():
            reservation = self._budget.reserve(partial(self._meter.before, guess), job)
            try:
                yield CallAttempt(reservation, time.monotonic())
            finally:
                self._budget.abandon(reservation)

    def ordered(self, ticket: CallAttempt, job: str) -> None:
        """Note that a try has ordered a job, which is paid for whether or not it is collected."""
        self._budget.ordered(ticket.reservation, job)

    def wait(self, seconds: float) -> None:
        """Wait between two polls of a job. Raises `StopRunError` at once if the run is interrupted."""
        self._budget.wait(seconds)

    def timed(self, send: Callable[[], T]) -> T:
        """Hang up at the timeout. An SDK's own is per read, so a server that trickles bytes would never meet it."""
        timeout = self.settings.timeout
        if timeout is None:
            return send()
        connections = Connections()
        future = self._threads.submit(connections.watching, send)
        try:
            future.exception(timeout)
        except TimeoutError:
            connections.hang_up()
            raise CallTimeoutError(f"no answer within {timeout:g} s") from None
        return future.result()

    def _paid(self, ticket: CallAttempt, answer: Answer) -> Answer:
        usage = self.pay(ticket, answer.usage, tokens_in(answer) if isinstance(answer, Reply) else 0)
        return answer if usage is None else answer.model_copy(update={"usage": usage})

    def pay(self, ticket: CallAttempt, usage: Usage | None, written: int) -> Usage | None:
        """Settle a try that was answered with about `written` tokens, and return its usage with the cost."""
        self._has_answered, self._given_up = True, 0
        self._throttle.speed_up()
        return self._settle(ticket, usage, written)

    def account(self, ticket: CallAttempt, error: CallError) -> CallError:
        """Settle a try that failed, and return the error to act on."""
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
        """Wait before the next try, or raise if there is to be none."""
        wait = backoff(tries) if error.wait is None else error.wait
        if wait > LONGEST_RETRY_AFTER:
            self._budget.stop(f"the provider asks for a wait of {wait / 60:.0f} minutes: {describe(error)}")
        if error.rate_limited:
            self._throttle.slow_down(began, error.wait or 0.0)
        if tries > self.settings.retries * (2 if error.rate_limited else 1):
            self._given_up += 1
            if self._given_up >= OUTAGE:
                self._budget.stop(f"{OUTAGE} calls in a row got no answer. The last: {describe(error)}")
            self._budget.check()
            self.show_wait(error if error.rate_limited else None)
            raise InvalidError(f"no answer in {tries} {'try' if tries == 1 else 'tries'}: {error}")
        self._budget.check()
        self.show_wait(error)
        self._budget.sleep(wait)

    def show_wait(self, error: TransientError | None) -> None:
        """Say why nothing happens during a long `Retry-After`, once for all the calls that were told to wait."""
        if error and error.wait and error.wait >= SHOWN_WAIT and time.monotonic() >= self._wait_shown_until:
            self._wait_shown_until = time.monotonic() + error.wait - 1
            log.warning("Waiting %.0f s before a retry, as the provider asks: %s", error.wait, describe(error))


def backoff(tries: int) -> float:
    return min(FIRST_WAIT * 2.0 ** (tries - 1), LONGEST_BACKOFF) * random.uniform(0.75, 1.0)


class Throttle:
    """Halves the calls in flight at a rate limit, and adds about one for each round of answers."""

    def __init__(self, most: int, budget: Budget) -> None:
        self.limit = float(most)
        self._most, self._budget = most, budget
        self._in_flight = 0
        self._slowed = self._paused_until = float("-inf")
        self._changed = threading.Condition()

    @contextmanager
    def slot(self) -> Iterator[None]:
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
        with self._changed:
            now = time.monotonic()
            self._paused_until = max(self._paused_until, now + pause)
            if began > self._slowed:  # Calls that were already in flight report the same limit.
                self.limit, self._slowed = max(1.0, self.limit / 2), now

    def speed_up(self) -> None:
        with self._changed:
            self.limit = min(self._most, self.limit + 1 / self.limit)


def ask_agent(
    caller: ModelCaller, agent: Agent, conversation: Conversation, on_failure: Callable[[CallError], None]
) -> Reply:
    """Return the reply of an agent, a judge or a reviser, with the gate's retries and under the run's budget."""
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

    return caller.call(send, on_failure, likely_usage(conversation, getattr(caller.settings, "context", ROOMY)))
