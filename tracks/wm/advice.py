"""Tells the user of a generator that takes no text which of the shipped cases it can take."""

import threading
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache

from dualexam.core import Case
from dualexam.loading.selection import Selection, select
from dualexam.loading.specs import inventory
from dualexam.providers.generators.calls import first_inexpressible
from dualexam.runtime.models import LazyScripts

_advising = threading.Lock()


def cases_for(inputs: frozenset[str]) -> str:
    """Return a sentence on the shipped cases that these kinds of input can express. The result is cached."""
    with _advising:
        return _advice(inputs)


def what_fits(inputs: frozenset[str], cases: Sequence[Case]) -> str:
    """Return a sentence that names the suites, scenarios and specs that these inputs can express in full.

    The first case of a spec stands for all its cases.
    """
    firsts = [case for case in cases if case.index == 1]
    scripts = LazyScripts(firsts)
    fit = {case.spec.id for case in firsts if scripts[case.id] and not first_inexpressible(inputs, scripts[case.id])}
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


@cache
def _advice(inputs: frozenset[str]) -> str:
    return what_fits(inputs, select(Selection("wm")))


def _any_in(cases: Sequence[Case], globs: Sequence[str]) -> bool:
    patterns = [pattern for glob in globs for pattern in (glob, f"{glob.rstrip('/')}/*")]
    return any(fnmatchcase(case.id, pattern) for case in cases for pattern in patterns)
