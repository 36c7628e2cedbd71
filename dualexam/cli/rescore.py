"""`dualexam rescore`."""

from . import options as o
from .output import show_report


def rescore(run: o.Run, results: o.Results = o.RESULTS, store: o.StoreUrl = None, as_json: o.Json = False) -> int:
    """Grade a run's stored evidence again.

    No model is called, and the earlier grading is kept. A case is replayed in its environment only if its record
    lacks what the grader needs.
    """
    from .. import api
    from ..report.grader_versions import needs_rescoring
    from .progress import watching

    with watching():
        report = api.rescore(run, results=results, store=store)
    show_report(report, as_json)
    return 0 if report.ok and not any(map(needs_rescoring, report.runs)) else 1
