"""Puts the questions of reveal and persist to judges. They are never shown a prompt that was revised."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from string import Template
from typing import Any, Literal

from ..core import Record
from ..core.shipped import shipped
from ..core.shots import Shot
from ..core.yamlfile import read_yaml
from .judge import During, Panel, Question, majority
from .last_shot import task_of
from .readings import Bench, Readings, reading_key
from .watching import indices_at

Answer = Literal["yes", "no", "unknown"]


@cache
def wordings(name: str) -> Any:
    """`tracks/memory/prompts/<name>.yaml`."""
    return read_yaml(shipped("tracks") / "memory" / "prompts" / f"{name}.yaml").data


@dataclass(frozen=True)
class Inquiry:
    record: Record
    bench: Bench
    panel: Panel
    readings: Readings
    """Each answer is added to them."""
    heading: str = ""
    """Sets this panel's questions apart from another's."""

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
    ) -> Answer:
        """`first` is the step whose frame is shown as the first, and `shares` says which of the `shot` are."""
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
        votes = [self.bench.read(judge, question) for judge in self.panel.judges]
        self.readings.put[reading_key(question)] = text, step
        key = f"{self.heading}{text}", step
        while key in self.readings.votes:
            key = f"In the next part: {key[0]}", step
        self.readings.votes[key], self.readings.answers[key] = votes, majority(votes)
        return self.readings.answers[key].answer
