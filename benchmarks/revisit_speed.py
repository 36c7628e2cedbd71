"""The CPU time of `memory revisit --videos` on one clip of 481 frames, with the `light` set less its network.

The clip is the control `reference` on a built-in case, enlarged to 832 × 480. The time is the whole command's.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import dualexam
from dualexam.media import images, video
from dualexam.runtime.driver import play_in_memory
from dualexam.tracks.memory.revisit.controls import Control
from dualexam.tracks.memory.revisit.rollout import Decoding, Rollout

for trajectory in ("out-and-back", "translation-rotation", "closed-loop"):
    (case,) = dualexam.list_cases("revisit", case=f"scenery/{trajectory}/urban/01")
    rollout = Rollout.of(play_in_memory(case, generator=Control("reference", {case.id: case})))
    frames = (images.resize(each, 832, 480) for each in video.pixels_between(rollout.pieces[0].shown, 0, 480))
    with tempfile.TemporaryDirectory() as folder, Decoding(rollout) as decoding:
        Path(folder, "clip.mp4").write_bytes(video.encode(frames, 16, 18).read())
        np.save(Path(folder, "poses.npy"), decoding.poses)
        for name, flags in (("with poses", ["--poses", "poses.npy"]), ("without poses", [])):
            command = ["dualexam", "memory", "revisit", "--videos", "clip.mp4", "--without", "dinov2-small", *flags]
            before = os.times()
            subprocess.run([sys.executable, "-m", *command], cwd=folder, capture_output=True, check=True)
            print(f"{trajectory}, {name}: {sum(os.times()[2:4]) - sum(before[2:4]):.1f} s of CPU")
