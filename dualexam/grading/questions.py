"""What a judge is asked about a record: the spec's own questions, and those that stand for `facts`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from string import Template

from ..core import Case, Record
from ..core.rubric import Rubric
from ..core.spec import Check, Timed
from .states import changed_in_view, in_view, value_at
from .time_forms import steps_asked

Asked = tuple[str, int]
"""A question, and the step that it is about."""


@dataclass
class FactQuestions:
    change: list[Asked] = field(default_factory=list)
    stay: list[Asked] = field(default_factory=list)
    kept: list[Asked] = field(default_factory=list)
    """One for each step's changes that still stand, when they were last in view."""
    rest: list[Asked] = field(default_factory=list)
    """Whether all that the script never changed is left as it was."""


def questions(record: Record, rubric: Rubric) -> Iterator[Asked]:
    spec, last = record.case.spec, len(record.steps) - 1
    judged = [check for check in spec.checks if spec.evidence_for(check) == "judge"]
    yield from ((text, step) for check in judged for step in steps_asked(check, last) for text in check.conditions)
    if any(check.facts for check in judged):
        asked = fact_questions(record, rubric)
        yield from (*asked.change, *asked.stay, *asked.kept, *asked.rest)


def questions_at(record: Record, rubric: Rubric, step: int) -> Iterator[tuple[Check, str]]:
    """For each check that has a verdict at this step, the question that gives it."""
    asked, last = fact_questions(record, rubric), len(record.steps) - 1
    for check in record.case.spec.checks:
        if check.facts:
            yield from ((check, text) for text, at in getattr(asked, check.facts) if at == step)
        elif step in steps_asked(check, last) and not check.in_order:
            yield check, check.conditions[0]


def fact_questions(record: Record, rubric: Rubric) -> FactQuestions:
    asked, changed_at, seen_at = FactQuestions(), dict[str, int](), dict[str, int]()

    def filled(question: str, paths: list[str]) -> str:
        facts = "; ".join(fact_in_words(record, changed_at[path], path) for path in paths)
        return Template(question).safe_substitute(facts=facts or "none")

    for stepped in record.steps[1:]:
        step, visible = stepped.step, in_view(record, stepped.step)
        for path in visible:  # What changed out of view is first asked about when it comes back.
            if value_at(stepped.state, path) != value_at(record.steps[seen_at.get(path, 0)].state, path):
                changed_at[path] = step
            seen_at[path] = step
        if changes := changed_in_view(record, step):
            changed_at |= dict.fromkeys(changes, step)
            asked.change.append((filled(rubric.change, changes), step))
        if stepped.view and not stepped.view.may_leave:
            asked.stay.append((rubric.stay, step))
    together: dict[tuple[int, int], list[str]] = {}
    for path, step in changed_at.items():
        together.setdefault((step, seen_at[path]), []).append(path)
    asked.kept = [(filled(rubric.kept, paths), step) for (_, step), paths in together.items()]
    first = in_view(record, 0)
    if at_start := [each.step for each in record.steps[1:] if each.view and each.view.paths == first]:
        paths = [path for path in first if path in changed_at]
        asked.rest = [(filled(rubric.rest, paths), at_start[-1])]
    return asked


def fact_in_words(record: Record, step: int, path: str) -> str:
    return record.steps[step].said.get(path) or f"{path} is {value_at(record.steps[step].state, path)}"


def for_a_judge(case: Case) -> Case:
    """With every check put to a judge. A written check is asked as its `question`, and left out if it has none."""
    spec = case.spec

    def converted(checks: tuple[Check, ...]) -> Iterator[Check]:
        for check in checks:
            if check.facts or spec.evidence_for(check) == "judge":
                yield check.model_copy(update={"evidence": "judge"})
            elif check.question:
                form = Timed(step=check.timed.step, holds=check.question) if check.timed else check.question
                yield check.model_copy(update={"evidence": "judge", check.form: form})

    checks = {"goals": tuple(converted(spec.goals)), "constraints": tuple(converted(spec.constraints))}
    return case.model_copy(update={"spec": spec.model_copy(update=checks)})
