"""The input formats of camera-controlled world models: the frame counts that each allows, and the files it reads."""

import itertools
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core import Cue
from .poses import Array, Track, has_keys

CAMERAS = "_cameras"
"""The folder of an export that holds a tree for each format. No case id starts like this."""
FRAME_MAP = "frames.json"
LEFT_OUT = "unsupported.json"
"""The file in a format's tree that lists the cases which the format cannot express."""
Size = tuple[int, int]


@dataclass(frozen=True)
class Format:
    """The way in which one camera-controlled model takes a script."""

    fps: float
    write: Callable[[Track, Size, Path], None]
    """Writes the model's input files, given the track, the size of the first frame, and a folder."""
    latent: int = 1
    """The number of frames in one latent. The first frame is a latent of its own."""
    block: int = 1
    """The number of latents in one block. The model generates only whole blocks."""
    first_in_block: bool = False
    has_only_keys: bool = False
    """Whether the model takes no prompt and no poses, but only the keys and the mouse that move its camera."""

    def why_unsupported(self, cues: Sequence[Cue]) -> str | None:
        """Return the reason why this format cannot express a script, or None if it can."""
        if not self.has_only_keys:
            return None
        for cue in cues:
            if cue.camera is None or not cue.camera.is_whole_step:
                return f"it takes only keys that move the camera, and step {cue.step} needs words"
            if not has_keys(cue.camera):
                return f"its keys cannot make the camera rise or roll, as step {cue.step} does"
        return None

    def ends(self, seconds: Sequence[float]) -> tuple[int, ...]:
        """Return each step's last frame, which ends a latent. The script is stretched to the nearest allowed length."""
        steps, total, lead = len(seconds), sum(seconds), int(self.first_in_block)
        nearest = round((total * self.fps / self.latent + lead) / self.block)
        latents = max(nearest, math.ceil((steps + lead) / self.block)) * self.block - lead
        ends = [0]
        for step, elapsed in enumerate(itertools.accumulate(seconds), 1):
            ends.append(min(max(round(latents * elapsed / total), ends[-1] + 1), latents - (steps - step)))
        return tuple(end * self.latent for end in ends[1:])


def plain(fps: float) -> Format:
    """Return the format of a model that takes any number of frames."""
    return Format(fps, _write_plain)


def _write_worldplay(track: Track, size: Size, folder: Path) -> None:
    latents = zip(track.poses[::4].round(9).tolist(), track.intrinsics(*size)[::4].tolist(), strict=True)
    poses = {
        str(index): {"extrinsic": pose, "K": [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]]}
        for index, (pose, (fx, fy, cx, cy)) in enumerate(latents)
    }
    (folder / "pose.json").write_text(json.dumps(poses) + "\n", encoding="utf-8")


def _write_lingbot(track: Track, size: Size, folder: Path) -> None:
    _save(folder, poses=track.poses, intrinsics=track.intrinsics(832, 480))


def _write_sana(track: Track, size: Size, folder: Path) -> None:
    _save(folder, c2w=track.poses, intrinsics=track.intrinsics(*size))


def _write_matrix_game(track: Track, size: Size, folder: Path) -> None:
    keyboard, mouse = track.keys()
    _save(folder, keyboard=keyboard, mouse=mouse)


FORMATS = {
    "hy-worldplay": Format(24, _write_worldplay, latent=4, block=4, first_in_block=True),
    "lingbot-world": Format(16, _write_lingbot, latent=4),
    "sana-wm": Format(16, _write_sana, latent=8, block=3),
    "matrix-game-2": Format(12, _write_matrix_game, latent=4, block=3, first_in_block=True, has_only_keys=True),
}


def _write_plain(track: Track, size: Size, folder: Path) -> None:
    _save(folder, poses=track.poses, intrinsics=track.intrinsics(*size))
    _write_matrix_game(track, size, folder)


def _save(folder: Path, **arrays: Array) -> None:
    for name, array in arrays.items():
        # Round the values, because some models scale the longest step to 1, even if it is only a rounding error.
        np.save(folder / f"{name}.npy", array.round(7).astype(np.float32))
