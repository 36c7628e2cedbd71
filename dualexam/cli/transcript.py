"""`dualexam transcript`."""

from . import options as o
from .output import show, show_json


def transcript(
    run: o.Run,
    case: o.Cases = None,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Show what was seen, said and done in a run's episodes."""
    from ..exams.selection import matching
    from ..grading.examiner import needs_findings
    from ..report.as_graded import AsGraded
    from ..report.transcript import render
    from ..store import Store

    with Store(results, store, create=False) as opened:
        run_id = opened.run(run).id
        cases = {each.id: each for each in opened.cases(run_id)}
        chosen = matching(list(cases), case or ["*"])
        episodes = sorted(opened.episodes(run_id), key=lambda each: each.order)
        records = [
            (each, opened.record(each.key, cases[each.key.case])) for each in episodes if each.key.case in chosen
        ]
        findings = {
            each.key: trace.readings.findings
            for each, record in records
            if needs_findings(record.case.spec)
            and (trace := AsGraded(opened, opened.run(run_id).info, each).trace(record))
        }
        if as_json:
            listed = [
                {
                    "id": each.key.id,
                    **each.key.model_dump(),
                    "hash": record.case.hash,
                    "events": [event.model_dump(mode="json") for event in record.events],
                    "gradings": [grading.model_dump(mode="json") for grading in opened.gradings(each.key)],
                    **({"findings": findings[each.key]} if each.key in findings else {}),
                }
                for each, record in records
            ]
            show_json(episodes=listed)
            return 0
    titles = [
        f"{key.case}{f' {key.variant}' if key.variant else ''}, repeat {key.repeat}, attempt {key.attempt}"
        for key in (each.key for each, _ in records)
    ]
    show(
        part
        for title, (each, record) in zip(titles, records, strict=True)
        for part in render(title, record, each.grade, findings.get(each.key))
    )
    return 0
