"""The one way to a model: it retries, slows down under rate limits, gives up on a hung call, and pays."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from ..core import CallError, Generation, InvalidError, Reply, Settings, StopRunError, TransientError, Usage
from ..core.errors import describe
from .failures import CallTimeoutError, RejectedError
from .prices import Prices
from .purse import Purse
from .threads import DaemonThreads

Answer = TypeVar("Answer", Reply, Generation)
T = TypeVar("T")
FIRST_WAIT = 0.5
LONGEST_BACKOFF = 30.0
LONGEST_RETRY_AFTER = 600.0
OUTAGE = 30
"""This many calls in a row that use up their retries stop the run."""


class Gate:
    def __init__(
        self,
        settings: Settings,
        purse: Purse,
        concurrency: int = 1,
        *,
        has_answered: bool = False,
        copies: bool = False,
    ) -> None:
        """With `copies`, each of several processes has the model, and minds whether it takes one call at a time."""
        self.settings, self._purse, self._prices = settings, purse, Prices(settings)
        self._throttle = Throttle(concurrency if settings.parallel or copies else 1, purse)
        self._has_answered = has_answered
        self._given_up = 0
        self._threads = DaemonThreads()

    def call(
        self, send: Callable[[], Answer], on_failure: Callable[[CallError], None], *, timed: bool = True
    ) -> Answer:
        """The answer with its cost, or a `CallError` that is not transient. `on_failure` hears of each failed try.

        A `send` that is not `timed` makes several requests, and passes each through `timed` itself.
        """
        tries = 0
        while True:
            with self.admitted() as began:
                try:
                    return self._paid(self.timed(send) if timed else send())
                except CallError as caught:
                    error = self.account(caught)
            on_failure(error)
            tries += 1
            if not isinstance(error, TransientError):
                raise error
            self.back_off(error, tries, began)

    @contextmanager
    def admitted(self) -> Iterator[float]:
        """Holds a place under the rate limit and the budget, and gives the time at which it got it."""
        with self._throttle.slot() as began, self._purse.admit():
            yield began

    def wait(self, seconds: float) -> None:
        """Between two polls of a job. Raises `StopRunError` at once if the run is interrupted."""
        self._purse.wait(seconds)

    def set_aside(self) -> None:
        """Counts against the budget a call that gave nothing and may have been billed."""
        self._purse.set_aside()

    def timed(self, send: Callable[[], T]) -> T:
        """An SDK's timeout is per read, so a server that trickles bytes would never meet it."""
        timeout = self.settings.timeout
        if timeout is None:
            return send()
        future = self._threads.submit(send)
        try:
            future.exception(timeout)
        except TimeoutError:
            raise CallTimeoutError(f"no answer within {timeout:g} s") from None
        return future.result()

    def _paid(self, answer: Answer) -> Answer:
        usage = self.pay(answer.usage)
        return answer if usage is None else answer.model_copy(update={"usage": usage})

    def pay(self, usage: Usage | None) -> Usage | None:
        """For a call that was answered. Gives its usage with the cost."""
        self._has_answered, self._given_up = True, 0
        self._throttle.speed_up()
        if usage is None and self.settings.free:
            return None
        usage = self._prices.priced(usage)
        self._purse.pay(usage)
        return usage

    def account(self, error: CallError) -> CallError:
        if error.usage is not None:
            error.usage = self._prices.priced(error.usage)
            self._purse.pay(error.usage)
        if isinstance(error, CallTimeoutError):
            self._purse.set_aside()
        if isinstance(error, RejectedError) and self._has_answered:
            invalid = InvalidError(str(error))
            invalid.usage, invalid.job = error.usage, error.job
            return invalid
        if isinstance(error, StopRunError):
            self._purse.stop(describe(error))
        return error

    def back_off(self, error: TransientError, tries: int, began: float) -> None:
        wait = backoff(tries) if error.wait is None else error.wait
        if wait > LONGEST_RETRY_AFTER:
            self._purse.stop(f"the provider asks for a wait of {wait / 60:.0f} minutes: {describe(error)}")
        if error.rate_limited:
            self._throttle.slow_down(began, error.wait or 0.0)
        if tries > self.settings.retries * (2 if error.rate_limited else 1):
            self._given_up += 1
            if self._given_up >= OUTAGE:
                self._purse.stop(f"{OUTAGE} calls in a row got no answer. The last: {describe(error)}")
            self._purse.check()
            raise InvalidError(f"no answer in {tries} {'try' if tries == 1 else 'tries'}: {error}")
        self._purse.sleep(wait)


def backoff(tries: int) -> float:
    return min(FIRST_WAIT * 2.0 ** (tries - 1), LONGEST_BACKOFF) * random.uniform(0.75, 1.0)


class Throttle:
    """Halves the calls in flight at a rate limit, and adds about one for each round of answers."""

    def __init__(self, most: int, purse: Purse) -> None:
        self.limit = float(most)
        self._most, self._purse = most, purse
        self._in_flight = 0
        self._slowed = self._paused_until = float("-inf")
        self._changed = threading.Condition()

    @contextmanager
    def slot(self) -> Iterator[float]:
        with self._changed:
            while self._in_flight >= int(self.limit) or time.monotonic() < self._paused_until:
                self._purse.check()
                self._changed.wait(0.1)
            self._in_flight += 1
        try:
            yield time.monotonic()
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
