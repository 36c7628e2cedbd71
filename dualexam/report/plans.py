"""What a dry run prints."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from ..exams.forecast import Forecast
from .terminal import new_table
from .wording import counted, dollars, plain


def render(forecasts: Sequence[Forecast]) -> Iterator[RenderableType]:
    for cases in dict.fromkeys(each.cases for each in forecasts):
        table = new_table("spec", "cases", left=2)
        for spec in sorted(Counter(case.rpartition("/")[0] for case in cases)):
            table.add_row(
                spec, " ".join(sorted(case[len(spec) + 1 :] for case in cases if case.startswith(f"{spec}/")))
            )
        yield from (table, "")
    for each in forecasts:
        calls = f"about {counted(each.calls, 'call')} (at most {each.most_calls:,})"
        yield plain(f"{each.config}: {counted(len(each.cases), 'case')}, {counted(each.episodes, 'episode')}", "bold")
        if each.most_calls:
            yield from (plain(f"  {calls}, {_cost(each)}"), plain(f"  This rests on {each.basis}."))
        else:
            yield plain("  no calls, no cost")
        if each.usd_range and each.budget_usd and each.usd_range[1] > each.budget_usd:
            verb = "is" if each.usd and each.usd > each.budget_usd else "may be"
            yield plain(
                f"  That {verb} over the budget of {dollars(each.budget_usd)}, so the run may stop early.", "yellow"
            )
        if each.left_out:
            yield plain(
                f"  These figures leave out {counted(len(each.left_out), 'case')} that cannot run here.", "yellow"
            )
        yield from (plain(f"  missing: {missing}", "yellow") for missing in each.missing)
    yield "Nothing was run."


def _cost(forecast: Forecast) -> str:
    if forecast.usd is None or forecast.usd_range is None:
        return "cost unknown: the model has no price"
    low, high = forecast.usd_range
    return f"about {dollars(forecast.usd)}" + (
        f", in a range of {dollars(low)} to {dollars(high)}" if low < high else ""
    )
