"""What the calls from before a resume mean for the budget, model by model."""

from collections.abc import Mapping

from ..core import Usage
from ..models.budget import Estimate, Unconfirmed
from ..models.prices import Prices
from ..store.rows import CallsOfKind, Launch
from .config import Model
from .plan import Plan

_KINDS = {"agent": ("replied", "revised"), "generator": ("generated",), "judge": ("judged",)}
"""By role, the kinds of event that record a model's answers."""


def model_names(plan: Plan) -> dict[str, Model]:
    """Return the plan's models by the names that a launch lists their prices under."""
    judges = [f"judge {seat}" if seat > 1 else "judge" for seat in range(1, len(plan.judges) + 1)]
    return dict(zip([plan.model.role, *judges, "agent"], plan.models, strict=False))


def dearest_calls(calls: Mapping[str, CallsOfKind]) -> dict[str, Estimate]:
    """Return the most that one call has used, by role."""
    own = {role: [calls[kind] for kind in kinds if kind in calls] for role, kinds in _KINDS.items()}
    return {
        role: Estimate(calls=1, tokens=max(each.most_tokens for each in used), usd=max(each.most_usd for each in used))
        for role, used in own.items()
        if used
    }


def unconfirmed_after(calls: Mapping[str, CallsOfKind], last: Launch, plan: Plan) -> Unconfirmed:
    """Return what a run may owe when it is resumed. Calls with no cost get one, if their model now has a price."""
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
        kinds = (*_KINDS[role], "failed") if role == plan.model.role else _KINDS[role]
        for each in (calls[kind] for kind in kinds if kind in calls and calls[kind].unpriced_calls):
            used = Usage(input_tokens=each.unpriced_input_tokens, output_tokens=each.unpriced_output_tokens)
            usd = max(_cost(prices, each.unpriced_calls, used) for prices in listed)
            if not used.tokens:  # With no counts, a call is taken to cost what its fellows did.
                usd = max(usd, each.unpriced_calls * each.most_usd)
            charged = Estimate.sum([charged, Estimate(calls=each.unpriced_calls * bool(usd), usd=usd)])
    return Unconfirmed(charged=charged, jobs=earlier.jobs)


def _cost(prices: Prices, calls: int, used: Usage) -> float:
    return (prices.roughly(used) or 0.0) + (prices.roughly(Usage()) or 0.0) * (calls - 1)
