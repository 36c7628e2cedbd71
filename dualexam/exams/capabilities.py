"""Which cases a generator can take, and what is said before a run about those that it cannot."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from ..core import Case, Cue
from ..core.inventory import inventory
from ..media.poses import has_keys
from .script import script_of
from .selection import Selection, select

_advising = threading.Lock()


def why_unfit(inputs: frozenset[str], script: Sequence[Cue]) -> str | None:
    """None if each step can be told to a generator that takes these inputs."""
    if (cue := first_untold(inputs, script)) is None:
        return None
    with _advising:
        advice = _advice(inputs)
    return f"this generator takes only {' or '.join(sorted(inputs))}, and step {cue.step} needs words. {advice}"


def survey(generator: Any, cases: Sequence[Case]) -> list[str]:
    """What will leave cases without a score, as far as can be known without a call. It needs no `prepare`."""
    scripts, found = _Scripts(cases), []
    inputs = getattr(getattr(generator, "abilities", None), "inputs", frozenset({"text"}))
    if "text" not in inputs and (unfit := [case for case in scripts if first_untold(inputs, scripts[case])]):
        reason = why_unfit(inputs, scripts[unfit[0]])
        found.append(f"{len(unfit)} of {len(cases)} cases are unsupported, such as {unfit[0]}: {reason}")
    return [*found, *generator.survey(scripts)] if hasattr(generator, "survey") else found


class _Scripts(Mapping[str, Sequence[Cue]]):
    """By case, each written when it is first asked for. One that cannot be is empty, and its episode says why."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = {case.id: case for case in cases}
        self._written: dict[str, Sequence[Cue]] = {}

    def __getitem__(self, name: str) -> Sequence[Cue]:
        case = self._cases[name]
        if name not in self._written:
            try:
                self._written[name] = () if case.environment.missing() else script_of(case)
            except Exception:
                self._written[name] = ()
        return self._written[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cases)

    def __len__(self) -> int:
        return len(self._cases)


def first_untold(inputs: frozenset[str], script: Sequence[Cue]) -> Cue | None:
    return next((cue for cue in script if not any(way <= inputs for way in _ways_to_tell(cue))), None)


def _ways_to_tell(cue: Cue) -> list[set[str]]:
    """Each holds the inputs that it takes together."""
    ways = [{"text"}, set(cue.controls) or {"text"}]
    if cue.camera and cue.camera.is_whole_step:
        ways += [{"poses"}, {"keys"}] if has_keys(cue.camera) else [{"poses"}]
    return ways


@cache
def _advice(inputs: frozenset[str]) -> str:
    return what_fits(inputs, select(Selection("wm")))


def what_fits(inputs: frozenset[str], cases: Sequence[Case]) -> str:
    """Names the suites, scenarios and specs that can be taken whole. A spec's first case stands for the rest."""
    firsts = [case for case in cases if case.index == 1]
    scripts = _Scripts(firsts)
    fit = {case.spec.id for case in firsts if scripts[case.id] and not first_untold(inputs, scripts[case.id])}
    if not fit:
        return "It can take no shipped suite or scenario, only your own specs whose steps all move the camera."
    unfit = [case for case in cases if case.spec.id not in fit]
    suites = [
        f"--suite {name}"
        for name, globs in inventory("wm").suites.items()
        if _any_in(cases, globs) and not _any_in(unfit, globs)
    ]
    whole = {case.spec.category for case in cases} - {case.spec.category for case in unfit}
    specs = {f"--case {case.spec.id}" for case in firsts if case.spec.id in fit and case.spec.category not in whole}
    return f"It can take: {', '.join([*suites, *(f'--scenario {name}' for name in sorted(whole)), *sorted(specs)])}."


def _any_in(cases: Sequence[Case], globs: Sequence[str]) -> bool:
    patterns = [pattern for glob in globs for pattern in (glob, f"{glob.rstrip('/')}/*")]
    return any(fnmatchcase(case.id, pattern) for case in cases for pattern in patterns)
