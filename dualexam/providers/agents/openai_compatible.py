"""An agent on Chat Completions, as served by vLLM, llama.cpp, Ollama, transformers, DeepSeek, Kimi and OpenRouter."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from ...core import Conversation, Ending, Image, Observation, Reply, Text, Tool, ToolCall, TransientError
from ...core.actions import parse_arguments
from ..errors import BrokenOffError, JsonBody, RejectedError, blocked, failure
from ..hosted import DataUrl, PlainClient, drop_none
from ..pricing import openai_usage, stated_cost
from .chat import NOT_RUN, ChatAgent, ChatSettings, exchanges
from .json_actions import openai_format

_ENDINGS: dict[str, Ending] = {"length": "output_limit", "model_length": "context_overflow"}
_CUT_SHORT = (None, "error", "abort", "insufficient_system_resource")
_MISTRAL = re.compile(r"(mi[sx]|mini?s|magis|devs|codes|pix|vox)tral", re.IGNORECASE)
_ROLES_OUT_OF_ORDER = re.compile(
    r"role '?user'? after role '?tool|roles must alternate|expected last role", re.IGNORECASE
)
_BRIDGE = {"role": "assistant", "content": "Done."}
"""A filler message. Mistral's chat format does not allow a user's message straight after a tool's result."""


class CompatibleSettings(ChatSettings):
    """The settings of a model on a server that offers Chat Completions."""

    base_url: str
    temperature: float | None = Field(default=None, ge=0)
    """The sampling temperature."""
    top_p: float | None = Field(default=None, ge=0, le=1)
    """The threshold for nucleus sampling."""
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    """The name under which the server expects `max_tokens`."""


class CompatibleAgent(ChatAgent[CompatibleSettings]):
    """An agent that calls any server which offers Chat Completions."""

    Settings = CompatibleSettings

    def __init__(self, settings: CompatibleSettings) -> None:
        super().__init__(settings)
        self._needs_bridge = _MISTRAL.search(settings.model) is not None

    def connect(self) -> PlainClient:
        return PlainClient(self.settings)

    def request(self, conversation: Conversation) -> JsonBody:
        messages: list[object] = [{"role": "system", "content": conversation.briefing}] if conversation.briefing else []
        for calls, observation, reply in exchanges(conversation):
            # A tool's result can only be text, so an observation with images follows it as a user's message.
            has_images = "image" in [part.type for part in observation]
            for call in calls:
                result = "See the next message." if has_images else _content(observation)
                content = result if call is calls[-1] else NOT_RUN
                messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
            if has_images or not calls:
                messages.append({"role": "user", "content": _content(observation)})
            if reply:
                messages.append(reply.raw or {"role": "assistant", "content": reply.text or "(no reply)"})
        settings = self.settings
        return drop_none(
            model=settings.model,
            messages=messages,
            tools=[{"type": "function", "function": tool.model_dump()} for tool in conversation.tools] or None,
            reasoning_effort=settings.effort,
            temperature=settings.temperature,
            top_p=settings.top_p,
            # OpenRouter's Claude caches nothing unless it is asked to.
            cache_control={"type": "ephemeral"} if settings.model.startswith("anthropic/") else None,
            **{settings.max_tokens_field: settings.max_tokens},
        )

    def with_response_schema(self, form: Tool, body: JsonBody) -> JsonBody:
        return body | {"response_format": {"type": "json_schema", "json_schema": openai_format(form)}}

    def send(self, body: JsonBody) -> Reply:
        response = self._post(body)
        usage = openai_usage(response.get("usage"), response.get("service_tier"))
        if usage and not self.settings.price and (usd := stated_cost(response.get("usage"))):
            usage = usage.model_copy(update={"usd": usd})
        choice = response["choices"][0]
        reason = choice.get("finish_reason")
        if reason == "content_filter":
            raise blocked(usage)
        if choice.get("error") or reason in _CUT_SHORT:
            error = failure(200, choice) if choice.get("error") else BrokenOffError(f"finish_reason is {reason}")
            error.usage = usage
            raise error
        # Every field is sent back, since servers keep reasoning under their own names. Some refuse nulls and [].
        message = {name: value for name, value in choice["message"].items() if value is not None and value != []}
        message = {"role": "assistant", "content": None if "tool_calls" in message else ""} | message
        calls = []
        for index, call in enumerate(message.get("tool_calls", ())):
            # Mistral needs ids of exactly nine characters.
            call["id"] = call.get("id") or f"c{len(body['messages']):05d}{index:03d}"
            arguments = call["function"].get("arguments") or "{}"
            as_text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            # Servers parse the arguments in the history, and would refuse every later request if these were malformed.
            call["function"]["arguments"] = arguments if parse_arguments(as_text) is not None else "{}"
            calls.append(ToolCall(id=call["id"], name=call["function"]["name"], arguments=as_text))
        content = message["content"] or message.get("refusal") or ""
        return Reply(
            text=content if isinstance(content, str) else "".join(part.get("text", "") for part in content),
            calls=tuple(calls),
            ending="refusal" if message.get("refusal") else _ENDINGS.get(reason),
            raw=message,
            usage=usage,
            model=response.get("model"),
        )

    def _post(self, body: JsonBody) -> JsonBody:
        """Send a request. If the server refuses the order of roles, send it again with filler messages.

        A Mistral model may be served under any name, and then only this refusal shows that it needs them.
        """
        if not self._needs_bridge:
            try:
                with self.client.translate_errors():
                    return self.client.post("/chat/completions", body)
            except (RejectedError, TransientError) as error:
                if not _ROLES_OUT_OF_ORDER.search(str(error)):
                    raise
                self._needs_bridge = True
        return self.client.post("/chat/completions", body | {"messages": list(_bridged(body["messages"]))})


def _bridged(messages: Sequence[JsonBody]) -> Iterator[JsonBody]:
    for before, message in zip([{}, *messages], messages, strict=False):
        if before.get("role") == "tool" and message["role"] == "user":
            yield _BRIDGE
        is_empty = message["role"] == "assistant" and not (message.get("content") or message.get("tool_calls"))
        yield message | {"content": "(no reply)"} if is_empty else message


def _content(observation: Observation) -> str | list[JsonBody]:
    if len(texts := [part.text for part in observation if part.type == "text"]) == len(observation):
        return "\n".join(texts)  # Servers for text models may take only a string.
    return [
        {"type": "text", "text": part.text}
        if isinstance(part, Text)
        else {"type": "image_url", "image_url": {"url": DataUrl(part)}}
        for part in observation
        if isinstance(part, Text | Image)
    ]
