"""What every hosted agent does around its provider's own request."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, Literal, TypeVar

from pybase64 import b64encode_as_string
from pydantic import Field, PositiveInt, model_validator

from ...core import Conversation, Image, Observation, Reply, Tool, ToolCall, Usage
from ..clients import Client, Connection
from ..failures import ContextOverflowError, Json, RejectedError
from ..hosted import Hosted
from . import json_actions, structured
from .context import Context, fit, over_defaults

NOT_RUN = "Not run. See the last result."
"""The result of every call but the last, when a reply made several."""


class ChatSettings(Hosted):
    actions: Literal["tools", "json"] = Field(default="tools", description="Native tool calls, or JSON in text.")
    max_tokens: PositiveInt | None = Field(default=None, description="The cap on one reply, reasoning included.")
    effort: str | None = Field(default=None, description="Reasoning effort, such as low or high.")
    context: Context = Context()

    @model_validator(mode="before")
    @classmethod
    def _over_the_providers_limits(cls, data: Any) -> Any:
        return over_defaults(data, cls.model_fields["context"].default)


S = TypeVar("S", bound=ChatSettings)


class ChatAgent(ABC, Generic[S]):
    sdk: ClassVar[Literal["openai", "anthropic"]]

    def __init__(self, settings: S) -> None:
        self.settings = settings
        self.client = self.connect()

    def connect(self) -> Connection:
        return Client(self.sdk, self.settings)

    def reply(self, conversation: Conversation) -> Reply:
        as_text = self.settings.actions == "json"
        fitted, folded = fit(conversation, self.settings.context)
        form = None if as_text else structured.form_of(conversation)
        if form:
            body = self.asking_for(form, self.with_extras(self.request(structured.without_tools(fitted))))
        else:
            body = self.with_extras(self.request(json_actions.without_tools(fitted) if as_text else fitted))
        try:
            with self.client.sorted_failures():
                reply = self.send(body)
        except ContextOverflowError as error:
            if not conversation.turns and re.search(r"max_\w*tokens", str(error)):
                raise RejectedError(str(error)) from None  # The cap alone leaves no room, whatever the model does.
            reply = Reply(ending="context_overflow", raw={"error": str(error)}, usage=Usage(usd=0.0))
        reply = structured.with_call(reply, form) if form else json_actions.with_call(reply) if as_text else reply
        return reply.model_copy(update={"folded": folded})

    def with_extras(self, body: Json) -> Json:
        return body | self.settings.extra_body

    @abstractmethod
    def request(self, conversation: Conversation) -> Json: ...

    @abstractmethod
    def asking_for(self, form: Tool, body: Json) -> Json:
        """The request, with the provider's own way to hold the reply to a schema."""

    @abstractmethod
    def send(self, body: Json) -> Reply: ...


def exchanges(conversation: Conversation) -> Iterator[tuple[tuple[ToolCall, ...], Observation, Reply | None]]:
    """Each observation, between the calls that it answers and the reply that it got."""
    calls: tuple[ToolCall, ...] = ()
    for turn in conversation.turns:
        yield calls, turn.observation, turn.reply
        calls = turn.reply.calls
    yield calls, conversation.observation, None


def encoded(image: Image) -> str:
    return b64encode_as_string(image.read())


def data_url(image: Image) -> str:
    return f"data:{image.media_type};base64,{encoded(image)}"


def openai_usage(usage: Json | None, inputs: str, outputs: str) -> Usage | None:
    """Both OpenAI interfaces count alike, under different names."""
    if not usage:
        return None
    input_details, output_details = usage.get(f"{inputs}_details") or {}, usage.get(f"{outputs}_details") or {}
    return Usage(
        input_tokens=usage.get(inputs) or 0,
        output_tokens=usage.get(outputs) or 0,
        cached_tokens=input_details.get("cached_tokens") or 0,
        cache_write_tokens=input_details.get("cache_write_tokens") or 0,
        reasoning_tokens=output_details.get("reasoning_tokens") or 0,
    )
