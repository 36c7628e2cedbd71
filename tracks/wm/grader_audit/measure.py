"""Measures a grader, the probes or a judge, on frames whose verdicts the simulator knows."""

import itertools
import logging
import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from dualexam.core import Agent, CallError, Case, Conversation, InputError, Reply, StopRunError, Verdict
from dualexam.core.base import seed_from
from dualexam.core.errors import describe
from dualexam.core.grade import Asked, Judge
from dualexam.grading.judge import JudgeReader, current_rubric, for_a_judge, majority, question_on, questions_at
from dualexam.grading.trace import value_at
from dualexam.loading.selection import Selection, select
from dualexam.media.images import as_png
from dualexam.providers.caller import ModelCaller, ask_agent
from dualexam.report.cases import write_files
from dualexam.runtime.script import as_input_errors

from .sets import SetName
from .trials import RIGHT, Script, Trial

log = logging.getLogger(__name__)
Grader = Callable[[Trial], dict[str, Verdict]]
"""Returns each check's verdict at a trial's step."""
_MOST_CASES = 12
"""The most cases that one scenario's trials are drawn from, since each case's true frames must all be rendered."""


@dataclass(frozen=True)
class GradedTrial:
    """One trial, with the verdicts that were due and those that the grader gave."""

    scenario: str
    spec: str
    seed: str
    """The case, and the split that gives it another seed."""
    step: int
    fault: str
    augmentation: str
    kinds: dict[str, str]
    """The kind of each check, by its id."""
    due: dict[str, Verdict]
    given: dict[str, Verdict] | None
    """The grader's verdicts, or None if the judge gave no answer."""

    @property
    def checks(self) -> list[str]:
        """The checks that the trial tests: all of them for a right frame, and those that must fail for a wrong one."""
        asked = [check for check in self.due if check in (self.given or {})]
        return [check for check in asked if self.fault == RIGHT or self.due[check] != "pass"]

    def errs(self, check: str) -> bool:
        """Return whether the grader failed a right frame, or passed a wrong one, on this check."""
        return ((self.given or {}).get(check) == "pass") != (self.fault == RIGHT)

    @property
    def is_error(self) -> bool:
        """Whether the grader erred. A wrong frame that no check could catch counts as accepted, whatever was read."""
        return any(map(self.errs, self.checks)) or (self.fault != RIGHT and not self.checks)


@dataclass(frozen=True)
class Sampling:
    """The trials that a grader is measured on."""

    frames: int
    """The number of right trials for each scenario. There are as many wrong ones."""
    seed: int = 0
    which: SetName = "first"
    is_clips: bool = False
    """Whether each trial is a whole clip, with any fault somewhere within it."""


def by_probes(trial: Trial) -> dict[str, Verdict]:
    """Return the verdicts that the probes give a trial."""
    return trial.verdicts(*trial.read())


def by_judges(judges: Sequence[tuple[Agent, ModelCaller]]) -> Grader:
    """Return a grader that takes the majority of these judges, each of which is called through its caller."""

    def ask(judge: Agent, caller: ModelCaller, asked: Asked, conversation: Conversation) -> Reply:
        return ask_agent(caller, judge, conversation, lambda error: None)

    readers = [JudgeReader(Judge("", partial(ask, *judge)), current_rubric()) for judge in judges]

    def grade(trial: Trial) -> dict[str, Verdict]:
        record, step = trial.record, trial.step
        record.case = for_a_judge(record.case)
        if step > 1:  # A generator's previous frame would be as imperfect as this one.
            record.frames[step - 1] = trial.augmentation.frame(trial.script.true_frame(step - 1))
        verdicts: dict[str, Verdict] = {}
        for check, text in questions_at(record, current_rubric(), step):
            answer = majority(
                [reader.read(question_on(record, step, text, current_rubric())) for reader in readers]
            ).answer
            is_wanted = (answer == "yes") != (check.form == "never")
            verdicts[check.id] = "unknown" if answer == "unknown" else "pass" if is_wanted else "fail"
        return verdicts

    return grade


def measure(
    cases: Sequence[Case], grader: Grader, sampling: Sampling, concurrency: int | None, keep: Path | None
) -> Iterator[GradedTrial]:
    """Make and grade the trials of each scenario, and yield the results. Misgraded frames are written to `keep`.

    Raises `InputError` if a case has no simulator that probes read, or cannot run on this machine.
    """
    frames, seed = sampling.frames, sampling.seed
    by_scenario: dict[str, list[Case]] = {}
    for case in {case.spec.id: case for case in sorted(cases, key=lambda case: case.id)}.values():
        by_scenario.setdefault(case.spec.category, []).append(case)
    for case in cases:
        _check(case)
    shipped = {case.spec.environment: case for case in select(Selection("wm")) if not case.environment.missing()}

    @lru_cache(maxsize=64)
    def scripts(scenario: str, number: int) -> Script:
        return Script(_fresh_case(by_scenario[scenario], number, seed), sampling.which)

    def grade(scenario: str, number: int, is_right: bool) -> GradedTrial | None:
        rng = np.random.default_rng(seed_from(seed, scenario, number, is_right))
        script = scripts(scenario, number // math.ceil(frames / _MOST_CASES))
        others = [case for environment, case in shipped.items() if environment != script.case.spec.environment]
        faults = [RIGHT] if is_right else map(str, rng.permutation(script.faults(in_clips=sampling.is_clips)))
        with as_input_errors(script.case):
            trial = next(
                filter(None, (script.trial(fault, rng, others, is_clip=sampling.is_clips) for fault in faults)), None
            )
        return _graded(trial, grader, keep, f"{scenario}-{number}") if trial else None

    pool = ThreadPoolExecutor(concurrency or os.cpu_count())
    try:
        for scenario in by_scenario:
            log.info(
                "Grading %d right and %d wrong %s of %s",
                frames,
                frames,
                "clips" if sampling.is_clips else "frames",
                scenario,
            )
            jobs = list(itertools.product(range(frames), (True, False)))
            yield from filter(None, pool.map(partial(grade, scenario), *zip(*jobs, strict=True)))
    finally:
        pool.shutdown(cancel_futures=True)


def _fresh_case(specs: Sequence[Case], number: int, seed: int) -> Case:
    """Return a new case of one of the specs. It is in a split of its own, so that no public case has its seed."""
    return specs[number % len(specs)].model_copy(update={"index": number // len(specs) + 1, "split": f"audit-{seed}"})


def _check(case: Case) -> None:
    if case.spec.environment is None or case.spec.judged:
        raise InputError(f"{case.spec.id} has no simulator that probes read, so its truth is not known", file=case.file)
    if lacking := case.environment.missing():
        raise InputError(f"{case.spec.id} cannot run here: {'; '.join(lacking)}", code="missing_dependency")


def _graded(trial: Trial, grader: Grader, keep: Path | None, name: str) -> GradedTrial:
    case = trial.script.case
    try:
        given = grader(trial)
    except StopRunError:
        raise
    except CallError as error:
        log.warning("%s, step %d: %s", case.id, trial.step, describe(error))
        given = None
    failed: dict[str, Verdict] = {check: verdict for check, verdict in (given or {}).items() if verdict != "pass"}
    due = failed if trial.is_painted and failed else trial.due
    kinds: dict[str, str] = {check.id: case.spec.kind_of(check) for check in case.spec.checks}
    seed = f"{case.id} in {case.split}"
    graded = GradedTrial(
        case.spec.category, case.spec.id, seed, trial.step, trial.fault, str(trial.augmentation), kinds, due, given
    )
    if keep and given is not None and graded.is_error:
        files = {"png": as_png(trial.frame), "true.png": as_png(trial.script.true_frame(trial.step))}
        files["txt"] = _explanation(trial, graded, grader is by_probes).encode()
        if trial.shot:
            files["mp4"] = trial.shot.clip.read()
        write_files({keep / f"{name}-{trial.fault}.{suffix}": data for suffix, data in files.items()})
    return graded


def _explanation(trial: Trial, graded: GradedTrial, is_probed: bool) -> str:
    """Return a text that explains a misgraded trial."""
    stepped = trial.script.record.steps[trial.step]
    assert stepped.view is not None and stepped.cue is not None
    lines = [f"{graded.seed}, step {trial.step}", stepped.cue.prompt, graded.augmentation]
    lines += [f"{check}: {(graded.given or {}).get(check)}, and should be {due}" for check, due in graded.due.items()]
    if is_probed:
        reading, clip = trial.read()
        truth = {path: value_at(stepped.state, path) for path in stepped.view.paths + stepped.view.timed_paths}
        read = {path: reading.facts.get(path) for path in truth if reading.facts.get(path) != truth[path]}
        differing = [f"{path} reads {value!r}, and the true step has {truth[path]!r}" for path, value in read.items()]
        lines += ["the scene is lost"] if reading.lost else differing
        lines += [f"{each.type}: {each.note}" for each in (*reading.findings, *(clip.findings if clip else ()))]
    return "\n".join(lines) + "\n"
