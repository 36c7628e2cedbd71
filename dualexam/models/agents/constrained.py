"""Holds a local model's tokens to a JSON Schema. The schema is made finite, so even a model that loops closes it."""

from functools import partial
from typing import Any

import numpy as np

from ...core import InvalidError
from ..failures import Json
from .structured import rewritten

_MOST_ITEMS, _LARGEST = 20, 10**9


class Constraint:
    """A logits processor for one reply."""

    def __init__(self, vocabulary: Any, schema: Json, longest_string: int) -> None:
        from llguidance import LLMatcher

        finite = rewritten(schema, partial(_bounded, longest_string=longest_string))
        grammar = LLMatcher.grammar_from_json_schema(
            finite, {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
        )
        self._matcher = LLMatcher(vocabulary, grammar, log_level=0)
        self._has_begun = False
        self._check()

    def __call__(self, tokens: Any, scores: Any) -> Any:
        import torch

        if self._has_begun:
            self._matcher.consume_token(int(tokens[0, -1]))
        self._has_begun = True
        bits = np.unpackbits(np.frombuffer(self._matcher.compute_bitmask(), np.uint8), bitorder="little")
        self._check()
        allowed = np.zeros(scores.shape[-1], bool)
        allowed[: len(bits)] = bits[: len(allowed)]
        return scores.masked_fill(~torch.from_numpy(allowed).to(scores.device), float("-inf"))

    def _check(self) -> None:
        if self._matcher.is_error():
            raise InvalidError(f"the reply cannot be held to its form: {self._matcher.get_error()[:200]}")


def _bounded(schema: Json, longest_string: int) -> Json:
    if "enum" in schema or "const" in schema:
        return schema
    match schema.get("type"):
        case "string":
            most = min(longest_string, int(schema.get("maxLength", longest_string)))
            return schema | {"maxLength": max(most, int(schema.get("minLength", 0)))}
        case "array":
            return {"maxItems": max(_MOST_ITEMS, schema.get("minItems", 0))} | schema
        case "integer" | "number":
            return {"minimum": -_LARGEST, "maximum": _LARGEST} | schema
    return schema
