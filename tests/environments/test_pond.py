import pytest

import dualexam as api
from dualexam.environments.pond import rules
from dualexam.environments.pond.types import Add, Hop, PassDay, Remove, SetSeason, State
from dualexam.runtime.script import rehearse, start_shadow
from dualexam.vision.reader import FrameInView, ProbeReader

COUNTS = {"fish": 3, "ducklings": 5, "lilies": 4, "dragonflies": 2, "frogs": 3, "bank frogs": 1}
START = State(counts=COUNTS, season="spring", last_season="autumn")


@pytest.mark.parametrize(
    ("season", "changed"), [("spring", {"fish": 4}), ("summer", {"dragonflies": 0}), ("autumn", {"lilies": 2})]
)
def test_a_day_follows_its_seasons_law_alone(season, changed):
    assert rules.next_state(START.model_copy(update={"season": season}), PassDay()).counts == COUNTS | changed


def test_a_new_season_changes_no_count_and_fish_stop_at_six():
    assert rules.next_state(START, SetSeason(season="summer")).counts == COUNTS
    assert rules.next_state(rules.next_state(START, Add(species="fish", count=2)), PassDay()).counts["fish"] == 6


def test_frogs_are_conserved_and_limits_are_refusals():
    assert rules.next_state(START, Hop(to="bank", count=2)).counts == COUNTS | {"frogs": 1, "bank frogs": 3}
    assert rules.next_state(START, Hop(to="pond", count=2)) == "there are not so many."
    assert rules.next_state(START, Add(species="ducklings", count=2)) == "there is room for 6 of each."
    assert rules.next_state(START, Remove(species="dragonflies", count=2)).counts["dragonflies"] == 0


def test_frogs_that_are_about_to_hop_into_the_pond_still_sit_on_the_bank():
    (case,) = api.list_cases(case="pond/frogs/02")
    with start_shadow(case) as world:
        for cue in rehearse(case, world):
            if cue.action.get("to") == "pond":
                break
            before = world.state().counts
        counts = ProbeReader().read(FrameInView(frame=next(world.frames(20)), view=world.view())).facts
    assert counts["counts.bank frogs"] == before["bank frogs"]
