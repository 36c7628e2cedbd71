"""Anthropic's Messages API. Thinking blocks go back unchanged, behind a history that is never edited."""

import json
from typing import Literal

from pydantic import Field, PositiveInt, field_validator

from ...core import Conversation, Ending, Image, Observation, Reply, Text, Tool, ToolCall, TransientError, Usage
from ..clients import given, merged
from ..failures import Json
from .chat import NOT_RUN, ChatAgent, ChatSettings, encoded, exchanges
from .context import Context

_ENDINGS: dict[str, Ending] = {
    "max_tokens": "output_limit",
    "refusal": "refusal",
    "model_context_window_exceeded": "context_overflow",
}


class AnthropicSettings(ChatSettings):
    url_variable = "ANTHROPIC_BASE_URL"

    api_key_env: str | None = "ANTHROPIC_API_KEY"
    max_tokens: PositiveInt = 16_000
    thinking: Literal["adaptive", "disabled"] | None = Field(default=None, description="By default, the model's own.")
    cache: Literal["5m", "1h", "off"] = Field(default="5m", description="How long the prompt stays cached.")
    stream: bool = Field(default=False, description="Keeps the connection busy during long replies.")
    context: Context = Context(images=100, tokens=160_000, megabytes=28, image_side=2000)

    @field_validator("base_url")
    @classmethod
    def _without_the_version(cls, url: str | None) -> str | None:
        """OpenAI's SDK wants /v1 in the address, and this one adds it."""
        return url and url.rstrip("/").removesuffix("/v1")


class AnthropicAgent(ChatAgent[AnthropicSettings]):
    Settings = AnthropicSettings
    sdk = "anthropic"

    def request(self, conversation: Conversation) -> Json:
        messages: list[Json] = []
        for calls, observation, reply in exchanges(conversation):
            content = _content(observation)
            results = [
                {"type": "tool_result", "tool_use_id": call.id, "content": content if call is calls[-1] else NOT_RUN}
                for call in calls
            ]
            messages.append({"role": "user", "content": results or content})
            if reply:  # The API refuses an empty message.
                messages.append({"role": "assistant", "content": reply.raw or "(no reply)"})
        settings = self.settings
        tools = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in conversation.tools
        ]
        return given(
            model=settings.model,
            max_tokens=settings.max_tokens,
            system=conversation.briefing,
            messages=messages,
            tools=tools or None,
            tool_choice={"type": "auto", "disable_parallel_tool_use": True} if tools else None,
            thinking=settings.thinking and {"type": settings.thinking},
            output_config=settings.effort and {"effort": settings.effort},
            cache_control=None if settings.cache == "off" else {"type": "ephemeral", "ttl": settings.cache},
        )

    def asking_for(self, form: Tool, body: Json) -> Json:
        from anthropic import transform_schema  # It moves the keywords that the API refuses into descriptions.

        schema = transform_schema(form.parameters)
        return merged(body, {"output_config": {"format": {"type": "json_schema", "schema": schema}}})

    def send(self, body: Json) -> Reply:
        message = self._streamed(body) if self.settings.stream else self.client.post("/v1/messages", body)
        reason = message["stop_reason"]
        if reason is None:
            raise TransientError("the reply ended before the model did")
        blocks = [] if reason == "schema_enforcement_failed" else message["content"]
        blocks = [block for block in blocks if block["type"] != "text" or block["text"].strip()]
        return Reply(
            text="\n".join(block["text"] for block in blocks if block["type"] == "text"),
            calls=tuple(
                ToolCall(id=block["id"], name=block["name"], arguments=json.dumps(block["input"]))
                for block in blocks
                if block["type"] == "tool_use"
            ),
            ending=_ENDINGS.get(reason),
            raw=blocks,
            usage=_usage(message["usage"]) if message.get("usage") else None,
            model=message.get("model"),
        )

    def _streamed(self, body: Json) -> Json:
        required = {name: body[name] for name in ("model", "max_tokens", "messages")}
        rest = {name: value for name, value in body.items() if name not in required}
        with self.client.api.messages.stream(**required, extra_body=rest) as stream:
            message: Json = stream.get_final_message().to_dict(mode="json")
        return message


def _content(observation: Observation) -> list[Json]:
    return [
        {"type": "text", "text": part.text}
        if isinstance(part, Text)
        else {"type": "image", "source": {"type": "base64", "media_type": part.media_type, "data": encoded(part)}}
        for part in observation
        if isinstance(part, Text | Image)
    ]


def _usage(usage: Json) -> Usage:
    """Anthropic counts cached tokens apart from the input."""
    cached, written = usage.get("cache_read_input_tokens") or 0, usage.get("cache_creation_input_tokens") or 0
    return Usage(
        input_tokens=usage["input_tokens"] + cached + written,
        output_tokens=usage["output_tokens"],
        cached_tokens=cached,
        cache_write_tokens=written,
        reasoning_tokens=(usage.get("output_tokens_details") or {}).get("thinking_tokens") or 0,
    )
