import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from dualexam.core import Frozen
from dualexam.store import Store


class Said(Frozen):
    text: str = "yes"


@pytest.fixture
def play(dualexam, spec):
    """Each case leaves one file of its own."""
    start = ("agent", "--agent", "oracle", "--spec", spec("desk", ("budget:", "cases: 3\nbudget:")), "--json")
    return lambda cases, *flags: dualexam(*start, "--limit", cases, *flags).run


def blobs():
    return {file.name for file in Path("results/blobs").glob("??/*")}


def test_deleting_a_run_leaves_the_others_whole_and_collecting_frees_only_its_own_blobs(play, dualexam, write):
    kept, its_blobs = play(1), blobs()
    gone, notes = play(3), write("results/blobs/notes.txt", "mine")
    with Store() as store:
        for run in (kept, gone):
            store.add_reading("a question", f"a judge/{run['episodes'][0]['id']}", Said())
    assert "runs --collect" in dualexam("runs", "--delete", gone["id"][:6]).out
    assert [run["id"] for run in dualexam("runs", "--json").json["runs"]] == [kept["id"]]
    assert dualexam("runs", "--collect", "--json").json["collected"]["blobs"] == 2
    assert blobs() == its_blobs
    assert notes.exists()
    with closing(sqlite3.connect("results/dualexam.db")) as database:
        dump = "\n".join(database.iterdump())
    assert gone["id"] not in dump and gone["episodes"][0]["id"] not in dump
    assert f"a judge/{kept['episodes'][0]['id']}" in dump
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0


def test_beside_a_live_run_only_blobs_that_it_cannot_be_about_to_name_are_collected(play, dualexam):
    live, used = play(1)["id"], blobs()
    other = play(3)["id"]
    wanted_again, stale = blobs() - used
    for file in Path("results/blobs").glob("??/*"):
        os.utime(file, (time.time() - 7200,) * 2)
    with Store() as store, store.lock_run(live):
        assert dualexam("runs", "--delete", other, "--delete", live, "--json").json["error"]["code"] == "run_in_use"
        assert len(store.runs()) == 2
        store.blobs.put(wanted_again, lambda: pytest.fail("it is there already"))
        collected = dualexam("runs", "--delete", other, "--collect", "--json").json["collected"]
    assert collected["blobs"] == 1
    assert collected["spared"] == 1
    assert blobs() == used | {wanted_again}
    assert stale not in blobs()


def test_blobs_that_two_stores_share_are_collected_by_neither(play, dualexam):
    other = ("--store", "sqlite:///other.db")
    play(1), play(1, *other)
    for flags in ((), other):
        refused = dualexam("runs", "--delete", "latest", "--collect", *flags, "--json")
        assert refused.json["error"]["code"] == "shared_blobs"
        assert len(dualexam("runs", *flags, "--json").json["runs"]) == 1
