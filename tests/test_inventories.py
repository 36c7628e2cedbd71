"""The exams are whole and hold still; suites are parts of them, and splits are fresh draws of them."""

from collections import Counter

import pytest
from freeze_inventory import TRACKS, frozen, listing

from dualexam.api import list_cases
from dualexam.loading.specs import inventory, shipped_headings
from dualexam.runtime.script import script_of

SWEEPER = ("--case", "minesweeper/small-field")


@pytest.mark.parametrize("track", TRACKS)
def test_an_inventory_has_its_declared_counts(track):
    assert Counter(case.spec.category for case in list_cases(track)) == inventory(track).counts


@pytest.mark.parametrize("track", TRACKS)
def test_no_case_changes_within_a_version_of_its_inventory(track):
    changed = set(listing(track)) ^ set(frozen(track).read_text().splitlines())
    assert not changed, f"Raise `version` in the inventory.yaml of {track}, then run tests/freeze_inventory.py"


@pytest.mark.parametrize(("track", "count"), [("agent", 100), ("wm", 48)])
def test_the_quick_suite_has_every_category_and_only_short_cases(dualexam, track, count):
    listed = dualexam("cases", "list", "--track", track, "--suite", "quick", "--json").json["cases"]
    assert len(listed) == count
    assert {each["category"] for each in listed} == set(inventory(track).counts)
    cases = {case.id: case for case in list_cases(track)}
    for each in listed:
        spec = cases[each["id"]].spec
        if track == "wm":
            assert len(script_of(cases[each["id"]])) <= 12, each["id"]
        elif spec.category != "planning":  # Its jobs are long by definition.
            assert spec.budget.steps <= 100, spec.id


def test_a_quick_run_is_named_and_never_full(dualexam):
    finished = dualexam("agent", "--agent", "oracle", "--suite", "quick", "--category", "minesweeper")
    assert "1 of 1,088 cases (inventory 1, suite quick)" in finished.out
    assert "Did you mean 'quick'?" in dualexam("cases", "list", "--suite", "quik").err


def test_a_split_has_the_same_shape_and_other_seeds():
    public, private = ({case.id: case for case in list_cases("wm", split=split)} for split in (None, "ours"))
    assert public.keys() == private.keys()
    assert not {case.hash for case in public.values()} & {case.hash for case in private.values()}
    assert [case.hash for case in list_cases("wm", split="ours")] == [case.hash for case in private.values()]
    assert [case.hash for case in list_cases("wm", split="public")] == [case.hash for case in public.values()]


def test_a_split_is_played_recorded_and_replayed_as_its_own_cases(dualexam):
    runs = [
        dualexam("agent", "--agent", "oracle", *SWEEPER, *flags, "--json").run for flags in ((), ("--split", "ours"))
    ]
    assert [run["inventory"]["split"][:8] for run in runs] == ["public", "private-"]
    assert [episode["score"] for episode in runs[1]["episodes"]] == [100, 100]
    stories = [dualexam("transcript", run["id"]).out.partition("\n")[2] for run in runs]
    assert [line for line in stories[0].splitlines() if "reveal" in line] != [
        line for line in stories[1].splitlines() if "reveal" in line
    ]
    assert dualexam("compare", runs[0]["id"], runs[1]["id"]).status == 2
    assert "split private-" in dualexam("report", "latest").out
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle", "--replay").status == 0
    assert dualexam("cases", "check", *SWEEPER, "--split", "ours").status == 0


def test_frames_of_the_public_cases_do_not_pass_for_a_splits(dualexam):
    case = "minesweeper/unflags/01"
    scores = []
    for folder, flags in (("public", ()), ("ours", ("--split", "ours"))):
        dualexam("cases", "show", case, "--frames", folder, *flags)
        run = dualexam("wm", "--generator", f"folder:{folder}", "--case", case, "--split", "ours", "--json").run
        scores.append(run["episodes"][0]["score"] or 0)
    assert scores[0] < 20 and scores[1] == 100


def test_a_split_needs_a_name(dualexam):
    finished = dualexam("cases", "list", "--split", " ")
    assert finished.status == 2
    assert "a split needs a name" in finished.err


def test_skimming_a_shipped_spec_gives_what_parsing_it_does():
    for heading in shipped_headings():
        spec, _ = heading.read()
        assert all(getattr(spec, name) == getattr(heading, name) for name in heading._fields[:-2]), heading.id
