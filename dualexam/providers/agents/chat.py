"""What every hosted agent does around its provider's own request."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, Literal, TypeVar

from pybase64 import b64encode_as_string
from pydantic import Field, PositiveInt, model_validator

from ...core import Conversation, Image, Observation, Reply, Tool, ToolCall, Usage
from ...core.errors import describe
from ..context import Context, check_overflow, check_whole, fit, over_defaults
from ..errors import BrokenCallError, ContextOverflowError, JsonBody
from ..hosted import Client, Connection, HostedSettings
from ..pricing import count_at
from . import json_actions
from .json_actions import form_of, with_form_call, without_form

NOT_RUN = "Not run. See the last result."
"""The result of every call but the last, when a reply made several."""


class ChatSettings(HostedSettings):
    actions: Literal["tools", "json"] = Field(default="tools", description="Native tool calls, or JSON in text.")
    max_tokens: PositiveInt | None = Field(default=None, description="The cap on one reply, reasoning included.")
    effort: str | None = Field(default=None, description="Reasoning effort, such as low or high.")
    context: Context = Context()

    @model_validator(mode="before")
    @classmethod
    def _over_the_providers_limits(cls, data: Any) -> Any:
        return over_defaults(data, cls.model_fields["context"].default)

    @property
    def reply_cap(self) -> int | None:
        """The cap on one reply that the server is sent, which `extra_body` may set."""
        return count_at(self.extra_body, "max_tokens", "max_completion_tokens", "max_output_tokens") or self.max_tokens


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
        form = None if as_text else form_of(conversation)
        sent = without_form(fitted) if form else json_actions.without_tools(fitted) if as_text else fitted
        body = self.with_extras(self.request(sent))
        try:
            with self.client.sorted_failures():
                reply = self.send(self.asking_for(form, body) if form else body)
        except ContextOverflowError as error:
            check_overflow(str(error), self.settings.reply_cap, is_first_call=not conversation.turns)
            reply = Reply(ending="context_overflow", raw={"error": describe(error)}, usage=Usage(usd=0.0))
        except BrokenCallError as error:
            reply = Reply(text=f"(The server could not parse this reply. {describe(error)})")
        check_whole(sent, reply)
        reply = with_form_call(reply, form) if form else json_actions.with_call(reply) if as_text else reply
        return reply.model_copy(update={"folded": folded})

    def with_extras(self, body: JsonBody) -> JsonBody:
        return body | self.settings.extra_body

    @abstractmethod
    def request(self, conversation: Conversation) -> JsonBody: ...

    @abstractmethod
    def asking_for(self, form: Tool, body: JsonBody) -> JsonBody:
        """The request, with the provider's own way to hold the reply to a schema."""

    @abstractmethod
    def send(self, body: JsonBody) -> Reply: ...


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
