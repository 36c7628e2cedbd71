"""What reading a roughened frame costs in each environment, decoding included: python benchmarks/probes.py"""

import os
import time
from statistics import median

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"  # As the command line sets them.

import numpy as np

import dualexam
from dualexam.exams.trials import RIGHT, Script
from dualexam.vision.reader import FrameInView, ProbeReader

FRAMES = 30

rng, cases = np.random.default_rng(0), dualexam.list_cases("wm")
print(f"{'ms of CPU a frame':18}median   most")
for environment in sorted({case.spec.environment for case in cases}):
    scripts = [Script(case) for case in cases if case.spec.environment == environment and case.index == 1]
    costs = []
    for number in range(FRAMES):
        trial = scripts[number % len(scripts)].trial(RIGHT, rng, ())
        view = trial.script.record.steps[trial.step].view
        ProbeReader().read(FrameInView(frame=view.scenery, view=view))  # Each scenery is prepared once.
        began = time.process_time()
        ProbeReader().read(FrameInView(frame=trial.frame, view=view, shot=trial.shot))
        costs.append(1000 * (time.process_time() - began) / (trial.shot.last + 1 if trial.shot else 1))
    print(f"{environment:18}{median(costs):6.0f}{max(costs):7.0f}")
