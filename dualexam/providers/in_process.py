"""Finds the files, the device and the precision for a model that runs in this process."""

from pathlib import Path

from ..core import InputError


def resolve_model_path(model: str, beside: Path) -> str:
    """Return the full path of a model's folder, or else its name on the Hub as it was given.

    Raises `InputError` if the name looks like a path and there is no such folder.
    """
    folder = (beside / Path(model).expanduser()).resolve()
    if not folder.is_dir() and model.startswith((".", "/", "~")):
        raise InputError(f"there is no folder {folder}", code="missing_file")
    return str(folder) if folder.is_dir() else model


def devices() -> list[str]:
    """Return this machine's torch devices, best first."""
    import torch

    cards = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    return [*cards, "mps", "cpu"] if torch.backends.mps.is_available() else [*cards, "cpu"]


def device_for(wanted: str) -> str:
    """Return the device that a setting names. Raises `InputError` if this machine does not have it."""
    present = devices()
    device = {"auto": present[0], "cuda": "cuda:0"}.get(wanted, wanted)
    if device not in present:
        raise InputError(f"this machine has no device {wanted}. It has: {', '.join(present)}")
    return device


def dtype_for(wanted: str, device: str) -> str:
    """Return the dtype that a setting names. `auto` is float32 on a CPU, and else bfloat16 if supported, or float16."""
    import torch

    if wanted != "auto":
        return wanted
    return (
        "float32" if device == "cpu" else "bfloat16" if device == "mps" or torch.cuda.is_bf16_supported() else "float16"
    )
