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
        cost = "cost unknown: the model has no price" if each.usd is None else f"about {dollars(each.usd)}"
        yield plain(f"  {calls}, {cost}; from {each.basis}" if each.most_calls else "  no calls, no cost")
        if each.usd and each.budget_usd and each.usd > each.budget_usd:
            yield plain(
                f"  That is over the budget of {dollars(each.budget_usd)}, so the run may stop early.", "yellow"
            )
        yield from (plain(f"  missing: {missing}", "yellow") for missing in each.missing)
    yield "Nothing was run."
