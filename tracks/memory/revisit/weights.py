"""Loads the metrics' networks for a run in the user's own store. A stranger's bundle cannot make one run."""

import importlib.util
import logging
import os
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from dualexam.core import InputError, InvalidError
from dualexam.core.base import hash_of
from dualexam.core.errors import describe, install_hint
from dualexam.providers.in_process import device_for, resolve_model_path

from .similarity import Measure
from .spec import METRICS, MetricOptions, Network

log = logging.getLogger(__name__)
ON_THE_HUB: dict[Network, str] = {
    "dinov2-small": "facebook/dinov2-small",
    "dinov2": "facebook/dinov2-base",
    "grounding-dino": "IDEA-Research/grounding-dino-base",
    "sam2": "facebook/sam2.1-hiera-large",
    "clip": "openai/clip-vit-base-patch32",
    "lightglue": "ETH-CVG/lightglue_superpoint",
}
"""The default source of each network's weights on the Hugging Face Hub."""
IN_USE = threading.Lock()
"""The lock that makes episodes take turns at the networks, so that only one batch is on the device at a time."""
_CONFIG_FILES, _WEIGHT_FILES, _OLDER_WEIGHT_FILES = (
    ["*.json", "*.txt"],
    ["*.safetensors", "*.pt2"],
    ["pytorch_model.bin", "*.pth"],
)
"""The files to fetch from the Hub. Older formats are fetched only if there is no newer, and load as tensors alone."""
_ready: dict[tuple[Network, str], tuple[Any, str]] = {}
"""Each loaded network with its device, by its name and the hash of its weights."""


def prepared(options: MetricOptions, metrics: Sequence[str]) -> MetricOptions:
    """Load the networks that these metrics need, and return the options with `loaded` and `missing` filled in.

    A network that cannot be fetched only makes its metrics missing. Raises `InputError` if a source holds the wrong
    weights.
    """
    missing = {name: "it was left out" for name in metrics if name in options.without}
    needed = dict.fromkeys(each for name in metrics if name not in missing for each in METRICS[name].networks)
    loaded, lacking = dict[Network, str](), dict[Network, str]()
    for network in needed:
        try:
            loaded[network] = _load(network, options.weights.get(network) or ON_THE_HUB.get(network), options.device)
        except InputError:
            raise
        except Exception as error:
            lacking[network] = str(error) if type(error) is LookupError else describe(error)
    for name in metrics:
        if name not in missing and (absent := [each for each in METRICS[name].networks if each in lacking]):
            missing[name] = lacking[absent[0]]
            log.warning("%s is missing, so the Overall is partial: %s", name, missing[name])
    return options.model_copy(update={"loaded": loaded, "missing": missing})


def measure_for(metric: str, options: MetricOptions) -> Measure:
    """Return the measure of a metric that needs networks. Raises `InvalidError` if they were not loaded."""
    keys = [(network, options.loaded.get(network, "")) for network in METRICS[metric].networks]
    if not all(key in _ready for key in keys):
        raise InvalidError(f"its {metric} is not stored, and only a run or `resume` loads the weights")
    if len(keys) == 1:
        found: Measure = _ready[keys[0]][0]
        return found
    from .similarity.detections import Detections

    detector, sam, dino, clip = (_ready[key][0] for key in keys)
    return Detections(detector, sam, dino, clip, _ready[keys[0]][1])


def _load(network: Network, source: str | None, wanted: str) -> str:
    """Load a network onto the `wanted` device, unless it is already there, and return the hash of its weights."""
    if source is None:
        raise LookupError(f"its authors have no weights on the Hub. Give a folder as `weights: {{{network}: DIR}}`")
    if not all(map(importlib.util.find_spec, ("torch", "transformers"))):
        raise LookupError(f"it needs torch and transformers. {install_hint('local')}")
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # Spinning threads would starve the other episodes.
    device, folder = device_for(wanted), _folder(resolve_model_path(source, Path()))
    key = network, hash_of(folder)
    if key not in _ready or _ready[key][1] != device:
        try:
            _ready[key] = _built(network, folder, device), device
        except Exception as error:
            raise InputError(f"{source} does not hold the weights of {network}: {describe(error)}") from None
    return key[1]


@cache
def _folder(source: str) -> Path:
    if Path(source).is_dir():
        return Path(source)
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    log.info("Getting %s from the Hugging Face Hub, or its cache.", source)
    disable_progress_bars()  # They would disturb the run's own progress bar.
    try:
        folder = Path(snapshot_download(source, allow_patterns=_CONFIG_FILES + _WEIGHT_FILES))
        if any(any(folder.glob(pattern)) for pattern in _WEIGHT_FILES):
            return folder
        return Path(snapshot_download(source, allow_patterns=_CONFIG_FILES + _OLDER_WEIGHT_FILES))
    except Exception as error:
        raise LookupError(f"{source} is no folder, and the Hub did not give it ({type(error).__name__})") from None


def _built(network: Network, folder: Path, device: str) -> Any:
    from .similarity import detections, lightglue, networks

    match network:
        case "dinov2-small" | "dinov2":
            return networks.Dino(network, folder, device, (518, 518) if network == "dinov2" else (224, 126))
        case "boq" | "mutualvpr":
            return networks.ExportedNetwork(network, folder, device)
        case "lpips":
            return networks.Lpips(folder, device)
        case "lightglue":
            return lightglue.LightGlue(folder, device)
        case "grounding-dino":
            return detections.Detector(folder, device)
        case "sam2" | "clip":
            return networks.pretrained("Sam2Model" if network == "sam2" else "CLIPModel", folder, device)
