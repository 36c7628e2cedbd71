"""The base of the hosted agents. It does everything except build and send the provider's own request."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, Literal, TypeVar

from pybase64 import b64encode_as_string
from pydantic import Field, PositiveInt, model_validator

from ...core import Conversation, Image, Observation, Reply, Tool, ToolCall, Usage
from ...core.errors import describe
from ..context import Context, check_not_truncated, check_overflow, fit, with_context_defaults
from ..errors import BrokenCallError, ContextOverflowError, JsonBody
from ..hosted import Client, Connection, HostedSettings, PlainClient
from ..pricing import count_at
from . import json_actions
from .json_actions import answer_form, with_form_as_call, without_form

NOT_RUN = "Not run. See the last result."
"""The result of every call but the last, when a reply made several."""


class ChatSettings(HostedSettings):
    """The settings that all hosted chat models share."""

    actions: Literal["tools", "json"] = Field(
        default="tools", description="Whether the model acts by tool calls, or by JSON in its text."
    )
    max_tokens: PositiveInt | None = Field(
        default=None, description="The most tokens in one reply, including reasoning."
    )
    effort: str | None = Field(default=None, description="The reasoning effort, such as low or high.")
    context: Context = Context()
    """The limits on one request."""

    @model_validator(mode="before")
    @classmethod
    def _fill_context_defaults(cls, data: Any) -> Any:
        return with_context_defaults(data, cls.model_fields["context"].default)

    @property
    def reply_cap(self) -> int | None:
        """The cap on one reply that is sent to the server. `extra_body` may set it."""
        return count_at(self.extra_body, "max_tokens", "max_completion_tokens", "max_output_tokens") or self.max_tokens


S = TypeVar("S", bound=ChatSettings)


class ChatAgent(ABC, Generic[S]):
    """A hosted chat model as an agent.

    A subclass names its type of settings in `Settings`, and implements `request`, `with_response_schema` and `send`.
    It either sets `sdk`, or overrides `connect` to build a client of its own that has `EVENT_HOOKS`.
    """

    sdk: ClassVar[Literal["openai", "anthropic"]]

    def __init__(self, settings: S) -> None:
        self.settings = settings
        self.client = self.connect()
        self.keeps_deadline = isinstance(self.client, Client | PlainClient)
        """Whether a reply waits for nothing but its server. Other clients may also wait for credentials."""

    def connect(self) -> Connection:
        """Return the provider's client."""
        return Client(self.sdk, self.settings)

    def reply(self, conversation: Conversation) -> Reply:
        """Return the model's next reply, after fitting the conversation to its context.

        An overflow of the context, or a tool call that the server cannot parse, is returned as a reply. Other failures
        raise a `CallError`.
        """
        as_text = self.settings.actions == "json" and not conversation.plain
        fitted, folded = fit(without_form(conversation) if conversation.plain else conversation, self.settings.context)
        form = None if as_text else answer_form(conversation)
        sent = without_form(fitted) if form else json_actions.without_tools(fitted) if as_text else fitted
        body = self.with_extras(self.request(sent))
        try:
            with self.client.translate_errors():
                reply = self.send(self.with_response_schema(form, body) if form else body)
        except ContextOverflowError as error:
            check_overflow(str(error), self.settings.reply_cap, is_first_call=not conversation.turns)
            reply = Reply(ending="context_overflow", raw={"error": describe(error)}, usage=Usage(usd=0.0))
        except BrokenCallError as error:
            reply = Reply(text=f"(The server could not parse this reply. {describe(error)})")
        check_not_truncated(sent, reply)
        reply = with_form_as_call(reply, form) if form else json_actions.with_call(reply) if as_text else reply
        return reply.model_copy(update={"folded": folded}) if folded else reply

    def with_extras(self, body: JsonBody) -> JsonBody:
        """Return the request with `extra_body` added."""
        return body | self.settings.extra_body

    @abstractmethod
    def request(self, conversation: Conversation) -> JsonBody:
        """Return the body of the provider's request for a conversation."""

    @abstractmethod
    def with_response_schema(self, form: Tool, body: JsonBody) -> JsonBody:
        """Return the request with the provider's option that holds the reply to the schema of `form`."""

    @abstractmethod
    def send(self, body: JsonBody) -> Reply:
        """Send a request, and return the reply in it."""


def exchanges(conversation: Conversation) -> Iterator[tuple[tuple[ToolCall, ...], Observation, Reply | None]]:
    """Yield each observation, with the calls that it answers and the reply that it got. The last has no reply."""
    calls: tuple[ToolCall, ...] = ()
    for turn in conversation.turns:
        yield calls, turn.observation, turn.reply
        calls = turn.reply.calls
    yield calls, conversation.observation, None


def encoded(image: Image) -> str:
    """Return an image's bytes in base64."""
    return b64encode_as_string(image.read())
