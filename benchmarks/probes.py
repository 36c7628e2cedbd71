"""How often the probes misread Minesweeper, and what a frame costs: python benchmarks/probes.py

Every step of every world-model case is roughened twice: as it is, and with one cell drawn as another face.
"""

import io
import os
import sys
import time
from collections import Counter
from pathlib import Path
from typing import get_args

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import numpy as np
import PIL.Image
from dualexam.environments.minesweeper import paint
from dualexam.environments.minesweeper.board import Face
from roughen import ROUGHENINGS

import dualexam
from dualexam.exams.script import rehearse, start_shadow
from dualexam.media.images import from_bytes
from dualexam.vision.reader import FrameInView, ProbeReader

rng = np.random.default_rng(0)
counts = {name: Counter[str]() for name in ROUGHENINGS}
seconds = []
for case in dualexam.list_cases("wm", category="minesweeper"):
    shadow = start_shadow(case)
    for _ in rehearse(case, shadow):
        view, right = shadow.view(), PIL.Image.open(io.BytesIO(shadow.frame().read()))
        truth = {f"cells.{cell}": face for cell, face in shadow.state().cells.items()}
        for name, roughen in ROUGHENINGS.items():
            path = rng.choice(list(truth))
            left, top, side, _ = view.probes[0].regions[path]
            other = str(rng.choice([face for face in get_args(Face) if face != truth[path]]))
            wrong = right.copy()
            wrong.paste(paint.tile(other, side), (left, top))
            frames = [FrameInView(frame=from_bytes(roughen(picture)), view=view) for picture in (right, wrong)]
            began = time.process_time()
            right_read, wrong_read = (ProbeReader().read(frame).facts for frame in frames)
            seconds.append((time.process_time() - began) / 2)
            counts[name].update(
                frames=1, rejected=int(right_read != truth), missed=int(wrong_read != truth | {path: other})
            )

print(f"{'roughening':28}frames  right frames misread  wrong frames misread")
for name, count in counts.items():
    print(f"{name:28}{count['frames']:6}{count['rejected']:22}{count['missed']:22}")
print(f"median CPU per frame: {1000 * np.median(seconds):.0f} ms")
