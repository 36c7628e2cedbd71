"""An agent on Anthropic's Messages API. Thinking blocks are sent back unchanged, and the history is never edited."""

import json
from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator, model_validator

from ...core import Conversation, Ending, Image, Observation, Reply, Text, Tool, ToolCall, Usage
from ..context import Context
from ..errors import BrokenOffError, JsonBody, parse_body
from ..hosted import Client, drop_none, merged
from ..pricing import count_at
from .chat import NOT_RUN, ChatAgent, ChatSettings, encoded, exchanges

_ENDINGS: dict[str, Ending] = {
    "max_tokens": "output_limit",
    "refusal": "refusal",
    "model_context_window_exceeded": "context_overflow",
}
_MAX_TOKENS_WITHOUT_STREAMING = 21_333
_ALWAYS_THINKS = ("claude-opus-5-5", "claude-fable-5")


class AnthropicSettings(ChatSettings):
    """The settings of a model on Anthropic's Messages API."""

    url_variable = "ANTHROPIC_BASE_URL"

    api_key_env: str | None = "ANTHROPIC_API_KEY"
    timeout: PositiveFloat | None = 1800.0
    max_tokens: PositiveInt = 64_000
    thinking: Literal["adaptive", "disabled"] | None = Field(
        default=None, description="The kind of thinking. By default, it is the model's own."
    )
    cache: Literal["5m", "1h", "off"] = Field(default="5m", description="How long the prompt stays cached.")
    stream: bool | None = Field(
        default=None, description="Whether to stream. By default, it does if `max_tokens` requires it."
    )
    context: Context = Context(images=100, tokens=160_000, megabytes=28, image_side=2000)

    @field_validator("base_url")
    @classmethod
    def _without_the_version(cls, url: str | None) -> str | None:
        """Remove `/v1` from the address. OpenAI's SDK needs it there, but Anthropic's adds it itself."""
        return url and url.rstrip("/").removesuffix("/v1")

    @model_validator(mode="after")
    def _can_stop_thinking(self) -> Self:
        if self.thinking == "disabled" and self.model.startswith(_ALWAYS_THINKS):
            raise ValueError(f"{self.model} refuses `thinking: disabled`. Leave it out, and set `effort: low`")
        return self

    @property
    def streams(self) -> bool:
        """Whether replies are streamed."""
        return self.max_tokens > _MAX_TOKENS_WITHOUT_STREAMING if self.stream is None else self.stream


class AnthropicAgent(ChatAgent[AnthropicSettings]):
    """An agent that calls Anthropic's Messages API."""

    Settings = AnthropicSettings
    sdk = "anthropic"
    client: Client

    def request(self, conversation: Conversation) -> JsonBody:
        messages: list[JsonBody] = []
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
        return drop_none(
            model=settings.model,
            max_tokens=settings.max_tokens,
            system=conversation.briefing or None,
            messages=messages,
            tools=tools or None,
            tool_choice={"type": "auto", "disable_parallel_tool_use": True} if tools else None,
            thinking=settings.thinking and {"type": settings.thinking},
            output_config=settings.effort and {"effort": settings.effort},
            cache_control=None if settings.cache == "off" else {"type": "ephemeral", "ttl": settings.cache},
        )

    def with_response_schema(self, form: Tool, body: JsonBody) -> JsonBody:
        # `transform_schema` moves the keywords that the API refuses into descriptions.
        from anthropic import transform_schema

        schema = transform_schema(form.parameters)
        return merged(body, {"output_config": {"format": {"type": "json_schema", "schema": schema}}})

    def send(self, body: JsonBody) -> Reply:
        message = self._streamed(body) if self.settings.streams else self.client.post("/v1/messages", body)
        reason = message["stop_reason"]
        if reason is None:
            raise BrokenOffError("the reply ended before the model did")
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
            usage=_usage(message.get("usage")),
            model=message.get("model"),
        )

    def _streamed(self, body: JsonBody) -> JsonBody:
        required = {name: body[name] for name in ("model", "max_tokens", "messages")}
        rest = {name: value for name, value in body.items() if name not in required}
        with self.client.api.messages.stream(**required, extra_body=rest) as stream:
            if stream.response.headers.get("content-type", "").startswith("application/json"):
                return parse_body(stream.response.read())  # A gateway may ignore `stream`.
            message = parse_body(json.dumps(stream.get_final_message().to_dict(), default=str).encode())
        for block in message["content"]:
            block.pop("parsed_output", None)  # The SDK adds it, and the API refuses it.
        return message


def _content(observation: Observation) -> list[JsonBody]:
    return [
        {"type": "text", "text": part.text}
        if isinstance(part, Text)
        else {"type": "image", "source": {"type": "base64", "media_type": part.media_type, "data": encoded(part)}}
        for part in observation
        if isinstance(part, Text | Image)
    ]


def _usage(usage: JsonBody | None) -> Usage | None:
    """Return a reply's usage. Anthropic leaves cached tokens out of the input count, so they are added to it."""
    cached, written = count_at(usage, "cache_read_input_tokens"), count_at(usage, "cache_creation_input_tokens")
    if usage is None or not (inputs := count_at(usage, "input_tokens") + cached + written):
        return None
    return Usage(
        input_tokens=inputs,
        output_tokens=count_at(usage, "output_tokens"),
        cached_tokens=cached,
        cache_write_tokens=written,
        reasoning_tokens=count_at(usage, "output_tokens_details.thinking_tokens"),
        service_tier=usage.get("service_tier"),
    )
