"""Reads and grades an episode of the persistence suite."""

from dataclasses import asdict, replace
from statistics import fmean

from dualexam.core import Grade, ReaderContext, Readings, Record
from dualexam.core.grade import CheckResult
from dualexam.grading.failures import all_failures, scene_check
from dualexam.grading.readings import read_with_probes
from dualexam.grading.trace import Trace, is_met

from ..last_shot import details_of, is_candidate
from ..questions import JudgeSession
from .probed import Probed
from .spec import loops_in
from .visits import Visits, ask_visits


def read(record: Record, context: ReaderContext) -> Readings:
    """Diagnose an episode's loops with probes, or with a judge if it has none. A candidate has only its last loop."""
    loops, is_whole, readings = loops_in(len(record.steps) - 1), not is_candidate(record), Readings()
    loops = loops if is_whole else loops[-1:]
    if view := record.steps[0].view:
        readings = read_with_probes(record, context)
        return replace(readings, own=Probed(record, context, readings.frames, view).visits(loops, is_whole))
    return replace(
        readings, own=ask_visits(JudgeSession(record, context, context.needed_panel(), readings), loops, is_whole)
    )


def grade(trace: Trace) -> Grade:
    """Return the grade. Its score is the mean over the loops if every gate was passed, and otherwise 0."""
    visits: Visits = trace.readings.own
    *_, last = loops = list(visits.loops.values())
    kept, diagnoses = fmean(visit.score for visit in loops), {visit.diagnosis for visit in loops}
    scene = scene_check(trace, range(trace.last - 1 if is_candidate(trace.record) else 1, trace.last + 1))
    measured = {
        "started": visits.started,
        "left": "never left" not in diagnoses,
        "came_back": None if "never left" in diagnoses else "never came back" not in diagnoses,
        "gates": visits.is_gated,
        "kept": kept if visits.is_gated else None,
        "scene_intact": is_met(scene[0]) if scene else None,
        "seams": len(trace.record.seams) or None,
    }
    checks = [
        CheckResult(
            check=f"loop-{step // 4}",
            step=step,
            verdict="pass" if visit.diagnosis == "correct" else "fail",
            note=": ".join(filter(None, [visit.diagnosis, visit.note])),
        )
        for step, visit in visits.loops.items()
    ]
    if visits.started is not None:
        checks.insert(0, CheckResult(check="started", step=1, verdict="pass" if visits.started else "fail"))
    each_loop = [asdict(visit) | {"is_gated": visit.is_gated and visits.started is not False} for visit in loops]
    details = details_of(trace.record, last.diagnosis, last.is_legible, visits.chance_of_all)
    return trace.graded(
        100 * kept * visits.is_gated,
        visits.diagnosis == "correct" and all(map(is_met, scene)),
        metrics={name: float(value) for name, value in measured.items() if value is not None},
        labels={"diagnosis": last.diagnosis if is_candidate(trace.record) else visits.diagnosis},
        details=details | {"chance": visits.chance, "loops": each_loop},
        checks=(*checks, *scene),
        failures=all_failures(trace),
    )
