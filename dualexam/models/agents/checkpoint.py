"""A transformers chat model, loaded: it turns messages into tokens, and continues them."""

from functools import cached_property
from pathlib import Path
from typing import Any

from ...core import InputError
from ...core.errors import describe
from ...core.file_hashes import hash_of
from ...core.words import digest
from ..failures import Json
from .tiles import remember_tiles


class Checkpoint:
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
        # A download holds whatever else was once fetched from that repository, which must not change the hash.
        files = [folder / "config.json", *(list(folder.glob("*.safetensors")) or folder.glob("*.bin"))]
        self.weights = digest({file.name: hash_of(file) for file in files})
        ends = self.model.generation_config.eos_token_id
        named = [*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id]
        self.ends = [token for token in dict.fromkeys(named) if token is not None]

    @property
    def takes_tools(self) -> bool:
        return "tools" in str(self.processor.chat_template)

    @property
    def parses_calls(self) -> bool:
        return bool(getattr(self.tokenizer, "response_template", None))

    @cached_property
    def vocabulary(self) -> Any:
        from llguidance.hf import from_tokenizer

        return from_tokenizer(self.tokenizer, eos_token=self.ends)

    def encode(self, messages: list[Json], tools: list[Json], options: Json, *, split_images: bool) -> Any:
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
        """The new tokens. The weights go to the device at the first call, so that several runs can be prepared."""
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
