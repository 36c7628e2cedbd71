import json
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from types import NoneType

import fsspec
import postgres
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from loopback import Answer, error, players
from sqlmodel import SQLModel

import dualexam as api
from dualexam.core import PLAYER, InvalidError
from dualexam.core.record import Began
from dualexam.core.runs import EpisodeKey
from dualexam.runtime.episode import Episode
from dualexam.store import Store
from dualexam.store import episodes as evidence
from dualexam.store.database import HEAD, _upgrade_tables, revision_of

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

RELEASED = sorted((Path(__file__).parents[1] / "data").glob("store-*.zip"))


@pytest.fixture(scope="module")
def postgresql():
    with postgres.running() as url:
        yield url


def test_the_migrations_make_exactly_the_tables_and_end_at_head():
    config = Config()
    config.set_main_option("script_location", "dualexam.store:migrations")
    assert ScriptDirectory.from_config(config).get_current_head() == HEAD
    with sa.create_engine("sqlite://").begin() as connection:
        _upgrade_tables(connection)
        assert revision_of(connection) == HEAD
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_postgresql_gives_the_same_results_and_holds_the_same_lock(postgresql, server, counting, dualexam):
    def policy(asked):
        answer = players.counter(asked)
        return error(402, "a NUL \x00 here") if len(server.asked) == 6 else Answer(answer.calls, "and \x00 here")

    server.policy = policy
    stopped = counting("--store", postgresql, limit=4).run
    with Store(url=postgresql) as store, store.lock_run(stopped["id"]):
        assert dualexam("resume", "latest", "--store", postgresql, "--json").json["error"]["code"] == "run_in_use"
    resumed = dualexam("resume", "latest", "--store", postgresql, "--json").run
    assert stopped["status"] == "stopped"
    assert "402" in stopped["reason"]
    assert not Path("results/dualexam.db").exists()
    local = counting(limit=4).run
    assert resumed["indices"] == local["indices"]
    assert resumed["usage"]["calls"] == local["usage"]["calls"]
    frozen = dualexam(
        "wm", "--generator", "frozen", "--scenario", "minesweeper", "--limit", 2, "--store", postgresql, "--json"
    ).run
    assert frozen["indices"]["overall"]["value"] == 0


def test_blobs_are_stored_once_and_may_live_at_a_url(monkeypatch):
    monkeypatch.setenv("DUALEXAM_BLOBS", "memory://frames")
    api.run("wm", "reference", category="minesweeper", limit=1)
    stored = fsspec.filesystem("memory").find("frames")
    api.run("wm", "frozen", category="minesweeper", limit=1)
    assert fsspec.filesystem("memory").find("frames") == stored
    assert not Path("results/blobs").exists()
    assert len(stored) > 6


def test_a_damaged_blob_is_never_graded():
    api.run("wm", "reference", category="minesweeper", limit=1)
    for blob in Path("results/blobs").glob("*/*"):
        blob.write_bytes(b"")
    with sqlite3.connect("results/dualexam.db") as database:
        database.execute("DELETE FROM reading")
    (episode,) = api.rescore().runs[0].episodes
    assert episode.outcome == "invalid"
    assert "is damaged" in episode.reason


def test_a_store_from_a_later_version_or_a_file_that_is_none_is_refused(write):
    api.run("agent", "noop", category="minesweeper", limit=1)
    with sqlite3.connect("results/dualexam.db") as database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(api.InputError, match="written by a later dualexam"):
        api.load_report()
    write("other/dualexam.db", "These are my notes. " * 100)
    with pytest.raises(api.InputError, match="not a database"):
        api.load_report(results="other")


def holds(new, old):
    """Later versions may add fields, and must keep every value."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


@pytest.mark.parametrize("archive", RELEASED, ids=lambda path: path.stem)
def test_every_released_store_opens_whole_and_can_be_rescored_and_resumed(dualexam, archive):
    shutil.unpack_archive(archive, "results")
    expected = json.loads(Path("results/expected.json").read_text())
    assert holds(dualexam("report", "--json").json, expected["report"])
    for run in expected["report"]["runs"]:
        assert holds(dualexam("transcript", run["id"], "--json").json, expected["transcripts"][run["id"]])
    with sqlite3.connect("results/dualexam.db") as database:
        database.execute("DELETE FROM reading WHERE reader NOT LIKE 'judge/%'")
    for run in expected["report"]["runs"]:
        rescored = dualexam("rescore", run["id"], "--json").run
        assert [each["success"] for each in rescored["episodes"]] == [each["success"] for each in run["episodes"]]
        if run["track"] == "agent":  # The world-model score has been corrected since the first release.
            scores = [each["score"] for each in run["episodes"]]
            assert [each["score"] for each in rescored["episodes"]] == pytest.approx(scores)
    assert expected["report"]["runs"][-1]["status"] == "stopped"
    assert dualexam("resume", "latest", "--json").run["indices"]["overall"]["bounds"] == [100, 100]


def test_the_current_format_has_a_fixture():
    assert f"store-{HEAD}" in [path.stem for path in RELEASED]


def test_episodes_that_share_a_commit_are_all_stored_and_one_that_is_refused_spoils_no_other(counting):
    run = counting(limit=1).run["id"]
    keys = [EpisodeKey(run=run if number else "no-such-run", case=f"case/{number}", repeat=1) for number in range(8)]
    with Store() as store, ThreadPoolExecutor(len(keys)) as threads:
        journals = [store.journal(key) for key in keys]
        with store.database.writing():  # Until all of them wait.
            written = [threads.submit(journal.append, Began(step=0, versions={})) for journal in journals]
            while len(store.database._waiting) < len(keys):
                time.sleep(0.01)
        assert [type(each.exception()) for each in written] == [sa.exc.IntegrityError, *[NoneType] * 7]
        assert [len(store.events(key)) for key in keys] == [0, *[1] * 7]


def test_a_long_episode_keeps_only_its_latest_images_in_memory_and_can_still_read_them_all(monkeypatch):
    monkeypatch.setattr(evidence, "MAX_HELD_BLOBS", 2)
    run = api.run("agent", "noop", case="minesweeper/clear-field/01").runs[0].id
    (case,) = api.list_cases(case="minesweeper/clear-field/01")
    with Store() as store, Episode(case, store.journal(EpisodeKey(run=run, case=case.id, repeat=2))) as episode:
        episode.begin()
        shown = []
        for cell in ("A1", "A2", "A3", "A4"):
            shown.append(episode.observe(PLAYER)[-1])
            episode.act({PLAYER: {"name": "flag", "cell": cell}})
    assert [sha256(image.read()).hexdigest() for image in shown] == [image.sha256 for image in shown]
    shutil.rmtree("results/blobs")
    assert all(image.read() for image in shown[2:])
    with pytest.raises(InvalidError, match="is missing"):
        shown[1].read()
