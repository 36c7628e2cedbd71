"""An agent on OpenAI's Responses API. Nothing is stored there: every output item is sent back with the next request."""

from typing import Literal

from pydantic import Field

from ...core import Conversation, Ending, Image, Observation, Reply, Text, Tool, ToolCall
from ...core.base import digest
from ..context import Context
from ..errors import BrokenOffError, JsonBody, blocked
from ..hosted import DataUrl, drop_none, merged
from ..pricing import openai_usage
from .chat import NOT_RUN, ChatAgent, ChatSettings, exchanges
from .json_actions import openai_format


class OpenAISettings(ChatSettings):
    """The settings of a model on OpenAI's Responses API."""

    url_variable = "OPENAI_BASE_URL"

    api_key_env: str | None = "OPENAI_API_KEY"
    temperature: float | None = Field(default=None, ge=0)
    """The sampling temperature."""
    top_p: float | None = Field(default=None, ge=0, le=1)
    """The threshold for nucleus sampling."""
    detail: Literal["auto", "low", "high", "original"] = "auto"
    """The detail at which the model sees images."""
    context: Context = Context(images=500, tokens=200_000, megabytes=200)


class OpenAIAgent(ChatAgent[OpenAISettings]):
    """An agent that calls OpenAI's Responses API."""

    Settings = OpenAISettings
    sdk = "openai"

    def request(self, conversation: Conversation) -> JsonBody:
        items: list[object] = []
        for calls, observation, reply in exchanges(conversation):
            content = self._content(observation)
            for call in calls:
                output = content if call is calls[-1] else NOT_RUN
                items.append({"type": "function_call_output", "call_id": call.id, "output": output})
            if not calls:
                items.append({"role": "user", "content": content})
            if reply and isinstance(reply.raw, list):
                items += reply.raw
        settings = self.settings
        tools = [{"type": "function", **tool.model_dump(), "strict": False} for tool in conversation.tools]
        return drop_none(
            model=settings.model,
            instructions=conversation.briefing or None,
            input=items,
            tools=tools or None,
            parallel_tool_calls=False if tools else None,
            store=False,
            prompt_cache_key=digest(conversation.id)[:32],
            max_output_tokens=settings.max_tokens,
            reasoning=settings.effort and {"effort": settings.effort},
            temperature=settings.temperature,
            top_p=settings.top_p,
        )

    def with_response_schema(self, form: Tool, body: JsonBody) -> JsonBody:
        return merged(body, {"text": {"format": {"type": "json_schema", **openai_format(form)}}})

    def _content(self, observation: Observation) -> list[JsonBody]:
        return [
            {"type": "input_text", "text": part.text}
            if isinstance(part, Text)
            else {"type": "input_image", "image_url": DataUrl(part), "detail": self.settings.detail}
            for part in observation
            if isinstance(part, Text | Image)
        ]

    def send(self, body: JsonBody) -> Reply:
        response = self.client.post("/responses", body)
        usage = openai_usage(response.get("usage"), response.get("service_tier"))
        status = response.get("status") or "completed"
        cause = (response.get("incomplete_details") or {}).get("reason")
        if cause == "content_filter":
            raise blocked(usage)
        if status != "completed" and cause not in ("max_output_tokens", "max_messages"):
            error = BrokenOffError(f"the response is {status}{f' ({cause})' if cause else ''}")
            error.usage = usage
            raise error
        output = response["output"]
        parts = [part for item in output if item["type"] == "message" for part in item["content"]]
        ending: Ending | None = "output_limit" if status != "completed" else None
        return Reply(
            text="\n".join(part.get("text") or part.get("refusal") or "" for part in parts),
            calls=tuple(
                ToolCall(id=item["call_id"], name=item["name"], arguments=item["arguments"])
                for item in output
                if item["type"] == "function_call"
            ),
            ending="refusal" if any(part["type"] == "refusal" for part in parts) else ending,
            raw=output,
            usage=usage,
            model=response.get("model"),
        )
