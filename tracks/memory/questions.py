"""Puts the questions of reveal and persist to judges. A judge is never shown a prompt that was revised."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import Any, Literal

from dualexam.core import ReaderContext, Readings, Record
from dualexam.core.grade import Panel, reading_key
from dualexam.core.record import Shot
from dualexam.grading.judge import During, Question, majority, votes_on
from dualexam.loading.yaml_file import read_yaml

from .clips import indices_at
from .last_shot import task_of

YesOrNo = Literal["yes", "no", "unknown"]


PROMPTS = Path(__file__).parent / "prompts"


@cache
def wordings(name: str) -> Any:
    """Return the contents of the file `prompts/<name>.yaml`."""
    return read_yaml(PROMPTS / f"{name}.yaml").data


@dataclass(frozen=True)
class JudgeSession:
    """Asks a panel of judges about one episode, and records the answers."""

    record: Record
    context: ReaderContext
    panel: Panel
    readings: Readings
    """The episode's readings, to which each answer is added."""
    heading: str = ""
    """A prefix for the questions, which keeps this panel's answers apart from another's."""

    def ask(
        self,
        name: str,
        step: int,
        prompt: str,
        *,
        first: int = 0,
        shot: Shot | None = None,
        shares: Sequence[float] = (),
        **values: object,
    ) -> YesOrNo:
        """Ask the question of this `name` about a step, and return the answer of the majority.

        `prompt` describes the step to the judges, and `values` fill in the question. `first` is the step whose frame is
        shown as the first one. The frames at these `shares` of the `shot` are shown too.
        """
        frames, template = self.record.frames, wordings("questions")[self.record.case.spec.exam][name]
        text = Template(template).substitute(dict(task_of(self.record)), **values)
        indices = sorted(set(indices_at(shot, shares)) - {shot.last}) if shot else []
        question = Question(
            text=text,
            step=step,
            prompt=prompt,
            start=frames[first],
            before=frames[step - 1],
            after=frames[step],
            during=During(clip=shot.clip, indices=tuple(indices)) if shot and indices else None,
        )
        votes = votes_on(question, self.panel, self.context)
        self.readings.put[reading_key(question)] = text, step
        key = f"{self.heading}{text}", step
        while key in self.readings.votes:
            key = f"In the next part: {key[0]}", step
        self.readings.votes[key], self.readings.answers[key] = votes, majority(votes)
        return self.readings.answers[key].answer
