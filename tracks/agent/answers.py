"""Checks an agent's final answer with a judge, or with a Python function of the user's."""

import json
import numbers
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import JsonValue

from dualexam.core import Case, Conversation, Frozen, InvalidError, ReaderContext, Readings, Record, Text
from dualexam.core.actions import tool_for
from dualexam.core.grade import Judge, JudgeAnswer, reading_key
from dualexam.core.observations import Part
from dualexam.core.plugins import fill_template, load_function
from dualexam.grading.files import Findings
from dualexam.grading.judge import ask_until_answered, majority
from dualexam.grading.trace import Trace

_PROMPTS = Path(__file__).with_name("prompts")
_NO_ANSWER = JudgeAnswer(answer="no", reason="no answer was given")


class AnswerToJudge(Frozen):
    """The evidence for `AnswerJudge`: a task, an agent's answer to it, and a question about that answer."""

    task: str
    attachments: tuple[Part, ...]
    answer: str
    question: str


class AnswerJudge:
    """A reader that puts a question about an answer to one judge."""

    reading = JudgeAnswer

    def __init__(self, judge: Judge, step: int) -> None:
        self.version, self._ask, self._step = judge.version, judge.ask, step

    def read(self, evidence: AnswerToJudge) -> JudgeAnswer:
        """Ask the judge. Raises `InvalidError` if it gives no verdict, or if only stored verdicts may be used."""
        if self._ask is None:
            raise InvalidError("the judge's verdict on the answer is not stored. `dualexam resume` asks for it")
        answer = evidence.answer.replace("</given>", "</ given>")  # An answer must not be able to close its own tag.
        shown = {"task": evidence.task, "answer": answer, "question": evidence.question}
        conversation = Conversation(
            id=self.version,
            briefing=fill_template(_PROMPTS / "judge-briefing.txt"),
            tools=(tool_for(JudgeAnswer),),
            observation=(*evidence.attachments, Text(text=fill_template(_PROMPTS / "judge-question.txt", **shown))),
            structured=True,
        )
        ask = partial(self._ask, (evidence.question, self._step), conversation)
        return ask_until_answered(JudgeAnswer, ask, "verdict", " (one with no structured output needs `actions: json`)")


class AnswerToCheck(Frozen):
    """The evidence for `FunctionReader`. The case's hash covers its row and the function's file."""

    case: str
    function: str
    answer: JsonValue


class FunctionReader:
    """A reader that calls a user's function. Its readings are `Findings`, so that a bundle never has it run."""

    version = "function/1"
    reading = Findings

    def __init__(self, case: Case) -> None:
        self._case = case

    def read(self, evidence: AnswerToCheck) -> Findings:
        """Return the credit that the function gives. Raises `InvalidError` unless that is from 0 to 1."""
        function = load_function(evidence.function, beside=self._case.file.parent)
        credit = function(evidence.answer, self._case.row.model_dump()["values"] if self._case.row else {})
        if not isinstance(credit, numbers.Real | np.bool_) or not 0 <= float(credit) <= 1:
            raise InvalidError(f"{evidence.function} must return True, False or a number from 0 to 1, not {credit!r}")
        return Findings(value={"credit": float(credit)})


def with_checked_answer(readings: Readings, record: Record, context: ReaderContext) -> Readings:
    """Return the readings with the verdicts of judges and functions. `own` has the credit that each function gave."""
    case, last = record.case, len(record.steps) - 1
    questions, functions = case.spec.conditions_on("judge"), case.spec.conditions_on("function")
    if not questions and not functions:
        return readings
    answer, credits = Trace(record, readings).answer, dict.fromkeys(functions, 0.0)
    if answer in (None, ""):
        return replace(readings, answers={(each, last): _NO_ANSWER for each in (*questions, *functions)}, own=credits)
    for written in questions:
        evidence = AnswerToJudge(
            task=case.instruction,
            attachments=case.row.attachments if case.row else (),
            answer=answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False),
            question=case.row.questions[written] if case.row else written,
        )
        readings.put[reading_key(evidence)] = evidence.question, last
        votes = [context.read(AnswerJudge(judge, last), evidence) for judge in context.needed_panel().judges]
        readings.votes[evidence.question, last], readings.answers[written, last] = votes, majority(votes)
    for name in functions:
        found = context.read(FunctionReader(case), AnswerToCheck(case=case.hash, function=name, answer=answer))
        credits[name] = credit = float(str(found.value["credit"]))
        verdict = JudgeAnswer(answer="yes" if credit == 1 else "no", reason=f"it gave {credit:g}")
        readings.answers[name, last] = verdict
    return replace(readings, own=credits)
