"""Loads a transformers chat model and generates from it, with constrained decoding and a cache of image tiles."""

import hashlib
from collections import OrderedDict
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from ...core import InputError, InvalidError
from ...core.base import digest, hash_of
from ...core.errors import describe
from ..errors import JsonBody
from .json_actions import rewritten

_TILED_MODEL_TYPES = ("idefics3", "smolvlm")
"""The model types whose vision encoder takes a batch of tiles, and encodes each independently of the others."""
_MAX_CACHED_TILES = 32

_MAX_ARRAY_ITEMS = 20
_MAX_NUMBER = 10**9


class Checkpoint:
    """A loaded chat model, which turns messages into tokens and continues them."""

    def __init__(self, name: str, device: str, dtype: str) -> None:
        import torch
        import transformers

        transformers.utils.logging.disable_progress_bar()
        try:
            config = transformers.AutoConfig.from_pretrained(name)
            self.sees = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
            kind = transformers.AutoModelForImageTextToText if self.sees else transformers.AutoModelForCausalLM
            self.processor = (transformers.AutoProcessor if self.sees else transformers.AutoTokenizer).from_pretrained(
                name
            )
            self.model = kind.from_pretrained(name, dtype=getattr(torch, dtype)).eval()
            folder = Path(transformers.utils.cached_file(name, "config.json")).parent
        except Exception as error:
            raise InputError(f"cannot load {name}: {describe(error)}", code="bad_model") from error
        if not self.processor.chat_template:
            raise InputError(f"{name} has no chat template. Name a model that is tuned for chat", code="bad_model")
        remember_tiles(self.model)
        self.device = device
        self.tokenizer = getattr(self.processor, "tokenizer", self.processor)
        self.window: int | None = getattr(config.get_text_config(), "max_position_embeddings", None)
        # A downloaded folder also holds whatever else was fetched from that repository, which must not change the hash.
        files = [folder / "config.json", *(list(folder.glob("*.safetensors")) or folder.glob("*.bin"))]
        self.weights = digest({file.name: hash_of(file) for file in files})
        ends = self.model.generation_config.eos_token_id
        named = [*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id]
        self.ends = [token for token in dict.fromkeys(named) if token is not None]

    @property
    def takes_tools(self) -> bool:
        """Whether the chat template accepts tools."""
        return "tools" in str(self.processor.chat_template)

    @property
    def parses_calls(self) -> bool:
        """Whether the tokenizer can parse the tool calls in a reply."""
        return bool(getattr(self.tokenizer, "response_template", None))

    @cached_property
    def vocabulary(self) -> Any:
        """The tokenizer in the form that llguidance needs."""
        from llguidance.hf import from_tokenizer

        return from_tokenizer(self.tokenizer, eos_token=self.ends)

    def encode(self, messages: list[JsonBody], tools: list[JsonBody], options: JsonBody, *, split_images: bool) -> Any:
        """Return the model's inputs for these messages and tools. `options` go to the chat template."""
        splits = hasattr(getattr(self.processor, "image_processor", None), "do_image_splitting")
        return self.processor.apply_chat_template(
            messages,
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
            **({"tools": tools} if tools else {}),
            **({"processor_kwargs": {"do_image_splitting": split_images}} if splits else {}),
            **options,
        )

    def generate(self, inputs: Any, seed: int, **options: Any) -> list[int]:
        """Return the newly generated tokens.

        The weights move to the device only at the first call, so that several runs can be prepared at once.
        """
        import torch

        model = self.model.to(self.device)
        placed = {
            name: each.to(self.device, model.dtype) if each.is_floating_point() else each.to(self.device)
            for name, each in inputs.items()
        }
        torch.manual_seed(seed)
        padding = self.tokenizer.pad_token_id
        with torch.inference_mode():
            output = model.generate(
                **placed, eos_token_id=self.ends, pad_token_id=self.ends[0] if padding is None else padding, **options
            )
        tokens: list[int] = output[0, inputs["input_ids"].shape[1] :].tolist()
        return tokens


class Constraint:
    """A logits processor that holds one reply to a JSON Schema.

    The schema is made finite, so even a model that repeats itself must finish its answer.
    """

    def __init__(self, vocabulary: Any, schema: JsonBody, longest_string: int) -> None:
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


def remember_tiles(model: Any) -> None:
    """Make a model cache the encodings of its latest image tiles.

    A judge sees the same frames for many questions, and encoding them is most of a small model's work. Tiles are
    encoded one at a time, so a result never depends on the rest of its batch.
    """
    import torch
    from transformers.modeling_outputs import BaseModelOutput

    if model.config.model_type not in _TILED_MODEL_TYPES:
        return
    encoder = model.base_model.vision_model
    encode, cache = encoder.forward, OrderedDict[bytes, Any]()

    def encode_tile(pixels: Any, mask: Any) -> Any:
        key = hashlib.sha256(pixels.float().cpu().numpy().tobytes() + mask.cpu().numpy().tobytes()).digest()
        if key not in cache:
            cache[key] = encode(pixel_values=pixels[None], patch_attention_mask=mask[None]).last_hidden_state
            if len(cache) > _MAX_CACHED_TILES:
                cache.popitem(last=False)
        cache.move_to_end(key)
        return cache[key]

    def forward(pixel_values: Any, patch_attention_mask: Any, **options: Any) -> Any:
        return BaseModelOutput(last_hidden_state=torch.cat(list(map(encode_tile, pixel_values, patch_attention_mask))))

    encoder.forward = forward


def _bounded(schema: JsonBody, longest_string: int) -> JsonBody:
    """Return a schema with limits on its strings, arrays and numbers."""
    if "enum" in schema or "const" in schema:
        return schema
    match schema.get("type"):
        case "string":
            most = min(longest_string, int(schema.get("maxLength", longest_string)))
            return schema | {"maxLength": max(most, int(schema.get("minLength", 0)))}
        case "array":
            return {"maxItems": max(_MAX_ARRAY_ITEMS, schema.get("minItems", 0))} | schema
        case "integer" | "number":
            return {"minimum": -_MAX_NUMBER, "maximum": _MAX_NUMBER} | schema
    return schema
