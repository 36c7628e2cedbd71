import pytest

from dualexam.core.plugins import shipped
from dualexam.loading.specs import inventory

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

FIELD = (shipped("specs") / "minesweeper" / "clear-field.yaml").read_text().replace("cases: 5", "cases: 2")
FLAGS = (
    (shipped("specs") / "minesweeper" / "flags.yaml").read_text().replace("cases: 5", "cases: 1").replace("12}", "2}")
)


def test_the_first_case_of_every_minesweeper_spec_passes(dualexam):
    done = dualexam("cases", "check", "--case", "minesweeper/*/01", "--json")
    assert done.status == 0
    assert len(done.json["specs"]) == len(list((shipped("specs") / "minesweeper").rglob("*.yaml")))


@pytest.mark.parametrize("name", ["flashes", "desk"])
def test_other_shapes_of_case_pass(dualexam, spec, name):
    assert dualexam("cases", "check", "--spec", spec(name)).status == 0


@pytest.mark.parametrize(
    ("text", "old", "new", "fault"),
    [
        (FIELD, "steps: 80", "steps: 3", "oracle scores"),
        (FIELD, "state.hidden_safe == 0", "state.hidden_safe >= 0", "holds at the start"),
        (FIELD, "state.hidden_safe == 0", "step > 0", "noop scores 100.0, not 0"),
        (FIELD, "state.hidden_safe == 0", "state.hidden_safe == 0 || state.flagged_mines == 10", "dump averages 100.0"),
        (FIELD, "!state.exploded", "state.mines > 0", "no play breaks 'no-blast'"),
        (FIELD, '"!state.exploded"', '"step < 0 || !state.exploded || true"', "sweep averages"),
        (FIELD, "mines: 10", "mines: 10, opened: false", "without a guess"),
        (FLAGS.split("constraints")[0], "facts: change", 'at_end: "step > 0"', "frozen scores 100.0"),
        (FLAGS, "facts: stay", 'always: "step > 0"', "no wrong fact breaks 'preservation'"),
        (FLAGS, "{recipe: flags, steps: 2}", "[{action: {name: unflag, cell: A1}}]", "step 1 of its script is refused"),
    ],
    ids=lambda value: value[:24],
)
def test_a_faulty_spec_is_caught(dualexam, write, text, old, new, fault):
    done = dualexam("cases", "check", "--spec", write("my.yaml", text.replace(old, new)))
    assert done.status == 1
    assert fault in done.out


def test_random_play_that_earns_too_much_is_caught(dualexam, spec):
    assert "random averages" in dualexam("cases", "check", "--spec", spec("counter", ("steps: 12", "steps: 4"))).out


def test_a_world_that_does_not_replay_is_caught(dualexam, write, spec, plugin):
    source = plugin("Counter").rpartition(":")[0]
    write(
        "ticking.py",
        f"import itertools, runpy\nticks = itertools.count()\nBase = runpy.run_path({source!r})['Counter']\n"
        "class World(Base):\n    def state(self):\n"
        "        return super().state().model_copy(update={'share': next(ticks) / 1e6})\n",
    )
    assert (
        "replay differs"
        in dualexam("cases", "check", "--spec", spec("counter", (plugin("Counter"), "ticking.py:World"))).out
    )


def test_the_world_model_track_has_its_400_cases_in_at_least_five_specs_a_scenario(dualexam):
    cases = dualexam("cases", "list", "--track", "wm", "--json").json["cases"]
    for scenario in inventory("wm").counts:
        own = [case for case in cases if case["category"] == scenario]
        assert len(own) == 50, scenario
        assert len({case["spec"] for case in own}) >= 5, scenario
    assert len(cases) == 400
