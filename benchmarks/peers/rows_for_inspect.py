"""A file of questions, for Inspect AI."""

from inspect_ai import Task, task
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.scorer import match
from inspect_ai.solver import generate


@task
def rows(file: str):
    return Task(
        dataset=json_dataset(file, FieldSpec(input="question", target="answer")), solver=generate(), scorer=match()
    )
