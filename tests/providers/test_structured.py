"""An answer in a given form, from each hosted provider."""

import json
from typing import Literal

import pytest
from loopback import Answer, players
from pydantic import Field

from dualexam.core import Action, Conversation, Text
from dualexam.core.actions import tool_for
from dualexam.loading.config import resolve
from dualexam.loading.yaml_file import Document

PROVIDERS = ["openai", "openai-compatible", "anthropic", "google"]
GIVEN = {"reason": "It is open.", "answer": "yes"}


class Verdict(Action):
    """Answer."""

    reason: str = Field(default="", max_length=200)
    answer: Literal["yes", "no"]


def ask(server, provider, **settings):
    agent = resolve("judge", server.model(provider, **settings), Document(None)).build()
    question = (Text(text="Is it open?"),)
    return agent.reply(
        Conversation(id="1", briefing="Judge.", tools=(tool_for(Verdict),), observation=question, structured=True)
    )


@pytest.mark.parametrize("actions", ["tools", "json"])
@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_answer_is_asked_for_by_schema_and_comes_back_as_one_call(server, provider, actions):
    server.policy = lambda asked: players.act(asked, "verdict", **GIVEN)
    (call,), (asked,) = ask(server, provider, actions=actions).calls, server.asked
    assert call.name == "verdict"
    assert json.loads(call.arguments) == GIVEN
    assert "tools" not in asked.body
    if actions == "json":
        assert asked.form is None
        assert '{"action": "verdict"' in asked.system
    else:
        assert list(asked.form["properties"]) == asked.form["required"] == ["reason", "answer"]


def test_the_form_leaves_the_effort_in_place(server):
    server.policy = lambda asked: Answer([("verdict", GIVEN)])
    ask(server, "anthropic", effort="low")
    assert set(server.asked[0].body["output_config"]) == {"effort", "format"}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_answer_that_was_cut_off_is_no_call(server, provider):
    server.policy = lambda asked: Answer(text='{"reason": "It', stop="length")
    reply = ask(server, provider)
    assert reply.calls == ()
    assert reply.ending == "output_limit"


def test_the_answer_is_found_when_a_server_ignores_the_schema(server):
    server.policy = lambda asked: Answer(text=f'<think>{{"answer": "no"}}</think>```json\n{json.dumps(GIVEN)}\n```')
    assert json.loads(ask(server, "openai-compatible").calls[0].arguments) == GIVEN
