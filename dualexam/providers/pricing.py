"""Works out what a call costs, from the token counts that a server reports.

The price is the config's, or else that of genai-prices. An unknown cost is None, never 0. Counts are read from the many
forms in which OpenAI's APIs, and the servers that imitate them, report usage.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ..core import Settings, Usage
from .hosted import HostedSettings

_CACHE_READ_PATHS = (
    "prompt_tokens_details.cached_tokens",
    "input_tokens_details.cached_tokens",
    "prompt_cache_hit_tokens",  # DeepSeek
    "cached_tokens",  # Kimi and Together
    "num_cached_tokens",  # Mistral
    "cache_read_input_tokens",  # Gateways to Claude
)
_CACHE_WRITE_PATHS = (
    "prompt_tokens_details.cache_write_tokens",
    "input_tokens_details.cache_write_tokens",
    "prompt_tokens_details.cache_creation_tokens",
    "prompt_tokens_details.cache_creation_input_tokens",
    "cache_creation_input_tokens",
)
_REASONING_PATHS = (
    "completion_tokens_details.reasoning_tokens",
    "output_tokens_details.reasoning_tokens",
    "reasoning_tokens",
)
_MAX_COUNT = 10**9
"""No call uses this many tokens or dollars, so a larger number is a server's mistake."""
_TICKS_PER_DOLLAR = 1e10

_PRICE_PROVIDERS = {
    "openai": "openai",
    "anthropic": "anthropic",
    "google": "google",
    "google-video": "google",
    "veo": "google",
}
_STANDARD_TIERS = (None, "default", "standard", "auto", "on_demand", "unspecified")
_MAX_TIER_FACTOR = 2.5
"""The largest factor by which a priority tier is known to multiply a price."""
_CLOSED_MODELS = ("gpt-", "claude-", "gemini-", "grok-")
_OPEN_WEIGHTS = ("gpt-oss", "gemma")
"""The prefixes of models that their makers sell, and that anyone else can also serve."""


def count_at(counts: object, *paths: str) -> int:
    """Return the first positive count at one of these dotted paths, or 0 if there is none."""
    if not isinstance(counts, dict):
        return 0
    for path in paths:
        if path.partition(".")[0] in counts and 0 < (number := _number_at(counts, path)) < _MAX_COUNT:
            return round(number)
    return 0


def openai_usage(counts: object, tier: object = None) -> Usage | None:
    """Return a call's usage, or None if the counts are missing or cannot be right."""
    inputs, total = count_at(counts, "prompt_tokens", "input_tokens"), count_at(counts, "total_tokens")
    outputs, reasoning = count_at(counts, "completion_tokens", "output_tokens"), count_at(counts, *_REASONING_PATHS)
    cached, written = count_at(counts, *_CACHE_READ_PATHS), count_at(counts, *_CACHE_WRITE_PATHS)
    if not inputs and outputs and total > outputs:
        inputs = total - outputs
    if not inputs:
        return None
    if cached + written > inputs:  # This server leaves cached tokens out of the input, as Anthropic does.
        inputs += cached + written
    # This server leaves reasoning out of the output, as xAI does. If there is less reasoning, only the total shows it.
    if reasoning > outputs:
        outputs += reasoning
    return Usage(
        input_tokens=inputs,
        output_tokens=max(outputs, total - inputs),
        cached_tokens=cached,
        cache_write_tokens=written,
        reasoning_tokens=reasoning,
        service_tier=tier if isinstance(tier, str) else None,
    )


def stated_cost(counts: object) -> float | None:
    """Return the dollars that the server says that it charged, as OpenRouter, Perplexity and xAI do."""
    usd = _number_at(counts, "cost") or _number_at(counts, "cost.total_cost")
    if isinstance(counts, dict) and counts.get("is_byok"):  # The rest is billed to the user's own key.
        usd += _number_at(counts, "cost_details.upstream_inference_cost")
    usd = usd or _number_at(counts, "cost_in_usd_ticks") / _TICKS_PER_DOLLAR
    return usd if 0 < usd < _MAX_COUNT else None


class Prices:
    """The prices of one model."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def source(self) -> str | None:
        """The source of the prices, or None if there is none."""
        if self._settings.price:
            return "config"
        if self._settings.free:
            return "free"
        if self._listing is None:
            return None
        import genai_prices

        return f"genai-prices {genai_prices.__version__}: {self._listing[0]}/{self._listing[1]}"

    def priced(self, usage: Usage | None) -> Usage:
        """Return `usage` with its cost. A call that reported no tokens has a known cost only if tokens cost nothing."""
        if usage is not None and usage.usd is not None:
            return usage
        counted, usd = usage or Usage(), self._cost(usage)
        return counted if usd is None else counted.model_copy(update={"usd": usd})

    def upper_estimate(self, usage: Usage) -> float | None:
        """Return a cost on the high side for counts that are guessed, or that cannot be priced exactly."""
        if price := self._settings.price:
            cost = (usage.input_tokens * price.input + usage.output_tokens * price.output) / 1e6
            return cost + price.call + usage.video_seconds * price.second
        if self._settings.free:
            return 0.0
        if self._listing is None:
            return None
        plain = usage.model_copy(update={"cached_tokens": 0, "cache_write_tokens": 0})
        if (exact := self._cost(plain)) is not None:
            return exact
        standard = self._listed_cost(plain, None)
        return standard and standard * _MAX_TIER_FACTOR

    def _cost(self, usage: Usage | None) -> float | None:
        if price := self._settings.price:
            if usage is None:
                return None if price.input or price.output or price.second else price.call
            if usage.video_seconds and not usage.tokens and (price.input or price.output) and not price.second:
                return None  # The price is per token, and the service counted none.
            if price.second and not (usage.video_seconds or price.input or price.output):
                return None
            cached = price.input if price.cached_input is None else price.cached_input
            written = price.input if price.cache_write is None else price.cache_write
            fresh = usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens
            inputs = fresh * price.input + usage.cached_tokens * cached + usage.cache_write_tokens * written
            return (inputs + usage.output_tokens * price.output) / 1e6 + price.call + usage.video_seconds * price.second
        if self._settings.free:
            return 0.0
        if usage is None or (usage.video_seconds and not usage.tokens):
            return None
        standard = self._listed_cost(usage, None)
        tier = usage.service_tier or getattr(self._settings, "extra_body", {}).get("service_tier")
        if tier in _STANDARD_TIERS:
            return standard
        cost = self._listed_cost(usage, str(tier))
        # For a tier that it does not list, genai-prices falls back on the standard price.
        return None if cost == standard else cost

    def _listed_cost(self, usage: Usage, tier: str | None) -> float | None:
        if self._listing is None:
            return None
        import genai_prices

        written_for = "1h_" if getattr(self._settings, "cache", None) == "1h" else ""
        counts = {
            "input_tokens": usage.input_tokens,
            "output_tokens": usage.output_tokens,
            "cache_read_tokens": usage.cached_tokens,
            "cache_write_tokens": usage.cache_write_tokens,
            f"cache_write_{written_for}tokens": usage.cache_write_tokens,
            "input_image_tokens": usage.image_tokens,
            "output_image_tokens": usage.output_image_tokens,
            "output_video_tokens": usage.output_video_tokens,
        }
        provider, model = self._listing
        try:
            listed = genai_prices.Usage(**{name: count for name, count in counts.items() if count})
            context = {"service_tier": tier} if tier else None
            return float(
                genai_prices.calc_price(listed, model, provider_id=provider, price_context=context).total_price
            )
        except (ValueError, LookupError):  # The server's counts do not add up.
            return None

    @cached_property
    def _listing(self) -> tuple[str, str] | None:
        """The provider and the model under which genai-prices lists this model, or None if it does not."""
        if not isinstance(self._settings, HostedSettings):
            return None
        import genai_prices

        for seller in self._sellers(self._settings):
            try:
                found = genai_prices.calc_price(genai_prices.Usage(input_tokens=1), self._settings.model, **seller)
            except LookupError:
                continue
            return found.provider.id, self._settings.model
        return None

    @staticmethod
    def _sellers(settings: HostedSettings) -> Iterator[dict[str, Any]]:
        """Yield the ways to look up who sells the model, best first.

        The address identifies the seller. Behind a proxy, only the name of a closed model does.
        """
        if settings.base_url:
            yield {"provider_api_url": settings.base_url}
            if settings.model.lower().startswith(_OPEN_WEIGHTS):
                return
        if settings.provider in _PRICE_PROVIDERS:
            yield {"provider_id": _PRICE_PROVIDERS[settings.provider]}
        elif settings.model.lower().startswith(_CLOSED_MODELS):
            yield {}


def _number_at(value: object, path: str) -> float:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else 0
