"""Reads token counts from the many forms in which OpenAI's APIs, and the servers that imitate them, report usage."""

from ..core import Usage

_CACHED = (
    "prompt_tokens_details.cached_tokens",
    "input_tokens_details.cached_tokens",
    "prompt_cache_hit_tokens",  # DeepSeek
    "cached_tokens",  # Kimi and Together
    "num_cached_tokens",  # Mistral
    "cache_read_input_tokens",  # Gateways to Claude
)
_WRITTEN = (
    "prompt_tokens_details.cache_write_tokens",
    "input_tokens_details.cache_write_tokens",
    "prompt_tokens_details.cache_creation_tokens",
    "prompt_tokens_details.cache_creation_input_tokens",
    "cache_creation_input_tokens",
)
_REASONING = (
    "completion_tokens_details.reasoning_tokens",
    "output_tokens_details.reasoning_tokens",
    "reasoning_tokens",
)
_MOST = 10**9
"""No call uses this many tokens or dollars, so a larger number is a server's mistake."""
_TICKS_PER_DOLLAR = 1e10


def count_at(counts: object, *paths: str) -> int:
    """Return the first positive count at one of these dotted paths, or 0 if there is none."""
    return next((round(number) for path in paths if 0 < (number := _number_at(counts, path)) < _MOST), 0)


def openai_usage(counts: object, tier: object = None) -> Usage | None:
    """Return a call's usage, or None if the counts are missing or cannot be right."""
    inputs, total = count_at(counts, "prompt_tokens", "input_tokens"), count_at(counts, "total_tokens")
    outputs, reasoning = count_at(counts, "completion_tokens", "output_tokens"), count_at(counts, *_REASONING)
    cached, written = count_at(counts, *_CACHED), count_at(counts, *_WRITTEN)
    if not inputs and outputs and total > outputs:
        inputs = total - outputs
    if not inputs:
        return None
    if cached + written > inputs:  # This server counts them apart, as Anthropic does.
        inputs += cached + written
    if reasoning > outputs:  # This one counts reasoning apart, as xAI does. Otherwise only the total shows that.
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
    return usd if 0 < usd < _MOST else None


def _number_at(value: object, path: str) -> float:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else 0
