"""The speed of `dualexam.Grader` and of `dualexam data export`, on one core: python benchmarks/training.py [CASE...]"""

import sys
import time

import numpy as np
from peers.processes import cpu

import dualexam
from dualexam.media import images
from dualexam.runtime.driver import control_generator, play_in_memory
from dualexam.runtime.script import script_of
from dualexam.tracks.wm.data.episodes import Contents, Planned, sample_of
from dualexam.training import training_case

FPS = 8

cases = dualexam.list_cases("wm", case=sys.argv[1:] or "*/01")
print("| per second of CPU | stills graded | frames exported |\n|---|---|---|")
for environment, case in sorted({case.spec.environment: case for case in cases}.items()):
    grader, rng = dualexam.Grader(case), np.random.default_rng(0)
    true = map(images.decode, play_in_memory(case, generator=control_generator(case, "reference")).frames[1:])
    frames = [np.clip(each + rng.normal(0, 2, each.shape), 0, 255).astype(np.uint8) for each in true]
    grader(frames)
    began = time.process_time()
    grader([each ^ 1 for each in frames])  # Other pixels, so that no reading is reused.
    graded = len(frames) / (time.process_time() - began)
    new = training_case(case, time.time_ns(), 1)  # No frame of it is in the cache.
    count, began = sum(round(cue.seconds * FPS) for cue in script_of(new)), cpu()
    sample_of(Planned(new, "script"), Contents(FPS, depth=False, masks=False))
    print(f"| `{environment}` | {graded:.1f} | {count / (cpu() - began):.0f} |", flush=True)
