"""`dualexam compare`."""

from typing import Annotated

from typer import Argument

from . import options as o
from .output import show, show_json


def compare(
    runs: Annotated[list[str], Argument(metavar="RUN RUN...")],
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Give paired differences between runs, and the cases that flipped."""
    from .. import api
    from ..report.comparison import render

    comparison = api.compare(*runs, results=results, store=store)
    if as_json:
        show_json(**comparison.model_dump(mode="json"))
    else:
        show(render(comparison))
    return 0
