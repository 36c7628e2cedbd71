import itertools

import pytest

import dualexam as api
from dualexam.core import InputError
from dualexam.environments.shells import rules
from dualexam.environments.shells.solver import Search
from dualexam.environments.shells.types import FilmedMove, Glimpse, Move, Task


def start(name):
    return api.list_cases("agent", case=name)[0].start()


def test_each_move_does_to_the_hidden_things_what_the_briefing_says():
    assert rules.after((0, 1, 2, 3), Move(slides=((0, 1), (1, 2), (2, 0))), 4) == (2, 0, 1, 3)
    assert rules.after((2, 1, 0, 0), Move(bead=(0, 2)), 4) == (1, 1, 1, 0)
    assert rules.after((2, 1, 0, 0), Move(bead=(2, 0)), 4) is None
    assert rules.after((3, 0, 0, 0), Move(turns=((0, 1), (1, -1))), 4) == (0, 3, 0, 0)


def test_the_search_finds_both_orders_of_two_clips_that_do_not_touch():
    swaps = [FilmedMove(Glimpse(a, a), Move(slides=((a, a + 1), (a + 1, a))), None) for a in (0, 2)]
    first = Task((0, 1, 2, 3), (1, 0, 3, 2), tuple(swaps))
    assert sorted(Search([first, Task((0, 0, 0, 0), (0, 0, 0, 0), ())], 4).orderings()) == [((0, 1), ()), ((1, 0), ())]


@pytest.mark.parametrize("family", ["medley", "beads-and-swaps", "arrows"])
def test_trying_every_order_finds_only_the_true_one(family):
    shells = start(f"shells/{family}/level-1/01")

    def leads(task, letters):
        contents = task.start
        for clip in map(shells.clips.get, letters):
            if contents[clip.before.place] != clip.before.content:
                return False
            contents = rules.after(contents, clip.move, shells.initial.kinds)
            if contents is None or contents[clip.after.place] != clip.after.content:
                return False
        return contents == task.end

    splits = ((order[:cut], order[cut:]) for order in itertools.permutations(shells.clips) for cut in range(7))
    fitting = [split for split in splits if all(map(leads, shells.tasks, split))]
    assert fitting == [tuple(map(tuple, shells.orders))]


def test_the_first_frame_of_a_clip_hides_which_move_it_had():
    shells = start("shells/medley/level-2/01")
    frames = [shells.frames(letter) for letter in shells.letters]
    assert len({str([each[0].layout.bodies[f"cover {n}"]["pos"][:2] for n in range(9)]) for each in frames}) == 1
    assert len({str(each[1].layout) + str(each[2].layout) for each in frames}) > len(frames) / 2


def test_the_check_of_fairness_notices_a_glimpse_that_a_cover_hides(monkeypatch):
    monkeypatch.setattr("dualexam.environments.shells.rendering._LIFT", 0.0)
    assert any("shows `ball at" in reason for reason in start("shells/circles/level-1/01").unfair())


def test_settings_that_do_not_fit_are_refused(write):
    text = api.list_cases("agent", case="shells/beads/level-1/01")[0].file.read_text()
    with pytest.raises(InputError, match="`give` needs `things: beads`"):
        api.list_cases(spec=write("my.yaml", text.replace("things: beads", "things: balls")))
