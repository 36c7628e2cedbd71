"""Works out what one model's calls cost: likely before each starts, and actual or estimated after it ends."""

from ..core import Settings, Usage
from .budget import WHOLE_BUDGET, Estimate, Hold
from .prices import Prices

_MARGIN = 2.0
"""A call holds this many times its likely cost, since a conversation grows and replies vary."""
_LONGEST_REPLY = 128_000
"""The tokens that are held for the reply of a chat model that has no `max_tokens`. No hosted model writes more."""


class Meter:
    """Remembers the most that a call to its model has used."""

    def __init__(self, settings: Settings, dearest: Estimate) -> None:
        """`dearest` is the most that a call used before the run was resumed."""
        self._settings, self._prices = settings, Prices(settings)
        self._is_free = settings.free and not settings.price
        self._has_answered = False
        self._most_usd, self._most_tokens = dearest.usd or 0.0, dearest.tokens

    def before(self, guess: Usage) -> tuple[Estimate, Hold]:
        """Return what to charge if a call is lost, and what to hold while it is in flight.

        Until the model has answered once, a call holds the whole of a cap, unless its cost follows from a price by the
        call or by the second, or from the length of a video.
        """
        tokens = max(guess.tokens, self._most_tokens)
        if self._is_free:
            return Estimate(), Hold(0.0, _MARGIN * tokens)
        usd = self._prices.roughly(guess)
        likely = Estimate(calls=1, tokens=tokens, usd=max(usd or 0.0, self._most_usd) or usd)
        price = self._settings.price
        if price and not (price.input or price.output):
            return likely, Hold(likely.usd or 0.0, _MARGIN * tokens if self._has_answered else WHOLE_BUDGET.tokens)
        if not (self._has_answered or (guess.video_seconds and guess.tokens)):
            return likely, WHOLE_BUDGET
        longest = guess
        if hasattr(self._settings, "max_tokens"):
            cap = getattr(self._settings, "reply_cap", self._settings.max_tokens)
            longest = guess.model_copy(update={"output_tokens": cap or _LONGEST_REPLY})
        most_usd = max(_MARGIN * (likely.usd or 0.0), self._prices.roughly(longest) or 0.0)
        return likely, Hold(most_usd, max(_MARGIN * tokens, longest.tokens))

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
        usd = (self._prices.roughly(Usage(output_tokens=tokens)) or 0.0) - (self._prices.roughly(Usage()) or 0.0)
        if counted is None:
            tokens += likely.tokens
        if paid.usd is None and self._prices.source:
            usd += (self._prices.roughly(counted) if counted else None) or likely.usd or 0.0
        elif counted and counted.usd is not None:
            return paid, None
        if not (tokens or usd):
            return paid, None
        return paid, Estimate(calls=1, tokens=tokens, usd=usd if self._prices.source else None)


def _is_usable(usage: Usage) -> bool:
    """A call that used nothing at all was not counted, unless its provider says what it cost."""
    amounts = (usage.input_tokens, usage.output_tokens, usage.video_seconds, usage.usd or 0.0)
    return min(amounts) >= 0 and (any(amounts) or usage.usd is not None)
