import pytest

import dualexam as api
from dualexam.environments.lab import Lab, rules
from dualexam.environments.lab.chemistry import INDICATORS, Solution
from dualexam.environments.lab.types import Dilute, Pour, State, SwitchTitrant, Titrate
from dualexam.runtime.script import rehearse, start_shadow

START = rules.with_contents(
    State(volumes={}, colours={}, contents={}, indicator="bromothymol blue", titrant="NaOH"),
    {
        "A": Solution.of(20, 0.1, "HCl"),
        "B": Solution.of(40, 0.1, "NaOH"),
        "C": Solution.of(10, 0.1, "acetic acid"),
        "D": Solution(),
    },
)


def play(*actions):
    world = Lab()
    world.start(0)
    world.current = START
    refusals = [world.apply({"player": action}).get("player") for action in actions]
    return world, refusals[-1] if refusals else None


@pytest.mark.parametrize(
    ("acid", "curve"),
    [("HCl", (1.00, 1.48, 7.00, 12.30)), ("acetic acid", (2.87, 4.74, 8.72, 12.30))],
)
def test_a_titration_curve_is_the_textbooks(acid, curve):
    """Titrate 50 mL of 0.1 M acid with 0.1 M NaOH. Textbooks round acetic acid's pKa to 4.74 or 4.76."""
    mixtures = [Solution.of(50, 0.1, acid) + Solution.of(ml, 0.1, "NaOH") for ml in (0, 25, 50, 75)]
    assert [mixture.ph for mixture in mixtures] == pytest.approx(curve, abs=0.025)


def test_very_dilute_acid_stays_just_acidic():
    assert Solution.of(10, 1e-8, "HCl").ph == pytest.approx(6.98, abs=0.005)


@pytest.mark.parametrize(
    ("indicator", "colours"),
    [
        ("bromothymol blue", "yellow yellow green blue"),
        ("bromocresol green", "yellow green blue blue"),
        ("litmus", "red purple purple blue"),
    ],
)
def test_an_indicator_has_its_known_colours(indicator, colours):
    assert [INDICATORS[indicator].colour(ph) for ph in (2, 5, 7, 10)] == colours.split()


def test_pouring_moves_volume_and_what_is_dissolved_in_it():
    now = play(Pour(source="B", into="A", ml=20), Pour(source="A", into="D", ml=10))[0].current
    assert now.volumes == {"A": 30, "B": 20, "C": 10, "D": 10}
    assert now.colours == {"A": "green", "B": "blue", "C": "yellow", "D": "green"}


def test_diluted_acid_takes_as_much_titrant_as_before():
    doses = [Dilute(into="A", ml=10), *[Titrate(into="A", ml=10)] * 3]
    assert [play(*doses[:count])[0].current.colours["A"] for count in (1, 2, 3, 4)] == [
        "yellow",
        "yellow",
        "green",
        "blue",
    ]


def test_a_weak_acid_is_basic_at_its_equivalence_point():
    assert play(Titrate(into="C", ml=10))[0].current.colours["C"] == "blue"


def test_switching_the_titrant_moves_nothing_and_decides_a_later_colour():
    world = play(SwitchTitrant())[0]
    assert world.facts(world.current) == world.facts(START)
    dose = Titrate(into="A", ml=20)
    assert "The titrant is 0.1 M HCl" in world.words(dose)
    assert [play(*before, dose)[0].current.colours["A"] for before in ([], [SwitchTitrant()])] == ["green", "yellow"]


def test_a_prompt_gives_what_the_cylinders_hold_before_and_not_after():
    words = play()[0].words(Pour(source="B", into="A", ml=20))
    assert all(part in words for part in ("A holds 0.1 M HCl (2 mmol)", "B holds 0.1 M NaOH", "yellow below pH 6.0"))
    assert "neutral" not in words


def test_a_mixture_near_the_turn_of_a_colour_is_not_clear_cut():
    acid, litmus = Solution.of(20, 0.1, "HCl"), INDICATORS["litmus"]
    mixtures = [acid + Solution.of(20, molar, "NaOH") for molar in (0.05, 0.099, 0.1)]
    assert [mixture.is_clear_cut(litmus) for mixture in mixtures] == [True, False, True]


@pytest.mark.parametrize(
    ("action", "refusal"),
    [
        (Pour(source="A", into="D", ml=30), "less than 30"),
        (Pour(source="A", into="A", ml=10), "itself"),
        (Dilute(into="B", ml=30), "no room"),
        (Titrate(into="D", ml=10), "no indicator"),
    ],
)
def test_what_cannot_be_done_is_refused_and_changes_nothing(action, refusal):
    world, message = play(action)
    assert refusal in message
    assert world.current == START


def test_in_every_script_volume_is_conserved_and_each_colour_is_clear_cut():
    cases = api.list_cases("wm", case="lab/*")
    assert len(cases) == 25
    for case in cases:
        with start_shadow(case) as world:
            total, indicator = sum(world.current.volumes.values()), INDICATORS[world.current.indicator]
            for cue in rehearse(case, world):
                total += cue.action["ml"] if cue.action["name"] in ("dilute", "titrate") else 0
                assert sum(world.current.volumes.values()) == total
                assert all(held.is_clear_cut(indicator) for held in world.current.contents.values() if held.ml), case.id
