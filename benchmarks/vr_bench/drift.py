"""Measures how the faithful `easy` clips drift, and writes the table that `audit graders` lays on its own frames.

python benchmarks/vr_bench/drift.py FOLDER
"""

import json
import sys
from pathlib import Path

import cv2
import numpy as np
from clips import labelled

from dualexam.media import images, video
from dualexam.tracks.wm.grader_audit import drift
from dualexam.vision.layers import scenery_of

HEADING = """\
# How real generators' clips drifted while their scene stayed intact: the warp that no homography explains, and the
# change of colour. Measured on VR-Bench's `easy` clips by `python benchmarks/vr_bench/drift.py`.
"""
GRID = 5

lines = []
for each in labelled(Path(sys.argv[1]), "easy"):
    intact = [int(index) for index, label in each.labels["frames"].items() if label["scene_intact"]]
    if not intact or each.name.startswith("irregular"):  # Black and white say little of colour.
        continue
    scenery = scenery_of(each.view.scenery, each.view.moving)
    aligned = scenery.align(images.decode(video.frames_at(each.clip, [max(intact)])[0]))
    true, shown = (cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) for pixels in (scenery.small, aligned.small))
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(true, shown, None)
    # Only edges that are still there say how the picture has moved.
    weights = (cv2.Canny(true, 20, 60) > 0) & (np.abs(flow).max(2) < 5) & aligned.small_in_view
    sums = cv2.resize(np.dstack([flow * weights[..., None], weights]), (GRID, GRID), interpolation=cv2.INTER_AREA)
    grid = 1000 * sums[..., :2] / (sums[..., 2:] + 0.002) / true.shape[1]
    colours = np.linspace(0, 255, 5)[np.indices((5, 5, 5)).reshape(3, -1).T]
    drifted = 255 * (np.clip(cv2.transform(colours[None], aligned.tone.matrix)[0], 0, None) / 255) ** (
        1 / aligned.tone.gamma
    )
    matrix = np.linalg.lstsq(np.column_stack([colours, np.ones(len(colours))]), drifted)[0].T
    lines += [f"{each.name}:", f"  flow: {json.dumps(grid.astype(float).round(1).tolist())}"]
    lines += [f"  colours: {json.dumps(matrix.round(2).tolist())}"]
Path(drift.__file__).with_name("real_drift.yaml").write_text(HEADING + "\n".join(lines) + "\n")
