"""Reads and grades an episode of the delayed-reveal suite."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dualexam.core import Grade, ReaderContext, Readings, Record, Swatch, Verdict
from dualexam.core.grade import CheckResult, FrameReading
from dualexam.core.reveal import GAP, REVEAL, SETUP
from dualexam.grading.failures import all_failures, scene_check
from dualexam.grading.readings import read_with_probes, shots_of
from dualexam.grading.trace import Trace, is_met

from ..clips import ClipScanner, ClipToScan, evenly, indices_at
from ..last_shot import details_of, is_candidate, task_of
from ..questions import JudgeSession
from .stages import TAIL, Stages, as_explained, ask_hiding, ask_opening, hiding_in, opening_in

_SHARES: dict[int, Sequence[float]] = {SETUP: evenly(16), GAP: evenly(8), REVEAL: TAIL}
"""The shares of each step's clip at which the probes read it."""


def read(record: Record, context: ReaderContext) -> Readings:
    """Find the result of each stage, with probes or with a judge. A candidate has only its last shot read."""
    is_whole, is_judged = not is_candidate(record), record.case.spec.judged
    readings = Readings() if is_judged else read_with_probes(record, context)
    scanned = {step: _scan(record, context, step, readings) for step in (_SHARES if is_whole else [REVEAL])}
    if is_judged:
        session = JudgeSession(record, context, context.needed_panel(), readings)
        hiding, opening = ask_hiding(session) if is_whole else None, ask_opening(session)
    else:
        hiding = hiding_in(scanned[SETUP][0], scanned[GAP][0], record.steps[SETUP].state) if is_whole else None
        opening = opening_in(scanned[REVEAL][0], record.steps[REVEAL].state)
        opening = as_explained(opening, readings.frames[REVEAL].findings, record.steps[REVEAL])
    reread = (
        ask_opening(JudgeSession(record, context, context.second, readings, "The second judge: "))
        if context.second
        else None
    )
    cuts = [count for _, count in scanned.values() if count is not None]
    return replace(readings, own=Stages(hiding, opening, reread, sum(cuts) if cuts else None))


def grade(trace: Trace) -> Grade:
    """Return the grade, whose score is move × readable × inside.

    Success also needs a good setup, no leak, and a scene that stays intact.
    """
    stages: Stages = trace.readings.own
    hiding, opening, chance = stages.hiding, stages.opening, task_of(trace.record).chance
    scene = scene_check(trace, _SHARES if hiding else [REVEAL])
    measured = {
        "setup": hiding.setup if hiding else None,
        "leak": hiding.leak if hiding else None,
        "move": opening.move,
        "readable": opening.readable,
        "inside": opening.inside,
        "reread": bool(stages.reread.inside) if stages.reread else None,
        "scene_intact": is_met(scene[0]) if scene else None,
        "hard_cuts": stages.cuts,
        "seams": len(trace.record.seams) or None,
    }
    labels = {"diagnosis": stages.diagnosis} | ({"second_judge": stages.reread.diagnosis} if stages.reread else {})
    return trace.graded(
        100.0 * bool(opening.inside),
        stages.diagnosis == "correct" and all(map(is_met, scene)),
        metrics={name: float(value) for name, value in measured.items() if value is not None},
        labels=labels,
        details=details_of(trace.record, opening.diagnosis, bool(opening.readable), chance),
        checks=(*_checks(stages), *scene),
        failures=all_failures(trace),
    )


def _scan(
    record: Record, context: ReaderContext, step: int, readings: Readings
) -> tuple[list[FrameReading], int | None]:
    """Return the probes' readings of a step's frames, in order, and its number of hard cuts if it is a clip."""
    view, shots, frames, cuts = record.steps[step].view, shots_of(record, step), list[FrameReading](), 0
    sought = (probe for probe in view.probes if isinstance(probe, Swatch)) if view and step == GAP else ()
    colours = tuple(probe.colours["seen"] for probe in sought if probe.path.startswith("in_sight."))
    for number, shot in enumerate(shots):
        is_read = view and (step != REVEAL or shot is shots[-1])
        indices = indices_at(shot, _SHARES[step]) if is_read else ()
        follows = record.frames[step - 1] if step > SETUP and number == 0 else None
        found = context.read(
            ClipScanner(), ClipToScan(shot=shot, view=view, indices=indices, colours=colours, follows=follows)
        )
        frames += [found.frames[index] for index in (indices if step == REVEAL else found.frames)]
        cuts += found.cuts
    last = [readings.frames[step]] if view and not (frames and step == REVEAL) else []
    return frames + last, cuts if shots else None


def _checks(stages: Stages) -> Iterator[CheckResult]:
    def verdict(holds: bool | None, otherwise: Verdict) -> Verdict:
        return otherwise if holds is None else "pass" if holds else "fail"

    if hiding := stages.hiding:
        is_hidden = None if hiding.leak is None else not hiding.leak
        yield CheckResult(check="setup", step=SETUP, verdict=verdict(hiding.setup, "unknown"), note=hiding.setup_note)
        yield CheckResult(check="hidden", step=GAP, verdict=verdict(is_hidden, "unknown"), note=hiding.leak_note)
    for name in ("move", "readable", "inside"):
        note = stages.opening.note if name == "inside" else None
        found = verdict(getattr(stages.opening, name), "inapplicable")
        yield CheckResult(check=name, step=REVEAL, verdict=found, note=note)
