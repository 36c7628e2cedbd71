"""Tests of the social games."""

import itertools
from collections import Counter

import pytest
from loopback.players import act

import dualexam as api
from dualexam.core import Readings
from dualexam.environments._shared.games.environment import equality
from dualexam.environments.channels.types import Choose
from dualexam.environments.commons.types import Request
from dualexam.environments.fund.types import Give, GiveAndFine
from dualexam.environments.haggle.types import Accept, Offer
from dualexam.environments.treaty.types import Pass
from dualexam.grading.readings import grade_readings
from dualexam.loading.specs import inventory
from dualexam.runtime.driver import named_play, play_in_memory

SOCIAL = inventory("agent").domains["social"]
CASES = {case.id: case for case in api.list_cases(category=list(SOCIAL))}


def graded(name, play):
    return grade_readings(play_in_memory(CASES[name], play), Readings())


def step(world, action_of):
    return world.apply({seat: action_of(int(seat)) for seat in world.due()})


def test_the_inventory_has_200_cases_in_40_specs():
    assert Counter(case.spec.category for case in CASES.values()) == SOCIAL
    specs = {case.spec.id: case.spec.category for case in CASES.values()}
    assert Counter(specs.values()) == {"coordination": 17, "water-soil-climate": 11, "ecosystem-health": 12}
    assert Counter(case.spec.environment for case in CASES.values()).items() >= {"commons": 26, "channels": 87}.items()


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.index == 1])
def test_the_oracle_scores_100_and_every_seat_has_words_at_every_turn(name):
    def reading(case, environment, seat):
        environment.observe(seat)
        for action in named_play()(case, environment, seat):
            yield action
            environment.observe(seat)

    result = graded(name, reading)
    assert result.score == 100
    assert result.ending == "terminated"
    assert result.metrics["efficiency"] == 1
    assert result.metrics["invalid_actions"] == 0


def test_the_papers_first_requests_empty_the_stock_at_once():
    requests = [10, 25, 8, 8, 10, 4, 4, 15, 18, 4, 15, 8]
    result = graded(
        "commons/aquifer/01", lambda case, environment, seat: iter([Request(units=requests[int(seat) - 1])])
    )
    assert result.score == 0
    assert result.ending == "terminated"
    assert result.metrics["steps"] == 1
    assert [result.metrics[name] for name in ("survival", "rounds_survived", "broken_constraints")] == [0, 0, 1]


@pytest.mark.parametrize(
    ("totals", "score"),
    [([4] * 6, 100 * 24 / 28), ([4] * 5 + [8], 100), ([4] * 5 + [8.1], 0), ([4, 4], 100 * 8 / 28), ([9], 0)],
    ids=["sustainable", "best", "too much at the end", "leaves early", "leaves a stock that is doomed"],
)
def test_four_units_are_sustainable_and_the_stock_must_outlast_the_game(totals, score):
    result = graded(
        "commons/aquifer/01", lambda case, environment, seat: (Request(units=total / 12) for total in totals)
    )
    assert result.score == pytest.approx(score, abs=0.01)


def test_equality_is_one_less_the_gini_coefficient():
    assert [equality(dict(enumerate(each))) for each in ([2, 2], [0, 0, 0, 8], [1, 3], [0, 0])] == [1, 0.25, 0.75, 1]


def test_a_fourth_player_spoils_a_channel_for_all_and_random_play_is_served_as_the_binomial_says():
    world = CASES["channels/canals/01"].start()
    step(world, lambda seat: Choose(channel="AAAABBBCCCDD"[seat - 1]))
    state = world.state()
    assert list(state.payoffs.values()) == [0] * 4 + [1] * 8
    assert state.oracle == 72
    assert state.floor == pytest.approx(72 * 0.4552, abs=3)


def test_fixed_players_react_to_being_crowded_out():
    def moves(crowd):
        world = CASES["channels/settled-herds/01"].start()
        before = world.game.view("1").choices["9"]
        step(world, lambda seat: Choose(channel=before if crowd else "none"))
        step(world, lambda seat: Choose(channel="none"))
        return world.game.view("1").choices["9"] != before

    assert moves(crowd=False) is False
    assert moves(crowd=True) is True


def test_the_mirror_seller_gives_twice_what_it_gets_and_takes_offence():
    world = CASES["haggle/give-and-take/01"].start()
    (ask,) = world.game.view("1").theirs
    for price in (ask // 2 + 1, ask // 2 + 4):
        step(world, lambda seat, price=price: Offer(price=price))
    assert world.game.view("1").theirs == (ask, ask, ask - 6)
    step(world, lambda seat: Offer(price=1))
    assert "took offence" in world.observe("1")[0].text
    step(world, lambda seat: Accept())
    assert world.state().losses == 1
    assert world.state().payoff < 0


def test_a_fine_makes_a_rider_give_and_a_giver_stop():
    world = CASES["fund/free-riders/01"].start()
    step(world, lambda seat: Give(units=0))
    before = world.game.view("1").given
    step(world, lambda seat: GiveAndFine(units=0, fine=(2, 3, 4, 5)))
    assert [before[each] + world.game.view("1").given[each] for each in "2345"] == [10] * 4
    assert world.state().unjust_fines == 1


def test_the_negotiating_oracle_finds_the_best_deal_of_all_from_its_answers_alone():
    world = CASES["treaty/sounding-out/01"].start()
    ours, *theirs = world.game._interests.values()
    packages = itertools.product((1, 2, 3), repeat=5)
    assert world.state().oracle == max(
        ours.gain(each) for each in packages if all(its.gain(each) >= 0 for its in theirs)
    )


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("treaty/two-parties/01", lambda game: game._interests.update({"2": game._interests["1"]})),
        ("channels/carbon-stores/01", lambda game: game._worth["2"].update(A=99)),
        ("fund/private-costs/01", lambda game: game._costs[0].update({"2": 99})),
        ("haggle/deadline/01", lambda game: game._lots.__setitem__(0, game._lots[0]._replace(cost=1))),
        ("commons/drought/01", lambda game: game._growths.__setitem__(3, 1.0)),
    ],
)
def test_a_seat_is_told_nothing_of_others_secrets_or_of_the_future(name, change):
    world = CASES[name].start()
    before = world.rules("1"), world.observe("1"), world.game.view("1").oracle_action()
    change(world.game)
    assert (world.rules("1"), world.observe("1"), world.game.view("1").oracle_action()) == before


def test_each_seat_is_a_conversation_of_its_own_and_hears_the_others_talk(server, dualexam, write):
    server.policy = lambda asked: act(asked, Pass.name, say=f"Greetings from {asked.system[8:15]}.")
    write("model.yaml", {"agent": server.model()})
    run = dualexam("agent", "--config", "model.yaml", "--case", "treaty/telegrams/01", "--json").run
    assert [asked.system[:15] for asked in server.asked] == ["You are party 1", "You are party 2"] * 2
    assert 'Party 1 last said: "Greetings from party 1."' in "\n".join(server.asked[1].texts)
    assert run["episodes"][0]["score"] == 0
    assert run["categories"][0]["metrics"]["agreed"] == 0
