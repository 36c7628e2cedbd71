"""Fits a prompt to a diffusers pipeline's text encoders, which would cut a long one without failing."""

import inspect
import re
from typing import Any

from ...core import Cue, UnsupportedError
from ...core.words import JsonObject
from ..failures import SetupError

_LENGTH = "max_sequence_length"
_MOST_RAISED = 512
"""The longest sequence that every pipeline with that argument accepts."""


class TextEncoders:
    """A prompt is whole if the encoder with the most room reads all of it. CLIP beside T5 only gives a summary."""

    def __init__(self, pipeline: Any, options: JsonObject, *, may_shorten: bool) -> None:
        parts = (part for name, part in pipeline.components.items() if name.startswith("tokenizer"))
        tokenizers = [part for part in parts if hasattr(part, "model_max_length")]
        self._tokenizer = max(tokenizers, key=lambda each: each.model_max_length, default=None)
        self._may_shorten, self._usual = may_shorten, None
        argument = inspect.signature(pipeline.__call__).parameters.get(_LENGTH)
        if isinstance(given := options.get(_LENGTH), int):
            self._most = given
        elif argument and isinstance(argument.default, int):
            self._usual, self._most = argument.default, max(argument.default, _MOST_RAISED)
        else:
            self._most = getattr(self._tokenizer, "model_max_length", 0)
        self._takes_length = argument is not None

    def arguments(self, cue: Cue) -> JsonObject:
        """Return the prompt, and a longer sequence if it needs one.

        Raises `SetupError` if it does not fit and may not be shortened, and `UnsupportedError` if its action alone does
        not fit.
        """
        if self._tokenizer is None:
            return {"prompt": cue.prompt}
        prompt = cue.prompt if self._count(cue.prompt) <= self._most else self._shortened(cue)
        needed = self._count(prompt)
        return {"prompt": prompt} | ({_LENGTH: needed} if self._usual and needed > self._usual else {})

    def _count(self, text: str) -> int:
        assert self._tokenizer is not None
        return len(self._tokenizer(text, verbose=False)["input_ids"])

    def _shortened(self, cue: Cue) -> str:
        """Drop whole sentences from the instruction, which every prompt of the case repeats, and keep the action."""
        problem = f"the prompt of step {cue.step} has {self._count(cue.prompt)} tokens"
        problem += f", and the text encoder would cut it at {self._most}"
        if not self._may_shorten:
            longer = f"Raise `options: {{{_LENGTH}: N}}`, or set" if self._takes_length else "Set"
            raise SetupError(f"{problem}. {longer} `shorten_prompts: true`, and start a new run")
        if cue.setting is None:
            instruction, _, action = cue.prompt.rpartition("\n\n")
        else:
            instruction, action = cue.setting, cue.prompt.removesuffix(cue.setting).strip()
        sentences = re.split(r"(?<=[.!?])\s+", instruction)
        for count in reversed(range(len(sentences))):
            if self._count(prompt := f"{action}\n\n{' '.join(sentences[:count])}".strip()) <= self._most:
                return prompt
        raise UnsupportedError(f"{problem}. Its action alone is too long")
