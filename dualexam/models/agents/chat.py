"""What every hosted agent does around its provider's own request."""

import base64
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, Literal, TypeVar

from pydantic import Field, PositiveInt, model_validator

from ...core import Conversation, Image, Observation, Reply, ToolCall, UnsupportedError, Usage
from ...core.errors import BLOCKED
from ..clients import Client
from ..failures import ContextOverflowError, Json, RejectedError, sorted_failures
from ..hosted import Hosted
from . import json_actions
from .context import Context, fit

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
        if isinstance(data, dict) and isinstance(data.get("context"), dict):
            return data | {"context": cls.model_fields["context"].default.model_dump() | data["context"]}
        return data


S = TypeVar("S", bound=ChatSettings)


class ChatAgent(ABC, Generic[S]):
    sdk: ClassVar[Literal["openai", "anthropic"]]

    def __init__(self, settings: S) -> None:
        self.settings = settings
        self.client = Client(self.sdk, settings)

    def reply(self, conversation: Conversation) -> Reply:
        as_text = self.settings.actions == "json"
        fitted, folded = fit(conversation, self.settings.context)
        body = self.request(json_actions.without_tools(fitted) if as_text else fitted) | self.settings.extra_body
        try:
            with sorted_failures(self.client.sdk):
                reply = self.send(body)
        except ContextOverflowError as error:
            if not conversation.turns and re.search(r"max_\w*tokens", str(error)):
                raise RejectedError(str(error)) from None  # The cap alone leaves no room, whatever the model does.
            reply = Reply(ending="context_overflow", raw={"error": str(error)}, usage=Usage(usd=0.0))
        return (json_actions.with_call(reply) if as_text else reply).model_copy(update={"folded": folded})

    @abstractmethod
    def request(self, conversation: Conversation) -> Json: ...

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
    return base64.b64encode(image.read()).decode("ascii")


def data_url(image: Image) -> str:
    return f"data:{image.media_type};base64,{encoded(image)}"


def blocked(usage: Usage | None) -> UnsupportedError:
    error = UnsupportedError(f"{BLOCKED} the provider's content filter")
    error.usage = usage
    return error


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
