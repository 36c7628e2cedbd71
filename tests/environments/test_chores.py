import pytest

import dualexam as api
from dualexam.core import Readings
from dualexam.environments.chores.house import HOUSE
from dualexam.environments.chores.rules import Household
from dualexam.environments.chores.solver import Solver
from dualexam.environments.chores.types import Close, HouseholdItem, Open, Put, Switch, Take, Use, Wait, Walk
from dualexam.grading.readings import grade_readings
from dualexam.runtime.driver import named_play, play_in_memory

FIRST = api.list_cases(case="chores/*/01")


def home_at(fixture, *things, dusty=()):
    """Return a home with the agent at a fixture. Each item is a kind, a place, and any colour and marks.

    The items are tagged from 1.
    """
    made = [
        HouseholdItem(
            tag=tag,
            kind=kind,
            family=HOUSE.kinds[kind].family,
            place=place,
            slot=tag % 2,
            colour="white" if "white" in more else "red",
            marks=tuple(each for each in more if each != "white"),
        )
        for tag, (kind, place, *more) in enumerate(things, 1)
    ]
    home = Household(made, dusty, ())
    home.room, home.at = HOUSE.fixtures[fixture].room, fixture
    return home


def marks(home):
    return [" ".join(thing.marks) for thing in home.things.values()]


@pytest.mark.parametrize("case", FIRST, ids=lambda case: case.id)
def test_the_oracle_meets_every_group_in_40_to_110_actions(case):
    result = grade_readings(play_in_memory(case, named_play()), Readings())
    assert result.score == 100
    assert result.metrics["groups_met"] == len(case.spec.goals)
    assert 40 <= result.metrics["steps"] - 1 <= 110


def test_a_job_half_done_earns_its_groups():
    (case,) = api.list_cases(case="chores/tidying/01")

    def books_only(case, environment, seat):
        home = environment.home
        return Solver(home).carry([each for each in home.things.values() if each.kind == "book"], "bookcase")

    result = grade_readings(play_in_memory(case, books_only), Readings())
    assert result.score == 25
    assert result.metrics["groups_met"] == 1
    assert result.success is False


def test_two_hands_hold_two_things_and_then_open_nothing():
    home = home_at("counter", *[("mug", "counter")] * 3, ("plate", "cupboard"))
    steps = [Take(thing=1), Take(thing=2), Take(thing=3), Walk(to="cupboard"), Open(), Put(thing=1), Take(thing=4)]
    assert list(map(home.do, steps)) == [
        *(None, None, "your hands are too full."),
        *(None, "you have no hand free.", "the cupboard is shut.", "you cannot see that here."),
    ]


def test_the_washer_needs_a_dose_and_a_shut_door_and_colours_ruin_whites():
    load = [("shirt", "washer", "dirty"), ("towel", "washer", "dirty", "white"), ("book", "washer")]
    home = home_at("washer", *load, ("detergent", "hands"))
    refused = [bool(home.do(each)) for each in (Switch(), Open(), Use(thing=4), Switch(), Close(), Switch(), Switch())]
    assert refused == [True, False, False, True, False, False, True]
    assert marks(home) == ["creased wet", "ruined wet", "ruined", ""]


def test_a_jumper_is_ruined_in_the_dryer_and_dries_on_the_airer_in_eight_turns():
    home = home_at("dryer", ("jumper", "dryer", "wet"), ("towel", "dryer", "wet"), ("jumper", "airer", "wet"))
    for action in (Switch(), *[Wait()] * 6):
        home.do(action)
    assert marks(home) == ["ruined", "", "wet"]
    home.do(Wait())
    assert marks(home)[2] == ""


@pytest.mark.parametrize(
    ("water", "turns", "end"), [(True, 2, "full"), (True, 3, "soup"), (True, 12, "ruined soup"), (False, 3, "ruined")]
)
def test_soup_takes_three_turns_and_burns_in_twelve(water, turns, end):
    pot = ("pot", "cooker", "full") if water else ("pot", "cooker")
    home = home_at("cooker", pot, ("leek", "pot", "chopped"))
    for action in (Switch(), *[Wait()] * (turns - 1)):
        home.do(action)
    assert marks(home)[0] == end


def test_the_vacuum_needs_a_clear_rug_and_room_in_its_bag():
    dusty = ["kitchen rug", "hall rug"]
    assert home_at("hall rug", ("vacuum", "hands"), ("ball", "hall rug"), dusty=dusty).do(Use(thing=1))
    home = home_at("hall rug", ("vacuum", "hands"), dusty=[*dusty, "bedroom rug"])
    for room in ("hall", "kitchen", "hall", "bedroom"):
        for action in (Walk(to=room), Walk(to=f"{room} rug"), Use(thing=1)):
            home.do(action)
    assert home.dusty == {"bedroom rug"}
    assert marks(home) == ["full"]


def test_what_is_behind_a_door_shows_only_once_it_is_open_and_never_in_the_text():
    world = api.list_cases(case="chores/dinner/01")[0].start()
    inside = {str(each.tag) for each in world.home.within("fridge")}

    def shown():
        snapshot = world._camera.snapshot("kitchen", "fridge", world.home.open)
        return {tag for *_, tag in snapshot.tags}, {body.split()[0] for body in snapshot.visible()} & inside

    assert shown() == (set(), set())
    for action in (Walk(to="kitchen"), Walk(to="Fridge"), Open()):
        assert world.apply({"player": action}) == {}
    assert shown() == (inside, inside)
    assert world.observe("player")[0].text == "You are in the kitchen, at the fridge."
