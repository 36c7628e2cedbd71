"""Sets the grader's verdicts on real generators' clips beside their labels.

    python benchmarks/vr_bench FOLDER [--level medium] [--list]

FOLDER is `public/video_pre` of github.com/ImYangC7/VRBench_Web. The grader was tuned on `easy` alone.
"""

import argparse
from collections import Counter
from pathlib import Path

import cv2
from clips import Labelled, labelled

from dualexam.core.probes import DEFORMED, INTACT, MISSING, SEVERAL
from dualexam.core.record import Shot
from dualexam.media import video
from dualexam.vision.reader import ClipInView, ClipReader, FrameInView, ProbeReader


def verdicts(each: Labelled) -> list[tuple[str, bool, bool, str]]:
    """Return, for each labelled frame and for the whole clip: what it is, the label, the verdict, and its reasons."""
    frames, found = {int(index): label for index, label in each.labels["frames"].items()}, []
    for (index, label), frame in zip(frames.items(), video.frames_at(each.clip, list(frames)), strict=True):
        reading = ProbeReader().read(FrameInView(frame=frame, view=each.view, reference=each.reference))
        passes = bool(reading.facts.get(INTACT)) and {MISSING, SEVERAL, DEFORMED}.isdisjoint(reading.facts.values())
        is_right = label["scene_intact"] and set(label["objects"].values()) == {"whole"}
        reasons = f"frame {index}: " + "; ".join(finding.note for finding in reading.findings)
        found.append(("last frames" if index == max(frames) else "middle frames", is_right, passes, reasons))
    ends = each.view, each.reference
    whole = ClipInView(shots=(Shot(each.clip, 0, max(frames)),), follows=each.view.scenery, before=ends, after=ends)
    breaks = [f"frame {one.frame}: {one.note}" for one in ClipReader().read(whole).findings if one.type == "continuity"]
    return [*found, ("continuity", each.labels["continuous"], not breaks, "; ".join(breaks))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--level", choices=("easy", "medium"), default="medium")
    parser.add_argument("--list", action="store_true", help="name each disagreement")
    given, counts = parser.parse_args(), Counter()
    cv2.setNumThreads(1)
    for each in labelled(given.folder, given.level):
        for what, is_right, passes, reasons in verdicts(each):
            counts[what, is_right, passes] += 1
            if given.list and is_right != passes:
                print(f"{each.name}, {what}: {'accepted' if passes else 'rejected'} ({reasons})", flush=True)
    for what in ("last frames", "middle frames", "continuity"):
        right, wrong = (counts[what, side, True] + counts[what, side, False] for side in (True, False))
        rejected, accepted = counts[what, True, False], counts[what, False, True]
        agreed = right + wrong - rejected - accepted
        print(
            f"{what}: {agreed} of {right + wrong} agree ({agreed / (right + wrong):.1%}); "
            f"{rejected} of {right} right ones rejected, {accepted} of {wrong} wrong ones accepted"
        )


if __name__ == "__main__":
    main()
