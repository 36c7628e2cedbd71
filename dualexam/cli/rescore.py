"""`dualexam rescore`."""

from . import options as o
from .output import show_report


def rescore(run: o.Run, results: o.Results = o.RESULTS, store: o.StoreUrl = None, as_json: o.Json = False) -> int:
    """Grade a run's stored evidence again.

    No model is called and no environment is needed. The earlier grading is kept.
    """
    from .. import api
    from .progress import watching

    with watching():
        report = api.rescore(run, results=results, store=store)
    show_report(report, as_json)
    return 0 if report.ok else 1
