"""An agent on Gemini's `generate_content`. The model's parts are sent back unchanged, with their thought signatures."""

import json

from pydantic import Field

from ...core import Conversation, Ending, Image, Observation, Reply, Text, Tool, ToolCall
from .. import google
from ..context import Context
from ..errors import JsonBody
from ..hosted import Connection, drop_none, merged
from .chat import NOT_RUN, ChatAgent, ChatSettings, encoded, exchanges

_ENDINGS: dict[str, Ending | None] = {
    "STOP": None,
    "MAX_TOKENS": "output_limit",
    "CONTINUATION": "output_limit",
    # These are the model's own mistakes. They cost a step, like any reply with no action.
    "MALFORMED_FUNCTION_CALL": None,
    "UNEXPECTED_TOOL_CALL": None,
    "TOO_MANY_TOOL_CALLS": None,
}


class GoogleSettings(google.GeminiSettings, ChatSettings):
    """The settings of a chat model on the Gemini API."""

    temperature: float | None = Field(default=None, ge=0)
    """The sampling temperature."""
    top_p: float | None = Field(default=None, ge=0, le=1)
    """The threshold for nucleus sampling."""
    context: Context = Context(images=500, tokens=200_000, megabytes=18)


class GoogleAgent(ChatAgent[GoogleSettings]):
    """An agent that calls the Gemini API."""

    Settings = GoogleSettings
    missing = staticmethod(google.missing_dependencies)

    def connect(self) -> Connection:
        return google.gemini_client(self.settings)

    def request(self, conversation: Conversation) -> JsonBody:
        contents: list[JsonBody] = []
        for calls, observation, reply in exchanges(conversation):
            contents.append({"role": "user", "parts": _user_parts(calls, observation)})
            if reply:  # The API refuses a turn with no parts.
                contents.append({"role": "model", "parts": reply.raw or [{"text": "(no reply)"}]})
        settings = self.settings
        functions = [
            {"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters}
            for tool in conversation.tools
        ]
        return drop_none(
            systemInstruction={"parts": [{"text": conversation.briefing}]} if conversation.briefing else None,
            contents=contents,
            tools=[{"functionDeclarations": functions}] if functions else None,
            generationConfig=drop_none(
                maxOutputTokens=settings.max_tokens,
                thinkingConfig=settings.effort and {"thinkingLevel": settings.effort.upper()},
                temperature=settings.temperature,
                topP=settings.top_p,
            ),
        )

    def with_extras(self, body: JsonBody) -> JsonBody:
        return merged(body, self.settings.extra_body)

    def with_response_schema(self, form: Tool, body: JsonBody) -> JsonBody:
        asked = {"responseMimeType": "application/json", "responseJsonSchema": form.parameters}
        return merged(body, {"generationConfig": asked})

    def send(self, body: JsonBody) -> Reply:
        response = self.client.post(self.settings.model, body)
        usage = google.usage_of(response)
        reason, parts = google.candidate_of(response, usage)
        if reason not in _ENDINGS:
            raise google.no_answer(reason, usage)
        calls = [part["functionCall"] for part in parts if "functionCall" in part]
        return Reply(
            text="".join(part.get("text", "") for part in parts if not part.get("thought")),
            calls=tuple(
                ToolCall(id=call.get("id") or "", name=call["name"], arguments=json.dumps(call.get("args") or {}))
                for call in calls
            ),
            ending=_ENDINGS[reason],
            raw=[part for part in parts if part not in ({}, {"text": ""})],
            usage=usage,
            model=response.get("modelVersion"),
        )


def _user_parts(calls: tuple[ToolCall, ...], observation: Observation) -> list[JsonBody]:
    """Return the parts of a user's turn. Nothing may follow a function's response, so the images go inside it."""
    if not calls:
        shown = (part for part in observation if isinstance(part, Text | Image))
        return [{"text": part.text} if isinstance(part, Text) else _inline(part) for part in shown]
    lines, media = list[str](), list[JsonBody]()
    for part in observation:
        if isinstance(part, Text):
            lines.append(part.text)
        elif isinstance(part, Image):
            media.append(_inline(part))
            lines.append(f"[image {len(media)}]")  # This keeps the images in order with the text.
    results = [drop_none(id=call.id or None, name=call.name, response={"output": NOT_RUN}) for call in calls]
    results[-1] |= drop_none(response={"output": "\n".join(lines)}, parts=media or None)
    return [{"functionResponse": each} for each in results]


def _inline(image: Image) -> JsonBody:
    return {"inlineData": {"mimeType": image.media_type, "data": encoded(image)}}
