"""Damaged evidence is mended or played again, a damaged database gets a message, and a read-only one is read."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from dualexam.core.record import Generated
from dualexam.store import Store, database

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")


@pytest.fixture
def drawn(dualexam, spec):
    path = spec("short-flags", ("steps: 5", "steps: 2"))
    return lambda generator: dualexam("wm", "--spec", path, "--limit", 1, "--generator", generator, "--json").run


def first_record():
    with Store() as store:
        run = store.run("latest").id
        return store.record(store.episodes(run)[0].key, store.cases(run)[0])


def blob(image):
    return Path("results/blobs", image.sha256[:2], image.sha256)


def test_a_later_run_writes_a_damaged_blob_again(drawn):
    drawn("reference")
    path = blob(first_record().frames[1])
    whole = path.read_bytes()
    path.write_bytes(whole[:-1] + b"?")
    assert drawn("reference")["episodes"][0]["score"] == 100
    assert path.read_bytes() == whole


def test_resume_draws_a_true_frame_again_and_keeps_the_generators(drawn, dualexam):
    drawn("noise")
    blob(first_record().frames[0]).write_bytes(b"")
    assert "dualexam resume" in dualexam("audit", "export", "latest", "--out", "first.zip").err
    assert dualexam("resume", "latest", "--json").run["episodes"][0]["attempt"] == 1
    assert dualexam("audit", "export", "latest", "--out", "second.zip").status == 0


def test_a_lost_generation_starts_a_new_attempt_which_a_reviewer_is_told_of(drawn, dualexam):
    drawn("noise")
    blob(first_record().of(Generated)[0].frames[0]).unlink()
    (episode,) = dualexam("resume", "latest", "--json").run["episodes"]
    assert episode["attempt"] == 2
    assert episode["outcome"] == "scored"
    dualexam("audit", "export", "latest", "--out", "bundle.zip")
    done = dualexam("audit", "verify", "bundle.zip")
    assert done.status == 0
    assert "was played again after damage to its evidence" in done.out


def test_blobs_that_are_elsewhere_are_not_taken_for_damage(drawn, dualexam):
    drawn("noise")
    shutil.move("results/blobs", "elsewhere")
    assert "Set DUALEXAM_BLOBS" in dualexam("resume", "latest").err


def test_an_emptied_database_is_not_taken_for_a_new_store(drawn, dualexam):
    drawn("frozen")
    Path("results/dualexam.db").write_bytes(b"")
    assert "the store is damaged" in dualexam("report").err


@pytest.mark.parametrize("damage", ["page", "header", "row"])
def test_a_damaged_database_gets_a_message(dualexam, spec, damage):
    dualexam("agent", "--agent", "noop", "--spec", spec("counter"), "--limit", 1)
    with closing(sqlite3.connect("results/dualexam.db")) as connection, connection:
        (page,) = connection.execute("select rootpage from sqlite_master where name = 'run_case'").fetchone()
        if damage == "row":
            connection.execute("update grading set payload = substr(payload, 1, 20)")
    if damage != "row":
        with Path("results/dualexam.db").open("r+b") as file:
            file.seek((page - 1) * 4096 if damage == "page" else 0)
            file.write(b"\xff" * 4096)
    for arguments in (["report"], ["runs"], ["resume", "latest"], ["audit", "export", "latest", "--out", "b.zip"]):
        done = dualexam(*arguments)
        assert done.status == 2
        assert "the store is damaged" in done.err


def test_a_store_that_cannot_be_written_is_read_without_a_change(drawn, dualexam, monkeypatch):
    drawn("frozen")
    shutil.rmtree("results/dualexam.db-locks")
    before = set(Path("results").rglob("*"))
    monkeypatch.setattr(database, "_is_writable", lambda file: False)
    for arguments in (["report"], ["transcript", "latest"], ["audit", "export", "latest", "--out", "b.zip"]):
        assert dualexam(*arguments).status == 0
    assert "is read-only" in dualexam("rescore", "latest").err
    assert set(Path("results").rglob("*")) == before


def test_a_store_on_a_read_only_mount_is_read(drawn, command):
    drawn("frozen")
    mount = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", *[str(Path("results").resolve())] * 2]
    assert "frozen" in subprocess.run([*mount, *command, "report"], capture_output=True, text=True, check=True).stdout
