"""An agent that runs a transformers chat model, with or without vision, in this process."""

import importlib.util
import json
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

import PIL.Image
from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from ...core import (
    Conversation,
    Image,
    InputError,
    Observation,
    Reply,
    Settings,
    StopRunError,
    Text,
    Tool,
    ToolCall,
    UnsupportedError,
    Usage,
)
from ...core.actions import parse_arguments
from ...core.base import JsonObject, seed_from
from ...core.errors import describe, install_hint
from ...core.plugins import prompt
from ...media import images
from ..context import Context, fit, with_context_defaults
from ..errors import JsonBody, RejectedError
from ..hosted import drop_none
from ..in_process import device_for, dtype_for, resolve_model_path
from . import json_actions
from .chat import NOT_RUN, exchanges
from .checkpoint import Checkpoint, Constraint
from .json_actions import answer_form, with_form_as_call, without_form

_MAX_STRING_CHARACTERS = 300
"""The longest string in a structured answer."""


class LocalSettings(Settings):
    """The settings of a transformers chat model that runs in this process."""

    free = True
    parallel = False

    timeout: PositiveFloat | None = None
    model: str = Field(min_length=1, description="A folder, or a name on the Hugging Face Hub.")
    device: str = Field(default="auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    """The device, such as `cpu`, `cuda:1` or `mps`."""
    dtype: Literal["auto", "float32", "float16", "bfloat16"] = "auto"
    """The precision. `auto` is `float32` on a CPU, and half precision elsewhere."""
    actions: Literal["auto", "tools", "json"] = Field(
        default="auto", description="Whether the model acts by tool calls, or by JSON in its text."
    )
    """`auto` uses tool calls if the tokenizer declares how to parse them."""
    max_tokens: PositiveInt = Field(default=1024, description="The most tokens in one reply, including reasoning.")
    temperature: float = Field(default=0.0, ge=0)
    """The sampling temperature. Above 0, the seed is derived from the conversation and is stored."""
    top_p: float | None = Field(default=None, gt=0, le=1)
    """The threshold for nucleus sampling."""
    split_images: bool = Field(default=False, description="Whether a model such as SmolVLM sees each image in tiles.")
    """Tiles show small details, but take over ten times as long."""
    template_options: JsonObject = Field(
        default={}, description="Options for the chat template, such as `enable_thinking`."
    )
    context: Context = Context(images=16, megabytes=200)
    """The limits on one request. `tokens` is lowered to what the model's window allows."""

    @model_validator(mode="before")
    @classmethod
    def _fill_context_defaults(cls, data: Any) -> Any:
        return with_context_defaults(data, cls.model_fields["context"].default)

    def resolved(self, beside: Path) -> Self:
        return self.model_copy(update={"model": resolve_model_path(self.model, beside)})


class LocalAgent:
    """An agent that runs a transformers chat model, one call at a time."""

    Settings = LocalSettings

    def __init__(self, settings: LocalSettings) -> None:
        if problems := self.missing():
            raise InputError(problems[0], code="missing_dependency")
        self.settings = settings
        self._lock = threading.RLock()  # A call that timed out may still be running.
        self._identity: JsonObject = {}

    @staticmethod
    def missing() -> list[str]:
        """Return a message for the first package that is not installed, or an empty list."""
        absent = [name for name in ("torch", "transformers", "llguidance") if not importlib.util.find_spec(name)]
        return [f"{absent[0]} is not installed. {install_hint('local')}"] if absent else []

    def prepare(self, cases: Sequence[str] = ()) -> JsonObject:
        """Load the weights if they are not loaded yet, and return what identifies the model."""
        with self._lock:
            if self._identity:
                return self._identity
            settings, device = self.settings, device_for(self.settings.device)
            dtype = dtype_for(settings.dtype, device)
            self._loaded = loaded = Checkpoint(settings.model, device, dtype)
            if settings.actions == "tools" and not loaded.takes_tools:
                raise InputError(f"the chat template of {settings.model} takes no tools. Set `actions: json`")
            is_native = loaded.takes_tools and loaded.parses_calls
            self._actions = settings.actions if settings.actions != "auto" else "tools" if is_native else "json"
            self._identity = {"weights": loaded.weights, "dtype": dtype, "actions": self._actions}
            return self._identity

    def reply(self, conversation: Conversation) -> Reply:
        """Return the model's next reply. Raises `StopRunError` if the model cannot load or runs out of memory."""
        import torch

        with self._lock:
            try:
                self.prepare()
                return self._reply(conversation)
            except InputError as error:
                raise StopRunError(error.message) from None
            except torch.OutOfMemoryError:
                fix = "Try a smaller `dtype`, or fewer `images` under `context`"
                raise StopRunError(f"{self._loaded.device} is out of memory. {fix}") from None
            except (ValueError, TypeError, RuntimeError) as error:
                raise RejectedError(f"the model failed: {describe(error)}") from error

    def _reply(self, conversation: Conversation) -> Reply:
        limits, window = self.settings.context, self._loaded.window
        if window:
            room = max(window - self.settings.max_tokens, window // 2)
            limits = limits.model_copy(update={"tokens": min(limits.tokens, room)})
        fitted, folded = fit(without_form(conversation) if conversation.plain else conversation, limits)
        if conversation.plain:
            reply = self._generate(fitted)
        elif form := None if self.settings.actions == "json" else answer_form(conversation):
            briefing = prompt("agent", "form", briefing=fitted.briefing, schema=json.dumps(form.parameters))
            asked = without_form(fitted).model_copy(update={"briefing": briefing})
            reply = with_form_as_call(self._generate(asked, form), form)
        elif self._actions == "json":
            reply = json_actions.with_call(self._generate(json_actions.without_tools(fitted)))
        else:
            reply = self._generate(fitted)
            reply = reply if self._loaded.parses_calls else _with_a_written_call(reply)
        return reply.model_copy(update={"folded": folded})

    def _generate(self, conversation: Conversation, form: Tool | None = None) -> Reply:
        settings, loaded = self.settings, self._loaded
        tools: list[JsonBody] = [{"type": "function", "function": tool.model_dump()} for tool in conversation.tools]
        messages = self._messages(conversation)
        inputs = loaded.encode(messages, tools, settings.template_options, split_images=settings.split_images)
        asked = inputs["input_ids"][0].tolist()
        name = f"{settings.model}@{loaded.weights[:12]}"
        room = (loaded.window or len(asked) + 32_768) - len(asked)
        if room < 1:
            return Reply(ending="context_overflow", usage=Usage(), model=name)
        longest = min(_MAX_STRING_CHARACTERS, settings.max_tokens)
        seed, samples = seed_from(conversation.id, asked), settings.temperature > 0
        tokens = loaded.generate(
            inputs,
            seed,
            # A structured answer is bounded by its schema.
            max_new_tokens=room if form else min(room, settings.max_tokens),
            do_sample=samples,
            num_beams=1,
            logits_processor=[Constraint(loaded.vocabulary, form.parameters, longest)] if form else None,
            **(drop_none(temperature=settings.temperature, top_p=settings.top_p) if samples else {}),
        )
        text, calls = loaded.tokenizer.decode(tokens, skip_special_tokens=True), []
        if tools and loaded.parses_calls:
            try:
                message = loaded.tokenizer.parse_response(tokens, prefix=asked, tools=tools)
                calls = [call["function"] for call in message.get("tool_calls") or ()]
                text = message.get("content") or ""
            except ValueError:  # A malformed call is the model's own mistake, and costs it a step.
                pass
        cut_by = "output_limit" if len(tokens) < room or room == settings.max_tokens else "context_overflow"
        return Reply.model_validate(
            {
                "text": text.strip(),
                "calls": [ToolCall(name=each["name"], arguments=json.dumps(each["arguments"])) for each in calls],
                "ending": None if tokens[-1] in loaded.ends else cut_by,
                "raw": drop_none(seed=seed if samples else None, device=loaded.device),
                "usage": Usage(input_tokens=len(asked), output_tokens=len(tokens)),
                "model": name,
            }
        )

    def _messages(self, conversation: Conversation) -> list[JsonBody]:
        messages = [self._message("system", (Text(text=conversation.briefing),))] if conversation.briefing else []
        for calls, observation, reply in exchanges(conversation):
            has_images = any(isinstance(part, Image) for part in observation)
            for call in calls:
                result = (Text(text="See the next message."),) if has_images else observation
                said = result if call is calls[-1] else (Text(text=NOT_RUN),)
                messages.append(self._message("tool", said) | {"name": call.name})
            if has_images or not calls:
                messages.append(self._message("user", observation))
            if reply:
                made = [
                    {
                        "type": "function",
                        "function": {"name": call.name, "arguments": parse_arguments(call.arguments) or {}},
                    }
                    for call in reply.calls
                ]
                messages.append(
                    self._message("assistant", (Text(text=reply.text),)) | drop_none(tool_calls=made or None)
                )
        return messages

    def _message(self, role: str, parts: Observation) -> JsonBody:
        if self._loaded.sees:
            content = [
                {"type": "text", "text": part.text}
                if isinstance(part, Text)
                else {"type": "image", "image": PIL.Image.fromarray(images.decode(part))}
                for part in parts
                if isinstance(part, Text | Image)
            ]
            return {"role": role, "content": content}
        if not all(isinstance(part, Text) for part in parts):
            raise UnsupportedError(f"{self.settings.model} takes no images")
        return {"role": role, "content": "\n".join(part.text for part in parts if isinstance(part, Text))}


def _with_a_written_call(reply: Reply) -> Reply:
    """Return the reply with a call parsed from its text. Most chat templates write a call as JSON.

    The call is removed from the text, or the history would show it twice.
    """
    called = json_actions.with_call(reply)
    words = reply.text.partition("<tool_call>")[0].partition("{")[0].strip()
    return called.model_copy(update={"text": words, "raw": {"text": reply.text}}) if called.calls else called
