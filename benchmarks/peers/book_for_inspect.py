"""The task, for Inspect AI."""

import base64

import pages
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import includes
from inspect_ai.solver import solver
from inspect_ai.tool import tool


def shown(book: int, page: int) -> list:
    png = pages.picture(book, page)
    images = [ContentImage(image=f"data:image/png;base64,{base64.b64encode(png).decode()}")] if png else []
    return [ContentText(text=pages.text(book, page)), *images]


@tool
def look(book: int):
    async def execute(page: int):
        """Turn to a page.

        Args:
            page: Its number.
        """
        return shown(book, page)

    return execute


@solver
def read():
    async def solve(state, generate):
        state.messages.append(ChatMessageUser(content=shown(state.sample_id, 0)))
        state.tools = [look(state.sample_id)]
        return await generate(state)

    return solve


@task
def book(episodes: int):
    samples = [Sample(id=number, input=pages.INSTRUCTION, target="done") for number in range(1, episodes + 1)]
    return Task(dataset=samples, solver=read(), scorer=includes())
