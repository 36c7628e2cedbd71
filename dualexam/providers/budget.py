"""Tracks what a run spends, and stops the run when its budget is spent.

A call reserves its cost before it starts, so a run exceeds its cap by one call at most. A call that may have been
billed without a usable count is charged as an estimate. Estimates are saved with the run, so they survive if the
process is killed.
"""

import itertools
import math
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ..core import Settings, StopRunError, Usage
from ..core.base import StopCode
from ..core.runs import Estimate, RunBudget, Unconfirmed
from .pricing import Prices

_HOLD_FACTOR = 2.0
"""A call holds this many times its likely cost, because a conversation grows and replies vary."""
_MAX_REPLY_TOKENS = 128_000
"""The tokens that are held for the reply of a chat model that has no `max_tokens`. No hosted model writes more."""


class Hold(NamedTuple):
    """The part of the budget that other calls cannot use while one is in flight."""

    usd: float
    tokens: float


WHOLE_BUDGET = Hold(math.inf, math.inf)


@dataclass
class _Reservation:
    """The budget's entry for one call in flight: its likely cost, its hold, and its job if it has one."""

    likely: Estimate
    hold: Hold
    job: str | None


class Budget:
    """The spending caps and the stop signal that all calls of a run share.

    A reservation is identified by the number that `reserve` returns.
    """

    def __init__(
        self,
        caps: RunBudget,
        paid: Usage | None = None,
        unconfirmed: Unconfirmed | None = None,
        save: Callable[[Unconfirmed], None] | None = None,
        *,
        is_known: bool = True,
    ) -> None:
        """Start from what was `paid` and `unconfirmed` before a resume.

        `is_known` says whether the costs of those calls are known. `save` stores the unconfirmed spending.
        """
        paid, earlier = paid or Usage(), unconfirmed or Unconfirmed()
        self.caps = caps
        self.reason: str | None = None
        """The reason why the run was stopped, or None while it runs."""
        self.stop_code: StopCode | None = None
        self.costliest: dict[str, Estimate] = {}
        """The most that one call used before a resume, for each role of model."""
        self._usd, self._tokens, self._is_known = paid.usd or 0.0, paid.tokens, is_known
        self._charged, self._jobs = Estimate.sum([earlier.charged, earlier.in_flight]), dict(earlier.jobs)
        self._reservations: dict[int, _Reservation] = {}
        self._numbers = itertools.count()
        self._save = save
        self._saved: Unconfirmed | None = None
        self._stopped, self._interrupted = threading.Event(), threading.Event()
        self._changed = threading.Condition()

    @property
    def usd(self) -> float | None:
        """The dollars spent so far, including estimates. It is None if a model has no price."""
        with self._changed:
            estimated = Estimate.sum([self._charged, *self._jobs.values()]).usd
        return self._usd + estimated if self._is_known and estimated is not None else None

    @property
    def is_spent(self) -> bool:
        """Whether a cap stopped the run. If so, jobs that are already paid for may still be collected."""
        return self.stop_code in ("budget_usd", "budget_tokens") and not self._interrupted.is_set()

    @property
    def has_jobs(self) -> bool:
        """Whether any job has been submitted and not yet collected."""
        return bool(self._jobs)

    def stop(self, reason: str, code: StopCode = "other") -> None:
        """Let the calls in flight finish, and start no more. Only the first reason is kept."""
        with self._changed:
            if self.reason is None:
                self.stop_code, self.reason = code, reason
            self._changed.notify_all()
        self._stopped.set()

    def interrupt(self) -> None:
        """Stop the run, and also stop waiting for jobs."""
        self.stop("it was interrupted", "interrupted")
        self._interrupted.set()

    def wait(self, seconds: float) -> None:
        """Wait between two polls of a job. Raises `StopRunError` if the run is interrupted.

        A spent budget does not end the wait, because the job is already paid for, like any call in flight.
        """
        if self._interrupted.wait(seconds):
            self.check()

    def check(self) -> None:
        """Raise `StopRunError` if the run has been stopped."""
        if self.reason is not None:
            raise StopRunError(self.reason)

    def sleep(self, seconds: float) -> None:
        """Wait before a retry. Raises `StopRunError` as soon as the run stops."""
        self._stopped.wait(seconds)
        self.check()

    def reserve(self, cost: Callable[[], tuple[Estimate, Hold]], job: str | None = None) -> int:
        """Wait until the budget has room for a call, and return the number of its reservation.

        `cost` returns what to charge if the call is lost, and what to hold for it. It is called after the wait, when
        more is known. A call that collects a `job` is already paid for, and needs no room. Raises `StopRunError` if the
        budget is spent or the run has stopped.
        """
        with self._changed:
            while job is None and self.reason is None and (reached := self._cap_reached()):
                if self._reservations:
                    self._changed.wait()
                else:
                    self.stop(*reached)
            if job is None or not self.is_spent:
                self.check()
            number, (likely, hold) = next(self._numbers), cost()
            self._reservations[number] = _Reservation(likely, hold, job)
            if self._calls_in_flight() > (self._saved.in_flight.calls if self._saved else 0):
                try:
                    self._write()
                except StopRunError:
                    self.settle(number)
                    raise
            return number

    def ordered(self, number: int, job: str) -> None:
        """Record that a call submitted a job. It counts as an estimate until it is settled, even across a resume."""
        with self._changed:
            reservation = self._reservations[number]
            reservation.job, self._jobs[job] = job, reservation.likely
            self.flush()

    def likely(self, number: int) -> Estimate:
        """Return what a call is charged if it is lost."""
        return self._reservations[number].likely

    def settle(self, number: int, paid: Usage | None = None, estimated: Estimate | None = None) -> None:
        """End a reservation and its job.

        `paid` is what the call is known to have used, and `estimated` is what it may have used in addition.
        """
        with self._changed:
            job = self._reservations.pop(number).job
            had_job = job is not None and self._jobs.pop(job, None) is not None
            if paid:
                self._usd, self._tokens = self._usd + (paid.usd or 0.0), self._tokens + paid.tokens
                self._is_known &= paid.usd is not None or bool(estimated and estimated.usd)
            if estimated and estimated.calls:
                self._charged = Estimate.sum([self._charged, estimated])
            if had_job or (estimated and estimated.usd):
                self.flush()
            self._changed.notify_all()

    def abandon(self, number: int) -> None:
        """End a reservation that was not settled. If it has a job, that stays open. If not, it is charged as lost."""
        with self._changed:
            if (reservation := self._reservations.get(number)) and reservation.job is None:
                self.settle(number, estimated=reservation.likely)
            elif reservation:
                del self._reservations[number]
                self._changed.notify_all()

    def flush(self) -> None:
        """Save the unconfirmed spending. A store failure is ignored here, since the next event will stop the run."""
        with self._changed, suppress(StopRunError):
            self._write()

    def close(self) -> None:
        """Save for the last time. Calls that are still in flight stay in the estimate."""
        with self._changed:
            self.flush()
            self._save = None

    def _calls_in_flight(self) -> int:
        return sum(each.likely.calls for each in self._reservations.values() if each.job is None)

    def _write(self) -> None:
        in_flight = Estimate.sum(each.likely for each in self._reservations.values() if each.job is None)
        now = Unconfirmed(charged=self._charged, in_flight=in_flight, jobs=self._jobs)
        if self._save and now != self._saved:
            self._save(now)
        self._saved = now

    def _cap_reached(self) -> tuple[str, StopCode] | None:
        """Return the reason and code of a cap that would be reached if the calls in flight used all of their holds."""
        if self.caps.usd is None and self.caps.tokens is None:
            return None
        reserved = self._reservations.values()
        being_collected = {each.job for each in reserved}
        estimates = [self._charged, *(likely for job, likely in self._jobs.items() if job not in being_collected)]
        usd = self._usd + sum(each.usd or 0.0 for each in estimates) + sum(each.hold.usd for each in reserved)
        tokens = self._tokens + sum(each.tokens for each in estimates) + sum(each.hold.tokens for each in reserved)
        if self.caps.usd is not None and usd >= self.caps.usd - 1e-9:
            dollars = f"{self.caps.usd:,.6f}"
            return f"the budget of ${dollars[:-4]}{dollars[-4:].rstrip('0')} is spent", "budget_usd"
        if self.caps.tokens is not None and tokens >= self.caps.tokens:
            return f"the budget of {self.caps.tokens:,} tokens is spent", "budget_tokens"
        return None


class Meter:
    """Works out what one model's calls cost: an estimate before each call, and the actual cost after it."""

    def __init__(self, settings: Settings, costliest: Estimate) -> None:
        """Start from `costliest`, the most that one call used before the run was resumed."""
        self._settings, self._prices = settings, Prices(settings)
        self._is_free = settings.free and not settings.price
        self._has_answered = False
        self._most_usd, self._most_tokens = costliest.usd or 0.0, costliest.tokens

    def before(self, guess: Usage) -> tuple[Estimate, Hold]:
        """Return what to charge if a call is lost, and what to hold while it is in flight.

        Until the model has answered once, a call holds the whole budget. The exception is a call whose cost is known in
        advance, from a price per call or per second, or from the length of a video.
        """
        tokens = max(guess.tokens, self._most_tokens)
        if self._is_free:
            return Estimate(), Hold(0.0, _HOLD_FACTOR * tokens)
        usd = self._prices.upper_estimate(guess)
        likely = Estimate(calls=1, tokens=tokens, usd=max(usd or 0.0, self._most_usd) or usd)
        price = self._settings.price
        if price and not (price.input or price.output):
            return likely, Hold(likely.usd or 0.0, _HOLD_FACTOR * tokens if self._has_answered else WHOLE_BUDGET.tokens)
        if not (self._has_answered or (guess.video_seconds and guess.tokens)):
            return likely, WHOLE_BUDGET
        longest = guess
        if hasattr(self._settings, "max_tokens"):
            cap = getattr(self._settings, "reply_cap", self._settings.max_tokens)
            longest = guess.model_copy(update={"output_tokens": cap or _MAX_REPLY_TOKENS})
        most_usd = max(_HOLD_FACTOR * (likely.usd or 0.0), self._prices.upper_estimate(longest) or 0.0)
        return likely, Hold(most_usd, max(_HOLD_FACTOR * tokens, longest.tokens))

    def after(self, usage: Usage | None, likely: Estimate, written: int) -> tuple[Usage | None, Estimate | None]:
        """Return a call's usage with its cost, and an estimate of whatever the provider's counts leave out.

        `written` is our own count of the reply's tokens.
        """
        self._has_answered = True
        if usage is None and self._is_free:
            return None, None
        counted = usage if usage and _is_usable(usage) else None
        paid = self._prices.priced(counted)
        self._most_usd, self._most_tokens = max(self._most_usd, paid.usd or 0.0), max(self._most_tokens, paid.tokens)
        if self._is_free:
            return paid, None
        tokens = 0 if counted and counted.output_tokens else written
        usd = (self._prices.upper_estimate(Usage(output_tokens=tokens)) or 0.0) - (
            self._prices.upper_estimate(Usage()) or 0.0
        )
        if counted is None:
            tokens += likely.tokens
        if paid.usd is None and self._prices.source:
            usd += (self._prices.upper_estimate(counted) if counted else None) or likely.usd or 0.0
        elif counted and counted.usd is not None:
            return paid, None
        if not (tokens or usd):
            return paid, None
        return paid, Estimate(calls=1, tokens=tokens, usd=usd if self._prices.source else None)


def _is_usable(usage: Usage) -> bool:
    """Return whether the counts can be trusted. All zeros mean that nothing was counted, unless a cost is stated."""
    amounts = (usage.input_tokens, usage.output_tokens, usage.video_seconds, usage.usd or 0.0)
    return min(amounts) >= 0 and (any(amounts) or usage.usd is not None)
