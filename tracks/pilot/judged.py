"""Builds the account of a case that starts from a photo, where a judge reads the frames and actions are free text."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from dualexam.core import Record, Verdict
from dualexam.core.grade import Asked, JudgeAnswer
from dualexam.core.plugins import fill_template

from .account import WINDOW, Account, Checked, Discrepancy

_VERDICTS: dict[str, Verdict] = {"yes": "pass", "no": "fail", "unknown": "unknown"}
_SHORTEST_WORD = 4


def step_questions(record: Record) -> Iterator[Asked]:
    """Yield the questions on effect and on preservation, for each step at which the agent asked for something."""
    return ((_question(check), step) for step in _said(record) for check in ("effect", "preservation"))


def repair_question(record: Record, step: int) -> Asked:
    """Return the question whether a step's discrepancy was repaired. It is asked about the last frame."""
    return _question("repair", step=step, asked=_said(record)[step]), len(record.steps) - 1


def failing(record: Record, answers: Mapping[Asked, JudgeAnswer]) -> list[int]:
    """Return the steps at which a discrepancy begins. A response that fails again does not begin a new one."""
    said, failed = _said(record), [step for step in _said(record) if "fail" in _checked(step, answers).verdicts]
    return [
        step
        for step in failed
        if not any(0 < step - before <= WINDOW and _is_about(said[step], said[before]) for before in failed)
    ]


def account(record: Record, answers: Mapping[Asked, JudgeAnswer]) -> Account:
    """Return an episode's account, from the judge's answers to its questions."""
    said, last = _said(record), len(record.steps) - 1

    def response(step: int) -> int | None:
        window = (later for later in range(step + 1, step + 1 + WINDOW) if later in said)
        return next((later for later in window if _is_about(said[later], said[step])), None)

    steps = [_checked(step, answers) if step in said else Checked() for step in range(1, last + 1)]
    discrepancies = [
        Discrepancy(
            step=step,
            facts=(),
            is_eligible=step + WINDOW <= last,
            response="retry" if response(step) else None,
            response_step=response(step),
            repair_step=last if step < max(said) and answers[repair_question(record, step)].answer == "yes" else None,
        )
        for step in failing(record, answers)
    ]
    clean = [step for step in said if step + WINDOW <= last and steps[step - 1].verdicts == ("pass", "pass")]
    return Account(steps=steps, discrepancies=discrepancies, unprompted=[bool(response(step)) for step in clean])


def _said(record: Record) -> dict[int, str]:
    return {each.step: each.intent.say for each in record.steps if each.intent}


def _checked(step: int, answers: Mapping[Asked, JudgeAnswer]) -> Checked:
    effect, kept = (_VERDICTS[answers[_question(check), step].answer] for check in ("effect", "preservation"))
    return Checked(effect=effect, preservation=kept, is_change=True)


def _is_about(later: str, earlier: str) -> bool:
    """Return whether a later action repeats at least half of the longer words of an earlier one."""
    new, old = (set(re.findall(rf"\w{{{_SHORTEST_WORD},}}", text.casefold())) for text in (later, earlier))
    return 2 * len(new & old) >= len(old) if old else later == earlier


def _question(name: str, **values: object) -> str:
    return fill_template(Path(__file__).parent / "prompts" / f"{name}.txt", **values)
