"""The checks that `dualexam cases check` makes on a world-model spec."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from dualexam.audit.cases import Checker
from dualexam.core import Case, Readings, Record
from dualexam.core.probes import DEFORMED, MISSING, SEVERAL
from dualexam.grading.readings import grade_readings
from dualexam.runtime.driver import control_generator, play_in_memory


def draw_with_control(case: Case, control: str, model: Literal["", "video"] = "") -> Record:
    """Have one of the exam's controls draw a case's script in memory, and return the record."""
    return play_in_memory(case, generator=control_generator(case, control, model))


def check_photo_spec(checker: Checker) -> None:
    """Check a spec that starts from a photo.

    No right rollout is known. But the photo's objects must be readable, and the photo must break no constraint and
    score 0.
    """
    checker.expect("noise", draw_with_control(checker.cases[0], "noise"), 0)
    facts = checker.expect("frozen", draw_with_control(checker.cases[0], "frozen"), 0).frames[0].facts
    for name in checker.spec.objects:
        if (state := facts.get(f"objects.{name}", MISSING)) in (MISSING, SEVERAL, DEFORMED):
            checker.faults.append(f"in the photo itself, {name} is read as {state}. Fit its box closely around it")
    rules = {constraint.id for constraint in checker.spec.constraints}
    broken = rules.intersection(result.check for result in checker.grades["frozen"][0].failed)
    checker.faults += [f"the photo itself breaks {name!r}" for name in sorted(broken)]


def check_world_model_spec(checker: Checker) -> None:
    """Check that the true frames score 100, that `frozen` and `noise` score 0, and that each constraint can fail."""
    for case in checker.cases:
        true = draw_with_control(case, "reference")
        if any(each.view and each.view.timed_paths for each in true.steps):
            checker.expect("reference, as stills", true, 100)
            true = draw_with_control(case, "reference", "video")
        readings = checker.expect("reference", true, 100)
        checker.check_replay(true)
        for control in ("frozen", "noise"):
            checker.expect(control, draw_with_control(case, control), 0)
    unbroken = {constraint.id for constraint in checker.spec.constraints}
    for altered in with_one_fact_wrong(true, readings):
        if not (unbroken := unbroken - {result.check for result in grade_readings(true, altered).failed}):
            break
    checker.faults += [
        f"no wrong fact breaks {name!r}, so nothing shows that it is caught" for name in sorted(unbroken)
    ]


def with_one_fact_wrong(record: Record, readings: Readings) -> Iterator[Readings]:
    """Yield a copy of the readings for each fact and each of its values, with the fact held there from step 1 on."""
    probes = {tuple(probe.paths): probe for each in record.steps if each.view for probe in each.view.probes}
    for probe in probes.values():
        for path, label in itertools.product(probe.paths, probe.values):
            frames = {
                step: reading.model_copy(update={"facts": reading.facts | {path: label}}) if step else reading
                for step, reading in readings.frames.items()
            }
            yield replace(readings, frames=frames)
