"""A generator that runs any diffusers pipeline which edits or animates an image, in this process."""

import importlib.util
import inspect
import json
import logging
import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import PIL.Image
from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from ...core import (
    Abilities,
    Cue,
    Generation,
    Image,
    InputError,
    Settings,
    Start,
    StopRunError,
    UnsupportedError,
    Usage,
)
from ...core.base import JsonObject, hash_of
from ...core.errors import BlockedError, describe, install_hint, unknown
from ...media import images
from ...media.poses import Track
from ..errors import RejectedError, SetupError
from ..in_process import device_for, dtype_for, resolve_model_path
from .inputs import FrameHistorySession

log = logging.getLogger(__name__)

_LENGTH_ARGUMENT = "max_sequence_length"
_MAX_SEQUENCE_LENGTH = 512
"""The longest sequence that every pipeline with that argument accepts."""

_FRAME_COUNT_ARGUMENTS = ("num_frames", "frames")
"""The names that video pipelines use for the number of frames."""
_FPS_ARGUMENTS = ("fps", "frame_rate")
"""The names that video pipelines use for the frame rate."""
_DEFAULT_FPS = 16


class DiffusersSettings(Settings):
    """The settings of a diffusers pipeline that runs in this process."""

    free = True
    parallel = False

    timeout: PositiveFloat | None = None
    model: str = Field(min_length=1, description="A folder, or a name on the Hugging Face Hub.")
    pipeline: str | None = Field(default=None, description="A pipeline class, in place of the model's own.")
    """For example, `LTXImageToVideoPipeline` runs weights that were saved as text-to-video."""
    device: str = Field(default="auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    """The device, such as `cpu`, `cuda:1` or `mps`."""
    dtype: Literal["auto", "float32", "float16", "bfloat16"] = "auto"
    """The precision. `auto` is `float32` on a CPU, and half precision elsewhere."""
    offload: bool = Field(default=False, description="Whether to keep idle parts of the model off the GPU.")
    width: PositiveInt | None = None
    """The width to which frames are resized. For video, it is rounded to a size that the model takes."""
    height: PositiveInt | None = None
    """The height to which frames are resized, in the same way."""
    fps: PositiveFloat | None = Field(
        default=None, description="A video model's frame rate. By default, it is its own, or 16."
    )
    shorten_prompts: bool = Field(
        default=False, description="Whether to drop the end of the instruction if a prompt is too long."
    )
    """Such a run is ranked apart, in the group `short-prompts`."""
    clip_seconds: PositiveFloat | None = Field(default=None, description="The length of a video model's longest clip.")
    options: JsonObject = Field(default={}, description="Further keywords for the call, such as `num_inference_steps`.")

    @model_validator(mode="after")
    def _both_sides(self) -> Self:
        if (self.width is None) != (self.height is None):
            raise ValueError("give both `width` and `height`, or neither")
        return self

    @property
    def ranked_apart_as(self) -> str | None:
        return "short-prompts" if self.shorten_prompts else None

    def resolved(self, beside: Path) -> Self:
        return self.model_copy(update={"model": resolve_model_path(self.model, beside)})


class DiffusersGenerator:
    """A generator that runs a diffusers pipeline, one call at a time."""

    Settings = DiffusersSettings

    def __init__(self, settings: DiffusersSettings) -> None:
        if not is_installed():
            raise InputError(f"diffusers is not installed. {install_hint('local')}", code="missing_dependency")
        self.settings = settings
        self.abilities = Abilities(modality="image")
        self._lock = threading.Lock()  # A call that timed out may still be running.
        self._is_on_device = False

    def prepare(self, cases: Sequence[str]) -> JsonObject:
        """Load the pipeline, work out its abilities, and return what identifies it.

        The weights move to the device only at the first call, so that several runs can be prepared at once. Raises
        `InputError` if the pipeline cannot be loaded or used.
        """
        import diffusers
        import torch

        settings = self.settings
        self._device = device_for(settings.device)
        dtype = dtype_for(settings.dtype, self._device)
        name = settings.pipeline or "DiffusionPipeline"
        if name not in dir(diffusers):
            raise InputError(unknown("pipeline", name, dir(diffusers)), code="unknown_name")
        try:
            kind = getattr(diffusers, name)
            folder = Path(settings.model if Path(settings.model).is_dir() else kind.download(settings.model))
            self._pipeline = kind.from_pretrained(folder, dtype=_dtypes(folder, getattr(torch, dtype)))
        except Exception as error:
            raise InputError(f"cannot load {settings.model}: {describe(error)}", code="bad_model") from error
        self._pipeline.set_progress_bar_config(disable=True)
        self._accepts = inspect.signature(self._pipeline.__call__).parameters
        self._check_arguments()
        self._encoders = TextEncoders(self._pipeline, settings.options, may_shorten=settings.shorten_prompts)
        self._frames_argument = next((name for name in _FRAME_COUNT_ARGUMENTS if name in self._accepts), None)
        rates = [
            *map(settings.options.get, _FPS_ARGUMENTS),
            settings.fps,
            *map(self._default, _FPS_ARGUMENTS),
            _DEFAULT_FPS,
        ]
        self._fps = next(rate for rate in rates if isinstance(rate, int | float))
        if self._frames_argument:
            takes_poses = {"c2w", "intrinsics"} <= self._accepts.keys()
            is_steered = {"c2w", "action"} & settings.options.keys()
            inputs = frozenset({"text", "poses"} if takes_poses and not is_steered else {"text"})
            self.abilities = Abilities(modality="video", inputs=inputs, clip_seconds=settings.clip_seconds)
        return {"pipeline": type(self._pipeline).__name__, "dtype": dtype, "weights": hash_of(folder)}

    def _check_arguments(self) -> None:
        name = type(self._pipeline).__name__
        if "image" not in self._accepts:
            raise InputError(f"{name} takes no image. Set `pipeline` to the model's image-edit or image-to-video class")
        if "prompt" not in self._accepts:
            log.warning("%s takes no prompt, so it is not told the actions", name)
        for option in self.settings.options:
            if option in ("image", "prompt", "generator", "output_type", "return_dict"):
                raise InputError(f"`options` cannot set {option!r}: each step sets it")
            if option not in self._accepts:
                raise InputError(f"{name}: {unknown('option', option, self._accepts)}", code="unknown_key")

    def open(self, start: Start) -> FrameHistorySession:
        """Return a session that generates each step from the latest frame."""
        return FrameHistorySession(start, self._draw)

    def _draw(self, frames: Sequence[Image], cue: Cue, seed: int) -> Generation:
        import torch

        settings, pixels = self.settings, images.decode(frames[-1])
        width, height = self._size(frames[0])
        if width and height:
            pixels = images.resize(pixels, width, height)
        offered = {
            **(self._encoders.arguments(cue) if "prompt" in self._accepts else {}),
            **dict.fromkeys(_FRAME_COUNT_ARGUMENTS, self._frame_count(cue.seconds)),
            **dict.fromkeys(_FPS_ARGUMENTS, int(self._fps) if self._fps % 1 == 0 else self._fps),
            "width": width,
            "height": height,
            "negative_prompt": " " if self._needs_negative_prompt else None,
            "output_type": "np",
        }
        plain: dict[str, Any] = {
            key: value for key, value in offered.items() if key in self._accepts and value
        } | settings.options
        seeded = {"generator": torch.Generator("cpu").manual_seed(seed)} if "generator" in self._accepts else {}
        camera = {}
        if cue.camera and "poses" in self.abilities.inputs:
            track = Track.of([cue.camera], [plain[self._frames_argument or "num_frames"] - 1])
            camera = {"c2w": track.poses, "intrinsics": track.intrinsics(pixels.shape[1], pixels.shape[0])}
        result = self._call(image=PIL.Image.fromarray(pixels), **seeded, **camera | plain)
        if any(getattr(result, "nsfw_content_detected", None) or ()):
            raise BlockedError("blocked by the pipeline's safety checker")
        drawn = _frames_of(result)
        notes: JsonObject = {"seed": seed, "device": self._device, **plain}
        if self.abilities.modality == "image":
            return Generation(clip=images.encode(drawn[0]), usage=Usage(), notes=notes)
        from ...media import video

        return Generation(clip=video.encode(drawn, self._fps), ends=(len(drawn) - 1,), usage=Usage(), notes=notes)

    def _call(self, **arguments: Any) -> Any:
        import torch

        with self._lock:
            try:
                if not self._is_on_device and self.settings.offload and self._device != "cpu":
                    self._pipeline.enable_model_cpu_offload(device=self._device)
                elif not self._is_on_device:
                    self._pipeline.to(self._device)
                self._is_on_device = True
                return self._pipeline(**arguments)
            except torch.OutOfMemoryError:
                raise StopRunError(f"{self._device} is out of memory. Try `offload: true` or a smaller size") from None
            except (ValueError, TypeError, RuntimeError) as error:
                raise RejectedError(f"the pipeline failed: {describe(error)}") from error

    def _default(self, argument: str) -> object:
        return self._accepts[argument].default if argument in self._accepts else None

    @property
    def _needs_negative_prompt(self) -> bool:
        """Whether to pass a blank negative prompt. Qwen-Image-Edit turns its guidance off unless it gets one."""
        scale = self.settings.options.get("true_cfg_scale", self._default("true_cfg_scale"))
        return isinstance(scale, int | float) and scale > 1 and self._default("negative_prompt") is None

    def _size(self, first: Image) -> tuple[int | None, int | None]:
        """Return the size to ask for: the config's, with a video's sides rounded to what its autoencoder takes."""
        width, height, pipeline = self.settings.width, self.settings.height, self._pipeline
        if not (width and height):  # Kontext draws a square unless it is given a shape.
            return (first.width, first.height) if "max_area" in self._accepts else (None, None)
        if self._frames_argument is None:
            return width, height
        patch = getattr(getattr(getattr(pipeline, "transformer", None), "config", None), "patch_size", 1)
        cell = getattr(pipeline, "vae_scale_factor_spatial", 8) * (patch[-1] if isinstance(patch, Sequence) else patch)
        step = max(cell, 32 if hasattr(pipeline, "transformer_spatial_patch_size") else 16)
        return max(round(width / step), 1) * step, max(round(height / step), 1) * step

    def _frame_count(self, seconds: float) -> int:
        """Return the frames to ask for. Video autoencoders take the first frame alone, and the rest in groups."""
        names = ("vae_scale_factor_temporal", "vae_temporal_compression_ratio")
        group = next((int(getattr(self._pipeline, name)) for name in names if hasattr(self._pipeline, name)), 1)
        return max(1, round(seconds * self._fps / group)) * group + 1


class TextEncoders:
    """Fits a prompt to a pipeline's text encoders, which would silently truncate a long one.

    A prompt fits if the encoder with the most room reads all of it. CLIP beside T5 only supplies a summary.
    """

    def __init__(self, pipeline: Any, options: JsonObject, *, may_shorten: bool) -> None:
        parts = (part for name, part in pipeline.components.items() if name.startswith("tokenizer"))
        tokenizers = [part for part in parts if hasattr(part, "model_max_length")]
        self._tokenizer = max(tokenizers, key=lambda each: each.model_max_length, default=None)
        self._may_shorten, self._default_length = may_shorten, None
        argument = inspect.signature(pipeline.__call__).parameters.get(_LENGTH_ARGUMENT)
        if isinstance(given := options.get(_LENGTH_ARGUMENT), int):
            self._max_tokens = given
        elif argument and isinstance(argument.default, int):
            self._default_length, self._max_tokens = argument.default, max(argument.default, _MAX_SEQUENCE_LENGTH)
        else:
            self._max_tokens = getattr(self._tokenizer, "model_max_length", 0)
        self._takes_length = argument is not None

    def arguments(self, cue: Cue) -> JsonObject:
        """Return the prompt, and a longer sequence if it needs one.

        Raises `SetupError` if it does not fit and may not be shortened, and `UnsupportedError` if its action alone does
        not fit.
        """
        if self._tokenizer is None:
            return {"prompt": cue.prompt}
        prompt = cue.prompt if self._count(cue.prompt) <= self._max_tokens else self._shortened(cue)
        needed = self._count(prompt)
        return {"prompt": prompt} | (
            {_LENGTH_ARGUMENT: needed} if self._default_length and needed > self._default_length else {}
        )

    def _count(self, text: str) -> int:
        assert self._tokenizer is not None
        return len(self._tokenizer(text, verbose=False)["input_ids"])

    def _shortened(self, cue: Cue) -> str:
        """Drop whole sentences from the instruction, which every prompt of the case repeats, and keep the action."""
        problem = f"the prompt of step {cue.step} has {self._count(cue.prompt)} tokens"
        problem += f", and the text encoder would cut it at {self._max_tokens}"
        if not self._may_shorten:
            longer = f"Raise `options: {{{_LENGTH_ARGUMENT}: N}}`, or set" if self._takes_length else "Set"
            raise SetupError(f"{problem}. {longer} `shorten_prompts: true`, and start a new run")
        if cue.setting is None:
            instruction, _, action = cue.prompt.rpartition("\n\n")
        else:
            instruction, action = cue.setting, cue.prompt.removesuffix(cue.setting).strip()
        sentences = re.split(r"(?<=[.!?])\s+", instruction)
        for count in reversed(range(len(sentences))):
            if self._count(prompt := f"{action}\n\n{' '.join(sentences[:count])}".strip()) <= self._max_tokens:
                return prompt
        raise UnsupportedError(f"{problem}. Its action alone is too long")


def is_installed() -> bool:
    """Return whether torch and diffusers are installed."""
    return all(importlib.util.find_spec(module) for module in ("torch", "diffusers"))


def _dtypes(folder: Path, dtype: Any) -> Any:
    """Return the dtype to load with. Wan's autoencoder is trained for full precision, whatever the rest runs in."""
    import torch

    index = folder / "model_index.json"
    is_wan = index.is_file() and "AutoencoderKLWan" in json.loads(index.read_bytes()).get("vae", ())
    return {"vae": torch.float32, "default": dtype} if is_wan else dtype


def _frames_of(result: Any) -> list[images.Pixels]:
    """Return the frames of the first sample in a pipeline's result.

    They may be PIL images, arrays or tensors, under `images`, `frames`, `video` or `videos`.
    """
    outputs = (getattr(result, name, None) for name in ("images", "frames", "video", "videos"))
    batch = next((output for output in outputs if output is not None), None)
    if batch is None:
        raise StopRunError(f"{type(result).__name__} holds no images and no frames")
    # SANA-WM returns one clip, with no batch dimension.
    is_bare_clip = getattr(batch, "ndim", None) == 4 and getattr(result, "images", None) is None
    sample: Any = batch if is_bare_clip or isinstance(batch, PIL.Image.Image) else batch[0]
    array = np.asarray(sample.float().cpu() if hasattr(sample, "cpu") else sample)
    array = array if array.ndim == 4 else array[None]
    array = array if array.shape[-1] == 3 else np.moveaxis(array, 1, -1)
    images.check_finite(array)
    return list(array if array.dtype == np.uint8 else (array.clip(0, 1) * 255).round().astype(np.uint8))
