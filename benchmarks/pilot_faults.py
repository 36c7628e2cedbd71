"""How often matched runs give the label and the steps that were planted: python benchmarks/pilot_faults.py [CASE ...]

Each case is played by four pairs of controls: a fault in the agent, in the generator, in both and in neither. The kinds
of fault take turns from case to case.
"""

import os
import sys
import tempfile
from collections import Counter

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

import dualexam
from dualexam.tracks.pilot.controls import faulty_step

cases = {case.id: case for case in dualexam.list_cases("pilot", case=sys.argv[1:])}
places = {spec: place for place, spec in enumerate(sorted({case.spec.id for case in cases.values()}), 1)}
right, played = Counter[str](), Counter[str]()
with tempfile.TemporaryDirectory() as results:
    for turn, (agent, generator) in enumerate([("erring", "ignoring"), ("quitting", "straying")]):
        own = [name for name in sorted(cases) if (places[cases[name].spec.id] + cases[name].index) % 2 == turn]
        pairs = {
            "neither": ("oracle", "reference"),
            "agent": (agent, "reference"),
            "world model": ("oracle", generator),
        }
        for fault, pair in (pairs | {"both": (agent, generator)}).items() if own else ():
            report = dualexam.run(
                "pilot", pair[1], agent=pair[0], matched=fault != "neither", case=own, concurrency=2, results=results
            )
            for episode in (each for each in report.runs[0].episodes if each.variant is None):
                due = {} if fault == "neither" else {"fault": fault}
                if fault in ("world model", "both"):
                    due["picture_left_the_truth_at"] = str(faulty_step(cases[episode.case], "generator"))
                if fault in ("agent", "both"):
                    due["agent_went_wrong_at"] = str(faulty_step(cases[episode.case], "agent"))
                given = {name: label for name, label in episode.labels.items() if name != "diagnosis"}
                is_right = given == due and episode.success == (fault == "neither")
                played[fault] += 1
                right[fault] += is_right
                if not is_right:
                    print(
                        f"{episode.case}, {pair[0]} in {pair[1]}: {episode.reason or given}, and not {due}", flush=True
                    )
for fault, count in played.items():
    print(f"{fault}: {right[fault]} of {count}")
print(f"in all: {right.total()} of {played.total()}")
