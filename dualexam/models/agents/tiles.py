"""A judge is shown the same frames for question after question, and encoding them is most of a small model's work."""

import hashlib
from collections import OrderedDict
from typing import Any

_FAMILIES = ("idefics3", "smolvlm")
"""Those whose vision encoder takes a batch of tiles, and encodes each without regard to the others."""
_KEPT = 32


def remember_tiles(model: Any) -> None:
    """Makes the model encode each of its latest tiles once. Tiles go singly, so a result never depends on the rest."""
    import torch
    from transformers.modeling_outputs import BaseModelOutput

    if model.config.model_type not in _FAMILIES:
        return
    encoder = model.base_model.vision_model
    encode, kept = encoder.forward, OrderedDict[bytes, Any]()

    def one(pixels: Any, mask: Any) -> Any:
        key = hashlib.sha256(pixels.float().cpu().numpy().tobytes() + mask.cpu().numpy().tobytes()).digest()
        if key not in kept:
            kept[key] = encode(pixel_values=pixels[None], patch_attention_mask=mask[None]).last_hidden_state
            if len(kept) > _KEPT:
                kept.popitem(last=False)
        kept.move_to_end(key)
        return kept[key]

    def forward(pixel_values: Any, patch_attention_mask: Any, **options: Any) -> Any:
        return BaseModelOutput(last_hidden_state=torch.cat(list(map(one, pixel_values, patch_attention_mask))))

    encoder.forward = forward
