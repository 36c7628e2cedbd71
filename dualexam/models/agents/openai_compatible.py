"""Chat Completions, as vLLM, llama.cpp, Ollama, `transformers serve`, DeepSeek, Kimi and OpenRouter offer it."""

import json
from typing import Literal

from pydantic import Field

from ...core import Conversation, Ending, Image, Observation, Reply, Text, Tool, ToolCall, TransientError
from ...core.actions import parse_arguments
from ..clients import given
from ..failures import Json, blocked, failure
from .chat import NOT_RUN, ChatAgent, ChatSettings, data_url, exchanges, openai_usage
from .structured import openai_format

_ENDINGS: dict[str, Ending] = {"length": "output_limit", "model_length": "context_overflow"}
_CUT_SHORT = (None, "error", "abort", "insufficient_system_resource")


class CompatibleSettings(ChatSettings):
    base_url: str
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, ge=0, le=1)
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"


class CompatibleAgent(ChatAgent[CompatibleSettings]):
    Settings = CompatibleSettings
    sdk = "openai"

    def request(self, conversation: Conversation) -> Json:
        messages: list[object] = [{"role": "system", "content": conversation.briefing}]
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
                messages.append(reply.raw)
        settings = self.settings
        return given(
            model=settings.model,
            messages=messages,
            tools=[{"type": "function", "function": tool.model_dump()} for tool in conversation.tools] or None,
            reasoning_effort=settings.effort,
            temperature=settings.temperature,
            top_p=settings.top_p,
            **{settings.max_tokens_field: settings.max_tokens},
        )

    def asking_for(self, form: Tool, body: Json) -> Json:
        return body | {"response_format": {"type": "json_schema", "json_schema": openai_format(form)}}

    def send(self, body: Json) -> Reply:
        response = self.client.post("/chat/completions", body)
        usage = openai_usage(response.get("usage"), "prompt_tokens", "completion_tokens")
        choice = response["choices"][0]
        reason = choice.get("finish_reason")
        if reason == "content_filter":
            raise blocked(usage)
        if choice.get("error") or reason in _CUT_SHORT:
            error = failure(200, choice) if choice.get("error") else TransientError(f"finish_reason is {reason}")
            error.usage = usage
            raise error
        # Every field goes back, since servers keep reasoning under names of their own. Some refuse nulls and [].
        message = {name: value for name, value in choice["message"].items() if value is not None and value != []}
        message = {"role": "assistant", "content": None if "tool_calls" in message else ""} | message
        calls = []
        for index, call in enumerate(message.get("tool_calls", ())):
            call["id"] = call.get("id") or f"call_{len(body['messages'])}_{index}"
            arguments = call["function"].get("arguments") or "{}"
            as_text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            # Servers parse the history's arguments, and would refuse every later request over broken ones.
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


def _content(observation: Observation) -> str | list[Json]:
    if len(texts := [part.text for part in observation if part.type == "text"]) == len(observation):
        return "\n".join(texts)  # Servers for text models may take only a string.
    return [
        {"type": "text", "text": part.text}
        if isinstance(part, Text)
        else {"type": "image_url", "image_url": {"url": data_url(part)}}
        for part in observation
        if isinstance(part, Text | Image)
    ]
