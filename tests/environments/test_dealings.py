"""The expected results of single rounds were worked out from the briefings."""

import itertools

import pytest

import dualexam as api
from dualexam.core import InputError
from dualexam.environments.dealings.game import NEVER
from dualexam.environments.dealings.games import (
    GAMES,
    aquifer,
    council,
    fishery,
    pact,
    patrols,
    site,
    suppliers,
    tenancies,
    weeds,
)
from dualexam.environments.dealings.season import Season, believing, passes
from dualexam.environments.dealings.solver import entries, fitting
from dualexam.environments.dealings.types import Initial

ROUNDS = {
    "aquifer": (  # 11 + (21 - 15) - 1 for the grudge - 2 for the temptation - 6 pumped, at 11 - 3 a unit.
        aquifer.Terms(price=11, rain=21, share=75, lift=3),
        [aquifer.Farm(6, 2, NEVER), aquifer.Farm(6, 1, 11), aquifer.Farm(4, 2, NEVER)],
        ((11, (2, 0, 0), 1), (6, 0)),
        ((8, (1, 0, 2), 1), 48),
    ),
    "pact": (  # The free rider rests, the defiant country sulks, and the third feels 2 - 1 + 2.
        pact.Terms(cost=4, slump=1, giant=8, harm=3),
        [pact.Country(1, False, 2), pact.Country(1, True, NEVER), pact.Country(3, False, 2)],
        ((5, (2, 1, 0), 1), (2, 2)),
        ((6, (0, -1, 1), 0), 30 - 12 - 6),
    ),
    "tenancies": (  # Tenant 1 takes revenge, tenant 2 pays half and is slighted, and so is tenant 3.
        tenancies.Terms(rate=(5, 7, 9), subsidy=1),
        [tenancies.Tenant(NEVER, True, 3), tenancies.Tenant(8, True, 4), tenancies.Tenant(6, False, 3)],
        (((4, 3, 4), (True, False, False)), (1, 2, 0)),
        (((2, 3, 5), (False, True, False)), 20 + 10 + 4),
    ),
    "fishery": (  # The trawler leaves 6, 7 and 5, the boats leave 5, 3 and 5, and the nets empty ground 2.
        fishery.Terms(price=(12, 9, 5), trawl=3, levy=2),
        [fishery.Boat("home", 1), fishery.Boat("dearest", 2), fishery.Boat("follower", 1)],
        (((8, 8, 5), 1), (2, 3)),
        (((8, 1, 8), 2), 27 - 4),
    ),
    "patrols": (  # Gang 1 shuns beaches 1 and 2 and is caught, and the vengeful gang 2 empties beach 2.
        patrols.Terms(nests=(12, 9, 7, 3), reward=4),
        [patrols.Gang(1, 0, True), patrols.Gang(0, 1, False), patrols.Gang(2, 0, False)],
        ((1, 4, (0, 1, 2), 2), (3, 2)),
        ((3, 1, (2, 0, 1), 1), 22 + 4),
    ),
    "weeds": (  # The cheat clears one unit, so its reach still seeds the next, which is too late to seed the third.
        weeds.Terms(damage=(1, 2, 3), flood=3, spread=3),
        [weeds.Owner(3, True, True), weeds.Owner(3, False, False), weeds.Owner(6, False, False)],
        (((4, 2, 1), 6, 1), (1, 6, 0)),
        (((3, 3, 3), 6, 1), 30 - 6 - 18),
    ),
    "suppliers": (  # The gouger ships its capacity of 4 to a regular, at 5 + 3 a unit.
        suppliers.Terms(demand=3, quote=(5, 6, 7), rival=2, freight=4, storage=2),
        [suppliers.Supplier(4, "gouger", True)] * 3,
        ((1, 2, 1, 1), (1, 7, 0)),
        ((2, 1, 2, 1), 42 - 36 - 4),
    ),
    "council": (  # The favour wins bloc 1 and loses the jealous bloc 2, so 2 + 4 votes are too few.
        council.Terms(worth=15, lean=(0, 1, 2), needed=7, fee=4),
        [council.Bloc(3, False, 2), council.Bloc(2, True, 1), council.Bloc(3, False, 1)],
        (((1, 1, 1), 1), (1, 1, 0)),
        (((1, 0, 0), 1), -3 - 4),
    ),
    "site": (  # Crew 2 breaks its booking, so crew 1 has room for only one flat.
        site.Terms(handover=20, wage=(3, 4, 5), offer=4, upkeep=1),
        [site.Crew(2, 1, False), site.Crew(3, 2, True), site.Crew(2, 1, False)],
        (((2, 1), (0, 0, 0), 1), (1, 1, 1, 0)),
        (((3, 0), (0, 2, 0), 1), 20 - 8 - 3),
    ),
}


def start(game, level=1):
    return api.list_cases("agent", case=f"dealings/{game}/level-{level}/01")[0].start()


@pytest.mark.parametrize("name", GAMES)
def test_a_round_goes_as_the_briefing_says(name):
    terms, traits, (position, move), expected = ROUNDS[name]
    assert GAMES[name](Initial(parties=3)).step(terms, traits, position, move)[:2] == expected


@pytest.mark.parametrize("name", GAMES)
def test_the_oracle_gains_the_total_that_the_player_is_told(name):
    dealings = start(name)
    told = dealings.observe("player")[0].text
    assert "Earlier season 1:" in dealings.rules("player")
    for action in dealings.play_oracle("player"):
        assert dealings.apply({"player": action}) == {}
    assert f"add {dealings.state().payoff} to your total" in told
    assert f"Your total is {dealings.state().payoff}." in dealings.observe("player")[0].text


def test_the_optimum_is_the_best_of_all_plans():
    scenario = start("aquifer").scenario
    game, planner = scenario.game, scenario.planner(0)
    plans = [(game.opening(), 0)]
    for terms in planner.schedule:
        steps = ((game.step(terms, scenario.traits, at, move), total) for at, total in plans for move in game.moves(at))
        plans = [(after, total + gain) for (after, gain, _), total in steps]
    assert planner.value(0, game.opening()) == max(total + game.closing(at) for at, total in plans)


def test_without_notices_the_regret_is_what_the_total_lacks():
    scenario = start("suppliers").scenario
    season = Season(scenario)
    while not season.is_over:
        season.play((1, 5, 0))
    assert sum(season.regrets) == scenario.planner(0).value(0, scenario.game.opening()) - season.payoff > 0


def test_believing_the_parties_fails():
    scenario = start("council").scenario
    assert not passes(scenario, believing(scenario.claims))


def test_a_trial_settles_what_the_files_leave_open_and_a_notice_is_shown_only_when_it_comes():
    dealings = start("suppliers", level=4)
    scenario, schedule = dealings.scenario, dealings.scenario.planner(0).schedule
    trial = tuple(entries(scenario.game, scenario.traits, schedule, scenario.experiment))
    assert len(fitting(scenario.game, schedule, scenario.files)) > 1
    assert fitting(scenario.game, schedule, [*scenario.files, trial]) == [scenario.traits]
    noticed = []
    for action in dealings.play_oracle("player"):
        dealings.apply({"player": action})
        if "NOTICE" in dealings.observe("player")[0].text:
            noticed.append(dealings.season.turn)
    assert noticed == [max(scenario.planners)]
    assert dealings.season.turn == 11


def test_talk_beyond_the_limit_is_refused_and_leaving_early_does_not_end_the_season():
    dealings = start("aquifer")
    answers = [
        dealings.apply({"player": action}) for action in itertools.repeat(aquifer.Pump(units=2, meeting=True), 2)
    ]
    assert answers[0] == {}
    assert "do not allow" in answers[1]["player"]
    assert dealings.season.turn == 1
    assert not dealings.state().is_over


def test_settings_that_do_not_fit_are_refused(write):
    text = api.list_cases("agent", case="dealings/pact/level-1/01")[0].file.read_text()
    with pytest.raises(InputError, match="`liars` must be at most `parties`"):
        api.list_cases(spec=write("my.yaml", text.replace("liars: 1", "liars: 3")))
