"""The viewer's pages on stores that are built for each test, and that change while a page is open."""

import re
import shutil
import sqlite3
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from viewing import count_with, fetch, serving, step

import dualexam as api
from dualexam import cli
from dualexam.viewer import catalogue

SPECS = Path(__file__).parents[1] / "fixtures/specs"
pytestmark = [pytest.mark.xdist_group("live pages"), pytest.mark.usefixtures("reuse_frame_readings")]


@pytest.fixture
def quick(page, monkeypatch):
    """The viewer looks for changes, and its pages ask for them, ten times as often as usual."""
    monkeypatch.setattr(catalogue, "_REFRESH_INTERVAL_S", 0.1)
    page.add_init_script("const wait = setTimeout; window.setTimeout = (then, ms) => wait(then, ms / 10);")


@pytest.fixture(scope="module")
def pilot(tmp_path_factory):
    results = tmp_path_factory.mktemp("pilot")
    command = ["pilot", "--scenario", "minesweeper", "--limit", "1", "--results", str(results), "--agent"]
    cli.run([*command, "erring", "--generator", "reference", "--matched"])
    cli.run([*command, "noop", "--generator", "frozen"])
    matched, alone = api.load_report(results=results).runs
    with serving(results=results) as url:
        yield SimpleNamespace(url=url, results=results, matched=matched, alone=alone)


def change_store(statement, *values, results="results"):
    with sqlite3.connect(Path(results, "dualexam.db")) as database:
        database.execute(statement, values)
    database.close()


@pytest.mark.usefixtures("quick")
def test_an_empty_folder_opens_and_its_runs_come_and_go(page, dualexam):
    with serving() as url:
        page.goto(url)
        expect(page.locator("main")).to_contain_text("There are no runs in")
        assert not Path("results").exists()
        deleted, kept = count_with("noop", "oracle")
        expect(page.locator(".board .id")).to_have_text([kept.id, deleted.id])
        assert dualexam("runs", "--delete", deleted.id).status == 0
        assert fetch(url, f"/runs/{deleted.id}/cases/counter/exact/01")[0] == 404
        expect(page.locator(".board .id")).to_have_text([kept.id])


@pytest.mark.parametrize(
    "damage", ["UPDATE run SET info = '{}' WHERE id = ?", "UPDATE run_case SET payload = '{}' WHERE run_id = ?"]
)
def test_a_damaged_run_is_named_and_hides_no_other(page, damage):
    damaged, kept = count_with("noop", "oracle")
    change_store(damage, damaged.id)
    with serving() as url:
        page.goto(url)
        expect(page.locator(".notice")).to_contain_text(f"Run {damaged.id} cannot be shown")
        expect(page.locator(".board .id")).to_have_text([kept.id])
        assert fetch(url, f"/runs/{damaged.id}")[0] == 404


def test_a_large_store_opens_before_it_is_read_and_a_page_waits_for_its_run(page, monkeypatch):
    (run,), may_read, read = count_with("noop"), threading.Event(), catalogue.summary_of
    monkeypatch.setattr(catalogue, "_EPISODES_AT_START", 1)
    monkeypatch.setattr(catalogue.gc, "freeze", lambda: None)
    monkeypatch.setattr(catalogue, "summary_of", lambda *given: may_read.wait(30) and read(*given))
    with serving() as url:
        page.goto(url)
        expect(page.locator("#waiting")).to_contain_text("Reading 1 more run")
        page.goto(f"{url}/runs/{run.id}")
        expect(page.locator("h1")).to_have_text("One moment")
        may_read.set()
        expect(page.locator("#count")).to_have_text("2 episodes")


@pytest.mark.usefixtures("quick")
def test_a_live_page_updates_and_keeps_the_focus_the_selection_and_what_was_typed(page):
    count_with("noop")
    with serving() as url:
        page.goto(url)
        page.get_by_label("Search").fill("half typed")
        count_with("random")
        expect(page.locator(".board .id")).to_have_count(2)
        expect(page.get_by_label("Search")).to_be_focused()
        expect(page.get_by_label("Search")).to_have_value("half typed")
        page.get_by_role("link", name="noop").focus()
        page.evaluate("getSelection().selectAllChildren(document.activeElement)")
        count_with("oracle")
        expect(page.locator(".board tbody a").first).to_have_text("oracle")
        expect(page.get_by_role("link", name="noop")).to_be_focused()
        assert page.evaluate("String(getSelection())") == "noop"


@pytest.mark.usefixtures("quick")
def test_a_row_that_climbs_a_live_board_keeps_the_focus_and_the_selection(page):
    count_with("noop", "oracle", "random")
    change_store("CREATE TABLE later AS SELECT * FROM grading")
    change_store("DELETE FROM grading")
    with serving() as url:
        page.goto(url)
        names = page.locator(".board tbody a")
        expect(names.first).not_to_have_text("oracle")
        page.get_by_role("link", name="oracle").focus()
        page.evaluate("getSelection().selectAllChildren(document.activeElement)")
        change_store("INSERT INTO grading SELECT * FROM later")
        expect(names.first).to_have_text("oracle")
        expect(names.first).to_be_focused()
        assert page.evaluate("String(getSelection())") == "oracle"


@pytest.mark.usefixtures("quick")
def test_a_pilot_episode_that_is_watched_live_gets_its_fault_when_the_matched_runs_end(page, pilot):
    shutil.copytree(pilot.results, "results")
    run, replay = pilot.matched, next(each.id for each in pilot.matched.episodes if each.variant == "replay")
    change_store("CREATE TABLE later AS SELECT * FROM grading WHERE episode_id = ?", replay)
    change_store("DELETE FROM grading WHERE episode_id = ?", replay)
    change_store("UPDATE run SET status = 'running'")
    with serving() as url:
        page.goto(f"{url}/runs/{run.id}/cases/{run.episodes[0].case}")
        expect(page.locator("h1 .score")).to_have_text("0.0")
        expect(page.locator("header.episode")).not_to_contain_text("fault")
        change_store("INSERT INTO grading SELECT * FROM later")
        expect(page.locator("header.episode")).to_contain_text("fault: agent")


def test_a_pilot_run_lists_whose_fault_and_opens_at_the_step_that_went_wrong(page, pilot):
    coupled = pilot.matched.episodes[0]
    page.goto(f"{pilot.url}/runs/{pilot.matched.id}")
    expect(page.locator("#count")).to_have_text("1 episode")
    expect(page.locator("#matched")).to_have_count(0)
    page.get_by_label("Whose fault").select_option("agent")
    expect(page).to_have_url(re.compile("fault=agent"))
    expect(page.locator(".episodes .fault")).to_have_text(["agent"])
    page.locator(".episodes a").click()
    expect(step(page)).to_have_id(f"step-{coupled.labels['agent_went_wrong_at']}")
    page.locator(".variants a", has_text="oracle").click()
    expect(page.locator(".models tbody th a").first).to_have_attribute("href", re.compile(r"\?variant=oracle$"))
    for path in ("", f"/cases/{coupled.case}"):
        page.goto(f"{pilot.url}/runs/{pilot.alone.id}{path}")
        expect(page.locator("#matched")).to_contain_text("--matched")


def test_the_front_page_is_short_and_fits_a_laptop(page, pilot):
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(pilot.url)
    expect(page.locator(".cases").first).to_have_text(f"Cases: {pilot.matched.episodes[0].case}")
    expect(page.locator(".curves:visible")).to_have_count(0)
    assert page.locator(".scroll:has(.board)").evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")


def test_two_runs_stand_side_by_side_with_the_cases_that_flipped(page):
    noop, _ = count_with("noop", "oracle")
    with serving() as url:
        page.goto(f"{url}/runs/{noop.id}")
        page.get_by_text("Compare with another run").click()
        expect(page.locator(".sides tbody tr").first).to_contain_text("-100.0")
        expect(page.locator("#count")).to_have_text("A succeeded more often on 0 cases, and B on 2 cases.")
        page.locator(".flipped a", has_text="failed").first.click()
        expect(page).to_have_url(f"{url}/runs/{noop.id}/cases/counter/exact/01")
        page.goto(f"{url}/compare?a={noop.id}&b={noop.id}")
        expect(page.locator(".notice")).to_contain_text("different runs")
