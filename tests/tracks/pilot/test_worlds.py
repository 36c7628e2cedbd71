"""What the pilot asks of its environments."""

import io

import numpy as np
import PIL.Image
import pytest
import roughen

import dualexam as api
from dualexam.core import PLAYER
from dualexam.environments._shared.scenes import errands
from dualexam.grading.trace import value_at
from dualexam.media import images
from dualexam.vision.reader import FrameInView, ProbeReader

STAGED = [case for case in api.list_cases("pilot") if case.index == 1 and "means" in case.spec.initial]


def fewest_by_breadth(world, most):
    wanted, states, seen = world.current.wanted, [world.current], set()
    for depth in range(most + 1):
        if any(world.facts(state) == wanted for state in states):
            return depth
        onward = (after for state in states for _, after in errands.successors(world, state)) if depth < most else ()
        states = [after for after in onward if (key := world.state_key(after)) not in seen and not seen.add(key)]
    return None


@pytest.mark.parametrize("case", STAGED, ids=lambda case: case.spec.id)
def test_the_way_reaches_the_goal_and_no_shorter_one_does(case):
    with case.start() as world:
        way = world.way()
        assert 2 <= len(way) <= 10
        for taken, action in enumerate(way):
            if (left := len(way) - taken) == (2 if case.spec.environment in ("blocks", "lab") else 3):
                assert fewest_by_breadth(world, left - 1) is None
            assert len(world.way()) == left
            assert action.name in case.actions and "$" not in world.premise() + world.intent(action).say
            assert world.apply({PLAYER: action}) == {}
        assert world.facts(world.current) == world.current.wanted


@pytest.mark.filterwarnings("ignore:Workbook contains no default style")
def test_gnumeric_holds_what_the_sheets_state_says_and_the_probes_read_it():
    (case,) = api.list_cases("pilot", case="desktop-sheet/tidy-up/01")
    with case.start() as sheet:
        view = sheet.view()
        for action in [*sheet.way(), sheet.random_action(PLAYER, np.random.default_rng(0))]:
            sheet.apply({PLAYER: action})
        state, picture = sheet.state(), PIL.Image.open(io.BytesIO(sheet.frame().read()))
        assert sheet.opened().saved() == state.cells | state.totals
    for name in ("square, shifted, JPEG 50", "small and blurred"):
        frame = images.from_bytes(roughen.ROUGHENINGS[name](picture))
        facts = ProbeReader().read(FrameInView(frame=frame, view=view)).facts
        assert facts == {path: value_at(state.model_dump(), path) for path in view.paths}
