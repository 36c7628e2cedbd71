"""For models that run in this process: where their files are, and where they run."""

from pathlib import Path

from ..core import InputError


def located(model: str, beside: Path) -> str:
    """A folder's full path, or else the name on the Hub as it was given."""
    folder = (beside / Path(model).expanduser()).resolve()
    if not folder.is_dir() and model.startswith((".", "/", "~")):
        raise InputError(f"there is no folder {folder}", code="missing_file")
    return str(folder) if folder.is_dir() else model


def devices() -> list[str]:
    """Best first."""
    import torch

    cards = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    return [*cards, "mps", "cpu"] if torch.backends.mps.is_available() else [*cards, "cpu"]


def device_for(wanted: str) -> str:
    present = devices()
    device = {"auto": present[0], "cuda": "cuda:0"}.get(wanted, wanted)
    if device not in present:
        raise InputError(f"this machine has no device {wanted}. It has: {', '.join(present)}")
    return device


def dtype_for(wanted: str, device: str) -> str:
    import torch

    if wanted != "auto":
        return wanted
    return (
        "float32" if device == "cpu" else "bfloat16" if device == "mps" or torch.cuda.is_bf16_supported() else "float16"
    )
