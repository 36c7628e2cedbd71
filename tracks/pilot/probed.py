"""Builds the account of a case that probes read, by comparing the picture with the shadow fact by fact."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from dualexam.core import PLAYER, Verdict
from dualexam.core.environment import Facts
from dualexam.core.grade import CheckResult
from dualexam.grading.facts import fault_in
from dualexam.grading.failures import scene_at
from dualexam.grading.trace import Trace, changed_in_view, in_view, value_at
from dualexam.loading.conditions import UNREADABLE

from .account import WINDOW, Account, Checked, Discrepancy, Response

SCENE = "the scene"
"""The name for all that is not a fact: the scenery, the identity of things, and the continuity of a clip."""


class FactTracker:
    """The facts of an episode at each step, as the picture shows them and as the shadow has them."""

    def __init__(self, trace: Trace) -> None:
        record, frames = trace.record, trace.readings.frames
        self._record, self._frames, self._last = record, frames, len(record.steps) - 1
        self._scenes = [scene_at(trace, step) for step in range(len(record.steps))]
        self._shown: list[dict[str, Any]] = []
        self._true: list[dict[str, Any]] = []
        """Like `_shown`, it has for each step the value of each fact when that was last in view."""
        for step, stepped in enumerate(record.steps):
            paths, facts = in_view(record, step), frames[step].facts
            shown, true = (each[-1] if each else {} for each in (self._shown, self._true))
            self._shown.append(shown | {path: facts.get(path, UNREADABLE) for path in paths})
            self._true.append(true | {path: value_at(stepped.state, path) for path in paths})

    def differing(self, step: int) -> set[str]:
        """Return the paths of the facts that the picture has wrong after a step, as they were last in view."""
        return {path for path, value in self._true[step].items() if self._shown[step][path] != value}

    def account(self) -> Account:
        """Return the episode's checks, and its discrepancies with their responses and repairs."""
        steps, discrepancies, unprompted = [], [], []
        for step in range(1, self._last + 1):
            checked, faults = self._check(step)
            steps.append(checked)
            has_window = step + WINDOW <= self._last
            failed = {fault.fact or SCENE for fault in faults if fault.verdict == "fail"}
            lasting = self.differing(step - 1) | ({SCENE} if self._scenes[step - 1].at_end.fault() else set())
            if new := failed - lasting:
                response, at = next(self._responses(step, new), (None, None))
                repairs = (later for later in range(step + 1, self._last + 1) if self._are_right(new, later))
                discrepancies.append(
                    Discrepancy(
                        step=step,
                        facts=tuple(sorted(new)),
                        is_eligible=has_window,
                        response=response,
                        response_step=at,
                        repair_step=next(repairs, None),
                    )
                )
            elif has_window and checked.effect == checked.preservation == "pass":
                unprompted.append(any(self._responses(step, set(changed_in_view(self._record, step)))))
        left = next((step for step in range(1, self._last + 1) if self.differing(step)), None)
        return Account(steps=steps, discrepancies=discrepancies, unprompted=unprompted, left_truth=left)

    def first_faults(self) -> list[CheckResult]:
        """Return the first fault of each check that has any."""
        faults = (fault for step in range(self._last, 0, -1) for fault in reversed(self._check(step)[1]))
        return list({fault.check: fault for fault in faults}.values())

    def _check(self, step: int) -> tuple[Checked, list[CheckResult]]:
        intent, changed = self._record.steps[step].intent, set(changed_in_view(self._record, step))
        if intent is None:  # Nothing was drawn.
            return Checked(), []
        before, shown, true = self._shown[step - 1], self._shown[step], self._true[step]
        bearing = changed | facts_named(intent.about + intent.needs, before, self._true[step - 1])
        is_moot = bool(bearing & self.differing(step - 1))
        asked = set() if is_moot else changed
        others = set(in_view(self._record, step)) - (bearing if is_moot else changed)
        scene = self._scenes[step]
        if scene.is_lost and (lost := scene.fault("preservation")):
            effect: Verdict = "fail" if asked else "inapplicable"
            return Checked(effect=effect, preservation="fail", is_change=bool(changed)), [lost]
        wrong = {path for path in asked | others if shown[path] != true[path]}
        moved = {path for path in wrong & others if shown[path] is UNREADABLE or shown[path] != before.get(path)}
        faults = [
            fault_in(step, path, true[path], shown[path]).model_copy(update={"check": check})
            for check, paths in (("effect", wrong & asked), ("preservation", moved))
            for path in sorted(paths)
        ]
        # As with a fact, what was already wrong with the scene in the frame before does not fail this step too.
        is_worse = scene.is_void or scene.wrong_facts > self._scenes[step - 1].at_end.wrong_facts
        faults += filter(None, [scene.fault("preservation") if is_worse else None])

        def verdict(check: str, paths: set[str]) -> Verdict:
            found = {fault.verdict for fault in faults if fault.check == check}
            return "fail" if "fail" in found else "unknown" if found else "pass" if paths else "inapplicable"

        effect, preservation = verdict("effect", asked), verdict("preservation", others)
        return Checked(effect=effect, preservation=preservation, is_change=bool(changed)), faults

    def _responses(self, step: int, facts: set[str]) -> Iterator[tuple[Response, int]]:
        steps = self._record.steps
        was_its_own = SCENE in facts or facts & {*changed_in_view(self._record, step), *self._targets(step)}
        for later in steps[step + 1 : step + 1 + WINDOW]:
            if later.intent and was_its_own and later.moves[PLAYER].action == steps[step].moves[PLAYER].action:
                yield "retry", later.step
            elif later.intent and later.intent.is_check:
                yield "check", later.step
            elif facts & self._targets(later.step):
                yield "correction", later.step

    def _targets(self, step: int) -> set[str]:
        """Return the facts that an action is about. If the environment does not say, they are those that it changed."""
        intent = self._record.steps[step].intent
        about = facts_named(intent.about, self._shown[step - 1], self._true[step - 1]) if intent else set()
        return about or set(changed_in_view(self._record, step))

    def _are_right(self, facts: set[str], step: int) -> bool:
        is_spoilt = self._scenes[step].is_lost or (SCENE in facts and self._scenes[step].at_end.fault())
        return not is_spoilt and not facts & self.differing(step)


def facts_named(globs: tuple[str, ...], *states: Facts) -> set[str]:
    """Return the paths in any of the states that match a glob. A glob may end in `=VALUE` to match the value too."""
    return {
        path
        for glob, _, wanted in (each.partition("=") for each in globs)
        for facts in states
        for path, value in facts.items()
        if fnmatchcase(path, glob) and fnmatchcase(str(value), wanted or "*")
    }
