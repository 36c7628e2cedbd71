"""Measures the CPU time that reading a roughened still and a clip takes in each environment, decoding included.

    python benchmarks/probes.py

A still's time includes preparing its step's reference. Only the scenery, which a whole case shares, is prepared first.
"""

import os
import time
from statistics import median

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"  # As the command line sets them.

import numpy as np

import dualexam
from dualexam.core.record import Shot
from dualexam.media import images, video
from dualexam.runtime.script import rehearse, start_shadow
from dualexam.tracks.wm.grader_audit.trials import RIGHT, Script, Trial
from dualexam.vision.layers import layers_of
from dualexam.vision.reader import FrameInView, ProbeReader

STILLS, CLIPS = 20, 3
SECONDS, FPS, SIZE = 4, 16, (832, 480)


def cost_of(trial):
    view = trial.script.record.steps[trial.step].view
    ProbeReader().read(FrameInView(frame=view.scenery, view=view))
    layers_of.cache_clear()
    began = time.process_time()
    trial.read()
    return 1000 * (time.process_time() - began)


def true_clips(script):
    with start_shadow(script.case) as world:
        for cue, _ in zip(rehearse(script.case, world), range(CLIPS), strict=False):
            frames = [images.resize(images.decode(frame), *SIZE) for frame in world.frames(SECONDS * FPS)]
            shot, follows = Shot(video.encode(frames, FPS), 0, len(frames) - 1), script.true_frame(cue.step - 1)
            yield Trial(script, cue.step, RIGHT, images.encode(frames[-1]), shot, None, {}, follows)


rng, cases = np.random.default_rng(0), dualexam.list_cases("wm")
print(f"{'ms of CPU':14}{'still: median':>14}{'most':>6}{'clip: median':>14}{'most':>6}")
for environment in sorted({case.spec.environment for case in cases}):
    scripts = [Script(case) for case in cases if case.spec.environment == environment and case.index == 1]
    trials = (scripts[number % len(scripts)].trial(RIGHT, rng, ()) for number in range(STILLS))
    stills, clips = (
        [cost_of(each) for each in trials if each.shot is None],
        [cost_of(each) for each in true_clips(scripts[0])],
    )
    print(f"{environment:14}{median(stills):14.0f}{max(stills):6.0f}{median(clips):14.0f}{max(clips):6.0f}", flush=True)
