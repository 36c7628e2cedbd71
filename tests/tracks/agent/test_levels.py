"""Families with levels: how they load, which cases the options take, and what reports say of them."""

import math
from collections import Counter

import numpy as np
import pytest

import dualexam as api
from dualexam.core import InputError
from dualexam.tracks.agent.levels import half_level

STAIRS = """
from dualexam.core import Environment, Frozen, Text


class Initial(Frozen):
    height: int = 1
    colour: str = "red"


class Stairs(Environment):
    version, Initial, State = 1, Initial, Initial

    def begin(self):
        pass

    def apply(self, actions):
        return {}

    def observe(self, seat):
        return (Text(text=f"{self.initial.height} stairs"),)

    def state(self):
        return self.initial

    def difficulty(self):
        return self.initial.height

    def random_action(self, seat, rng):
        return self.finish(answer="no")

    def play_oracle(self, seat):
        yield self.finish(answer="up")
"""
FAMILY = """id: mine/stairs
track: agent
category: climbing
environment: stairs.py:Stairs
initial: {colour: blue}
budget: {steps: 3, tokens: 900}
levels:
  1: {cases: 1, initial: {height: 2}}
  2: {initial: {height: 4}}
  3: {cases: 2, initial: {height: 8}, budget: {steps: 7}}
instruction: Climb.
goals: [{id: up, at_end: "answer == 'up'"}]
"""


@pytest.fixture
def family(write):
    write("stairs.py", STAIRS)
    return lambda old="", new="": write("family.yaml", FAMILY.replace(old, new))


def ids(**options):
    return sorted(case.id for case in api.list_cases("agent", **options))


def test_a_family_gives_its_mix_and_a_level_gives_as_many_cases(family):
    assert ids(spec=family()) == ["mine/stairs/level-1/01", "mine/stairs/level-3/01", "mine/stairs/level-3/02"]
    assert ids(spec=family(), level=2) == [f"mine/stairs/level-2/0{number}" for number in (1, 2, 3)]
    assert ids(spec=family(), case="mine/stairs/level-2/03") == ["mine/stairs/level-2/03"]


def test_a_level_replaces_only_the_keys_that_it_gives(family):
    (case,) = api.list_cases(spec=family(), case="*/level-3/01")
    assert case.spec.initial == {"colour": "blue", "height": 8}
    assert case.spec.budget.model_dump(exclude_none=True) == {"steps": 7, "tokens": 900}
    assert case.cluster == "mine/stairs"


def test_a_case_keeps_its_hash_when_the_mix_or_another_level_changes(family):
    (before,) = api.list_cases(spec=family(), case="*/level-3/01")
    (after,) = api.list_cases(
        spec=family("2: {initial: {height: 4", "2: {cases: 5, initial: {height: 5"), case="*/level-3/01"
    )
    assert before.hash == after.hash


@pytest.mark.parametrize(
    ("old", "new", "message", "line"),
    [
        ("height: 4", "hieght: 4", "Did you mean 'height'", 9),
        ("steps: 7", "steps: 0", "greater than 0", 10),
        ("instruction:", "cases: 4\ninstruction:", "has no `cases`", 1),
        ("  2: {", "  0: {", "greater than 0", 9),
    ],
)
def test_a_fault_in_a_level_is_named_by_its_line(family, old, new, message, line):
    with pytest.raises(InputError, match=message) as raised:
        api.list_cases(spec=family(old, new), level=2 if "hieght" in new else None)
    assert raised.value.line == line


def test_a_level_that_no_family_has_is_refused(family):
    with pytest.raises(InputError, match="Their levels are 1, 2, 3"):
        ids(spec=family(), level=4)
    with pytest.raises(InputError, match="have no levels"):
        ids(suite="basic", level=2)


def test_the_check_demands_that_each_level_is_harder(dualexam, family):
    passed = dualexam("cases", "check", "--spec", family())
    assert passed.status == 0
    assert "difficulty 2 at level 1, 4 at level 2, 8 at level 3" in passed.out
    failed = dualexam("cases", "check", "--spec", family("height: 8", "height: 4"))
    assert failed.status == 1
    assert "level 3 is no harder than level 2" in failed.out


def test_a_run_of_levels_reports_each_and_is_audited(dualexam, family):
    run = dualexam("agent", "--agent", "oracle", "--spec", family(), "--json").run
    assert [row[0] for row in run["tables"][0]["rows"]] == ["1", "3", "half success at"]
    assert run["tables"][0]["rows"][-1][1].startswith("over 3 [")
    assert run["coverage"]["inventory"] == 3
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle").status == 0


def test_a_run_resumes_unless_one_of_its_own_levels_has_changed(dualexam, family, write):
    write("fails.py", "class Fails:\n    def reply(self, conversation):\n        raise OSError('down')\n")
    assert dualexam("agent", "--agent", "fails.py:Fails", "--spec", family()).status == 1
    family("height: 4", "height: 5")
    assert dualexam("resume", "latest").status == 1
    family("height: 2", "height: 3")
    assert "mine/stairs/level-1: spec.initial.height: was 2, is 3" in dualexam("resume", "latest").err


def test_the_list_shows_levels_and_solves_what_is_not_recorded(dualexam, family):
    listed = ("cases", "list", "--spec", family(), "--case", "*/level-3/01", "--json")
    (entry,) = dualexam(*listed).json["cases"]
    assert entry["level"] == 3
    assert entry["step_budget"] == 7
    assert entry["oracle_steps"] is None
    assert dualexam(*listed, "--solve").json["cases"][0]["oracle_steps"] == 1


def test_names_take_the_first_inventory_unless_only_the_second_has_them():
    assert ids(suite="basic") == ids()
    assert not any("/level-" in each for each in ids(case="*/01") + ids(category="games"))
    assert len(ids(category="shells")) == len(ids(category="sequencing", suite="hard")) == 170
    assert Counter(each.split("/")[2] for each in ids(category="sequencing", level=6)) == {"level-6": 170}


@pytest.mark.parametrize(
    ("flags", "version", "suite"),
    [
        (("--suite", "basic", "--case", "reel/trays/01"), 1, "full"),
        (("--case", "shells/beads/level-1/01"), 2, "full"),
        (("--level", 1, "--case", "shells/beads/*/01"), 2, "level 1"),
        (("--case", "dealings/council/level-6/01"), 2, "level 6"),
        (("--case", "shells/beads/level-1/01", "--case", "reel/trays/01"), 1, "custom"),
    ],
)
def test_a_run_says_which_inventory_it_took(dualexam, flags, version, suite):
    inventory = dualexam("agent", "--agent", "noop", *flags, "--json").run["inventory"]
    assert inventory["version"] == version
    assert inventory["suite"] == suite


def test_success_that_is_symmetric_about_a_level_falls_to_a_half_there():
    wins = {1: 9, 2: 7, 3: 5, 4: 3, 5: 1}
    found = half_level([(f"{level}-{n}", level, float(n < won)) for level, won in wins.items() for n in range(10)])
    assert found.value == 3
    assert found.low == pytest.approx(6 - found.high)
    assert half_level([("a", 2, 1.0), ("b", 2, 0.0)]) is None


@pytest.mark.parametrize(("middle", "slope", "spread"), [(2.5, 1.2, 0), (3.5, 0.8, 1.0), (1.8, 2.0, 1.5)])
def test_the_interval_covers_the_true_level(middle, slope, spread):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(300):
        cases = [
            (str(cluster), level, float(rng.random() < 1 / (1 + math.exp(slope * (level - middle) + shift))))
            for cluster, shift in enumerate(rng.normal(0, spread, 20))
            for level in rng.choice([1, 2, 3, 4, 5], 3, p=[0.1, 0.15, 0.25, 0.25, 0.25])
        ]
        found = half_level(cases)
        covered += found.low <= middle <= found.high
    assert covered >= 0.9 * 300
