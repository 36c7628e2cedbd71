"""The revision loop on the built-in scenes, and its selectors."""

from types import SimpleNamespace

import pytest

import dualexam as api
from dualexam.tracks.memory.questions import wordings
from dualexam.tracks.memory.report import keep

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

CASE = "hideouts/addition-tin/01"


def table(run, title):
    return {row[0]: row[1:] for each in run["tables"] if each["title"] == title for row in each["rows"]}


@pytest.mark.xdist_group("hideouts")
def test_a_generator_with_no_memory_is_right_whenever_its_prompt_names_the_target(dualexam):
    run = dualexam("memory", "reveal", "--generator", "suggestible", "--case", CASE, "--revise", 2, "--json").run
    arms = table(run, "Revision")
    assert len(run["episodes"]) == 2 * (1 + 5 * 2)
    assert run["coverage"]["scored"] == 2
    assert [arms[arm][0] for arm in list(arms)[:5]] == ["could; 4 of 4 did"] * 2 + ["could not; 0 of 4 did"] * 3
    assert [arms[arm][1]["value"] for arm in ("rewrite", "answer-only")] == [100, 100]
    assert [cell["value"] for cell in arms["chance"][1:]] == pytest.approx([500 / 9, 1900 / 27, 100 / 3])
    before = run["indices"]["reveal"]["value"]
    assert {row[3]["value"] for row in list(arms.values())[:5]} == {before}  # Each original can be read, so is kept.
    best, kept = run["curves"]
    assert best["lines"]["rewrite"] == [before, 100, 100]
    assert kept["lines"]["rewrite"] == [before] * 3
    gain = next(each for each in run["tables"] if "paired" in each["title"])["rows"][0]
    assert gain[0] == "rewrite - original"
    assert gain[2]["value"] == 100 - before
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle").status == 0


@pytest.mark.xdist_group("lookaway")
def test_in_persist_only_the_last_return_is_drawn_again(dualexam, write):
    spec = {"id": "short", "track": "memory", "category": "scene-preservation", "environment": "lookaway"}
    write("short.yaml", spec | {"per_cluster": 1, "script": {"recipe": "loops", "steps": 5}, "persist": {}})
    flags = ["--generator", "suggestible", "--revise", 1, "--arm", "rewrite", "--selector", "oracle", "--json"]
    run = dualexam("memory", "persist", "--spec", "short.yaml", *flags).run
    assert [each["labels"]["diagnosis"] for each in run["episodes"]] == ["scene changed", "correct"]
    assert run["metrics"]["scene_preservation_rewrite_kept_oracle"] == 100
    assert [curves["title"].rpartition(": ")[2] for curves in run["curves"]] == ["running best (oracle estimate)"]
    original, candidate = (each["events"] for each in dualexam("transcript", "latest", "--json").json["episodes"])
    drawn = [[event for event in events if event["kind"] == "generated"] for events in (original, candidate)]
    assert [one == other for one, other in zip(*drawn, strict=True)] == [True, True, True, False, False]
    (revised,) = (event for event in candidate if event["kind"] == "revised")
    assert revised["step"] == 4
    assert revised["notes"]["could_name_target"] is True
    assert "gap" in revised["notes"]["found"]


@pytest.mark.parametrize("suite", ["reveal", "persist"])
def test_no_rule_names_a_target_by_accident(suite):
    rules = wordings("revisions")[suite]
    words = " ".join([*rules["untold"], *(line for lines in rules["operations"].values() for line in lines)])
    for case in api.list_cases(suite):
        with case.start() as world:
            assert not world.state().task.named_in(words)


@pytest.mark.parametrize(
    ("shots", "oracle", "blind"),
    [("shut wrong right right", 2, 1), ("right right", 0, 0), ("shut shut", 0, 0), ("wrong shut right", 2, 0)],
)
def test_the_original_stays_eligible_and_ties_go_to_the_earlier(shots, oracle, blind):
    def shot(number, kind):
        last = {
            "diagnosis": kind.replace("right", "correct"),
            "is_legible": kind != "shut",
            "chance": None,
            "named": [],
        }
        return SimpleNamespace(number=number, details={"last_shot": last})

    episodes = [shot(*each) for each in enumerate(shots.split())]
    assert [keep(selector, 5)(episodes).number for selector in ("oracle", "target-blind")] == [oracle, blind]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--arm", "rewrite"], "go with --revise"),
        (["--revise", 2, "--arm", "rewrit"], "Did you mean 'rewrite'"),
        (["--revise", 2, "--one-take"], "cannot be compared"),
        (["--revise", 2, "--generator", "folder:stills"], "a folder cannot"),
        (["--one-take"], "Leave out --one-take"),
    ],
)
def test_options_that_do_not_go_together_are_refused(dualexam, write, flags, message):
    write(f"stills/{CASE}/01.png", "")
    done = dualexam("memory", "reveal", "--case", CASE, "--json", *flags)
    assert done.status == 2
    assert message in done.json["error"]["message"]
