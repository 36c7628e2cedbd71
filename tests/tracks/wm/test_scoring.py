"""Frames are drawn with known faults, and go through `folder:`, the probes and the grader."""

from pathlib import Path

import numpy as np
import pytest

import dualexam as api
from dualexam.environments.minesweeper.rendering import draw, window_layout
from dualexam.media import images
from dualexam.runtime.script import script_of

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

CASE = "minesweeper/flags/01"
LOST = None


@pytest.fixture
def flagged():
    return [cue.action["cell"] for cue in script_of(api.list_cases(case=CASE)[0])]


def score(boards, case=CASE, **selection):
    """Each board is the set of cells that show a flag."""
    layout, folder = window_layout(9, 9), Path("frames") / case
    folder.mkdir(parents=True)
    for step, flags in enumerate(boards, 1):
        frame = images.encode(np.zeros((72, 128, 3), np.uint8))
        if flags is not LOST:
            frame = draw(layout, tuple("flag" if cell in flags else "hidden" for cell in layout.cells), 0, "playing")
        (folder / f"{step:02d}.png").write_bytes(frame.read())
    return api.run("wm", "folder:frames", case=case, **selection).runs[0].episodes[0]


def others(flagged):
    return [cell for cell in window_layout(9, 9).cells if cell not in flagged]


@pytest.mark.parametrize(
    ("board", "effect", "preservation", "expected", "first_failure"),
    [
        (lambda step, true, rest: true, 1, 1, 100, None),
        (lambda step, true, rest: true + rest[:1], 12 / 13, 12 / 13, 85.2, 1),
        (lambda step, true, rest: true + rest[: step == 12], (11 + 12 / 13) / 12, 12 / 13, 91.7, 12),
        (lambda step, true, rest: true + rest, 12 / 81, 12 / 81, 2.2, 1),
        (lambda step, true, rest: true[-1:] if step == 12 else true, (11 + 1 / 12) / 12, 1 / 12, 7.7, 12),
        (lambda step, true, rest: [], 0, 0, 0, 1),
        # A lost frame costs its own step and the next, whose cell was not shown rightly before it changed.
        (lambda step, true, rest: LOST if step == 5 else true, 10 / 12, 1, 83.3, 5),
        (lambda step, true, rest: LOST if step == 12 else true, 11 / 12, 0, 0, 12),
        (lambda step, true, rest: {5: LOST, 12: true[-1:]}.get(step, true), (9 + 1 / 12) / 12, 1 / 12, 6.3, 5),
    ],
    ids=["right", "early stray", "late stray", "all others", "forgotten", "frozen", "lost once", "lost last", "both"],
)
def test_twelve_flags_score_effect_times_preservation(flagged, board, effect, preservation, expected, first_failure):
    episode = score([board(step, flagged[:step], others(flagged)) for step in range(1, 13)])
    assert (episode.metrics["effect"], episode.metrics["preservation"]) == pytest.approx((effect, preservation))
    assert round(episode.score, 1) == expected
    assert episode.success == (expected == 100)
    assert (episode.failed[0].step if episode.failed else None) == first_failure


def test_showing_the_final_board_from_the_start_earns_only_the_first_step(flagged):
    episode = score([flagged] * 12)
    assert episode.metrics["effect"] == pytest.approx(1 / 12 / 12)  # Its frame has 1 of the 12 facts right.
    assert episode.metrics["preservation"] == 1


def test_a_failure_names_the_cell_and_what_it_showed(flagged):
    stray = others(flagged)[0]
    (failed,) = score([flagged[:step] + [stray] * (step >= 7) for step in range(1, 13)]).failed
    assert failed.model_dump() == {
        "check": "preservation",
        "step": 7,
        "verdict": "fail",
        "fact": f"cells.{stray}",
        "expected": "hidden",
        "seen": "flag",
        "type": "unrequested change",
    }


OWN = """\
id: own/rule
track: wm
category: game
environment: minesweeper
initial: {opened: false}
script:
  - action: {name: flag, cell: A1}
  - action: {name: flag, cell: B2}
goals:
  - {id: first, at_step: {step: 1, holds: "state.cells[action.cell] == truth.cells[action.cell]"}}
  - {id: second, at_step: {step: 2, holds: "state.cells.B2 == 'flag' && start.cells.B2 == 'hidden'"}}
constraints:
  - {id: corner, never: "state.cells.I9 == 'flag'"}
"""


@pytest.mark.parametrize(
    ("boards", "expected", "failed"),
    [
        ([["A1"], ["A1", "B2"]], 100, []),
        ([[], ["B2"]], 100 * 1 / 2 * 1 / 2, [("first", 1)]),
        ([["A1", "B2"], ["A1", "B2"]], 100 * 1 / 2 * 1 / 2, [("second", 2)]),
        ([["A1", "I9"], ["A1", "B2"]], 100 * (2 / 3 + 1) / 2, [("corner", 1)]),
        ([["A1"], ["A1", "B2", "I9"]], 100 * (1 + 2 / 3) / 2 * 2 / 3, [("corner", 2)]),
        ([LOST, LOST], 0, [("first", 1), ("corner", 1), ("second", 2)]),
    ],
)
def test_written_conditions_see_what_the_probes_read(write, boards, expected, failed):
    episode = score(boards, "own/rule/01", spec=write("own.yaml", OWN))
    assert episode.score == pytest.approx(expected)
    assert [(each.check, each.step) for each in episode.failed] == failed


def test_garbling_an_early_frame_does_not_make_up_for_forgetting_at_the_end(flagged):
    forgetful = [*(flagged[:step] for step in range(1, 12)), flagged[-1:]]
    garbled = score([flagged[:1] + others(flagged), *forgetful[1:]])
    assert garbled.metrics["preservation"] == pytest.approx(1 / 12)
    assert garbled.score < 7.7
