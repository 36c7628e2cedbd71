"""A further wrong fact, in any frame, never raises a world model's score."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dualexam as api
from dualexam.core import Readings
from dualexam.core.grade import ClipReading, Finding, FrameReading
from dualexam.environments.minesweeper.rendering import draw, window_layout
from dualexam.grading.readings import grade_readings
from dualexam.grading.trace import value_at
from dualexam.media import images
from dualexam.runtime.script import script_of
from dualexam.tracks.wm.checks import draw_with_control
from dualexam.vision.reader import read_pixels

FLAGS = "minesweeper/flags/01"
KINDS = ["value"] * 6 + ["unreadable", "lost", "scenery", "identity", "cut"]
faults = st.tuples(st.integers(0, 30), st.sampled_from(KINDS), st.integers(0, 200), st.integers(0, 20))


@cache
def record_of(case):
    return draw_with_control(api.list_cases(case=case)[0], "frozen")


def score_with(record, planted):
    """The first fault that is planted on a fact stands, so each later one only adds to what is wrong."""
    steps = record.steps
    facts = [{path: value_at(each.state, path) for path in each.view.paths} for each in steps]
    lost, findings, clips = set(), [[] for _ in steps], {}
    for number, kind, which, value in reversed(planted):
        step = 1 + number % (len(steps) - 1)
        paths = steps[step].view.paths
        path = paths[which % len(paths)]
        true = value_at(steps[step].state, path)
        others = [seen for each in steps if (seen := value_at(each.state, path)) != true]
        if kind == "value" and others:
            facts[step][path] = others[value % len(others)]
        elif kind in ("value", "unreadable"):
            facts[step].pop(path, None)
        elif kind == "lost":
            lost.add(step)
        elif kind == "cut":
            clips[step] = ClipReading(findings=(Finding(type="continuity", note="a cut", frame=1),))
        else:
            where = {"tiles": (which % 48, value)} if kind == "scenery" else {"paths": (path,)}
            findings[step].append(Finding(type=kind, note=kind, **where))
    frames = {
        step: FrameReading(lost=True) if step in lost else FrameReading(facts=facts[step], findings=findings[step])
        for step in range(len(steps))
    }
    return grade_readings(record, Readings(frames=frames, clips=clips)).score


@pytest.mark.parametrize("case", ["minesweeper/mixed/01", "plant/transfers/01", "tabletop/nesting/01"])
@given(planted=st.lists(faults, min_size=1, max_size=8))
@settings(max_examples=40)
def test_a_further_wrong_reading_never_raises_the_score(case, planted):
    scores = [score_with(record_of(case), planted[:count]) for count in range(len(planted) + 1)]
    assert scores[0] == 100
    assert scores[1] < 100
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("seed", range(3))
def test_spoiling_more_pixels_never_raises_the_score(seed):
    record, layout, rng = record_of(FLAGS), window_layout(9, 9), np.random.default_rng(seed)
    flagged = [cue.action["cell"] for cue in script_of(record.case)]
    boards = [{cell: "flag" if cell in flagged[:step] else "hidden" for cell in layout.cells} for step in range(13)]
    patches, cells = [[] for _ in boards], rng.permutation([*flagged, "A1", "E5", "I9"]).tolist()

    def read(step):
        pixels = images.decode(draw(layout, tuple(boards[step].values()), 0, "playing")).copy()
        for left, top, colour in patches[step]:
            pixels[top : top + 110, left : left + 110] = colour
        return read_pixels(pixels, record.steps[step].view, record.steps[step].reference)

    frames, scores = {step: read(step) for step in range(13)}, [100]
    for cell in dict.fromkeys(cells):
        step = int(rng.choice([1, 2, 6, 11, 12]))
        if rng.random() < 0.5:
            boards[step][cell] = "hidden" if boards[step][cell] == "flag" else "flag"
        else:
            patches[step].append((rng.integers(150, 280), rng.integers(100, 500), (250, rng.integers(200), 0)))
        frames[step] = read(step)
        scores.append(grade_readings(record, Readings(frames=frames)).score)
    assert scores == sorted(scores, reverse=True)
    assert len(set(scores)) > len(scores) / 2  # Most of the faults cost something.
