"""The viewer, as its own process, in real Chromium."""

import io
import json
import re
import shutil
import threading
from pathlib import Path
from types import SimpleNamespace

import gradings
import PIL.Image
import pytest
import roughen
from loopback import KEY, Answer, Server, error, players
from playwright.sync_api import expect
from viewing import TOKEN, count_with, fetch, serving, step, viewing

import dualexam as api
from dualexam import cli

SPECS = Path(__file__).parents[1] / "fixtures/specs"
FLAGS, CASE = SPECS / "short-flags.yaml", "minesweeper/short-flags/01"
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
pytestmark = [pytest.mark.xdist_group("viewer"), pytest.mark.usefixtures("reuse_frame_readings")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    results = folder / "results"
    with Server() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOOPBACK_KEY", KEY)

        def policy(asked):
            if len(server.asked) <= 12:
                return Answer([("add", {"amount": 3 if len(server.asked) > 1 else MARKUP})], MARKUP)
            return error(500) if len(server.asked) == 13 else players.counter(asked)

        server.policy = policy
        config = {"name": f"model {MARKUP}", "agent": server.model(retries=0), "concurrency": 1}
        specs = [SPECS / "counter.yaml", SPECS / "corridor.yaml"]
        agent = api.run("agent", config=config, spec=specs[0], limit=3, results=results).runs[0]
        server.shutdown()
    api.run("agent", "oracle", spec=specs, limit=2, results=results)
    cli.run(["cases", "show", CASE, "--spec", str(FLAGS), "--frames", str(folder / "frames")])
    frames = folder / "frames" / CASE
    shutil.copy(frames / "01.png", frames / "02.png")
    for path in frames.glob("0*.png"):
        roughen.shifted(PIL.Image.open(path), 0.1, 0.05).save(path)
    late, forgetful, video = api.run(
        "wm", [f"folder:{folder / 'frames'}", "forgetful", "forgetful:video"], spec=FLAGS, limit=1, results=results
    ).runs
    with viewing("--results", results) as url:
        yield SimpleNamespace(url=url, results=results, agent=agent, late=late, forgetful=forgetful, video=video)


def wait_for_pictures(locator, count):
    expect(locator).to_have_count(count)
    for picture in locator.all():
        picture.scroll_into_view_if_needed()
        assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def test_the_leaderboard_leads_to_a_category_and_then_to_an_episode(site, page):
    page.goto(site.url)
    page.locator(f'a[href="/runs/{site.late.id}"]').wait_for()
    page.locator('.heat a[href$="category=coordination"]').click()
    expect(page.locator(".episodes tbody tr")).to_have_count(1)
    page.get_by_text("corridor/pass/01").click()
    expect(step(page).locator(".action")).to_have_text([re.compile("pick side left"), re.compile("pick side right")])
    expect(step(page).locator("figure")).to_be_hidden()


def test_an_agents_episode_shows_each_turn_and_where_each_check_turned(site, page):
    overshot = site.agent.episodes[0]
    broke = next(each.step for each in overshot.failed if each.check == "not-over")
    page.goto(f"{site.url}/runs/{site.agent.id}/cases/{overshot.case}")
    expect(step(page)).to_have_id(f"step-{broke}")
    expect(page.locator('[data-check="not-over"]')).to_contain_text(f"turned at step {broke}")
    expect(step(page).locator(".turned")).to_contain_text("not-over fail")
    expect(step(page)).to_contain_text(f"The total is {3 * broke - 6}")
    expect(step(page).locator(".call")).to_have_text('add({"amount": 3})')
    expect(step(page).locator(".changes")).to_contain_text(f"total {3 * broke - 6} → {3 * broke - 3}")


def test_what_a_model_or_a_config_says_stays_text(site, page):
    for path in ("", f"/runs/{site.agent.id}", f"/runs/{site.agent.id}/cases/{site.agent.episodes[0].case}?step=1"):
        page.goto(site.url + path)
        expect(page.locator("body")).to_contain_text(MARKUP)
        assert page.locator('img[src="x"]').count() == 0
        assert page.locator("script").count() == 1
    expect(step(page).locator(".said").last).to_have_text(MARKUP)
    page.goto(f"{site.url}/runs/{site.agent.id}?check={MARKUP}&case=%22{MARKUP}")
    assert page.locator('img[src="x"]').count() == 0


def test_a_tap_is_marked_where_it_landed_on_a_phone_that_fits_the_window(page, dualexam, spec):
    upright, click = spec("button", (":Button", ":Upright")), '{"name": "click", "x": 100, "y": 600}'
    run = dualexam("play", "button/press/01", "--spec", upright, "--act", click, "--json").json["run"]
    with viewing() as url:
        page.goto(f"{url}/runs/{run}/cases/button/press/01")
        picture, mark = (page.locator(f"#step-1 .frame {each}").first for each in ("img", "circle"))
        page.locator('button[data-step="1"]').first.click()
        picture, mark = picture.bounding_box(), mark.bounding_box()
    middle = [
        (mark[at] + mark[size] / 2 - picture[at]) / picture[size] for at, size in (("x", "width"), ("y", "height"))
    ]
    assert middle == pytest.approx([0.25, 0.75], abs=0.01)
    assert picture["height"] < 900


def test_keys_step_and_the_address_can_be_shared(site, page):
    page.goto(f"{site.url}/runs/{site.agent.id}/cases/{site.agent.episodes[0].case}?step=1&outcome=scored")
    for key, number in (("ArrowRight", 2), ("End", 12), ("ArrowRight", 12), ("Home", 0), ("ArrowRight", 1)):
        page.keyboard.press(key)
        expect(step(page)).to_have_id(f"step-{number}")
    page.get_by_label("step 7").click()
    page.goto(page.url)
    expect(step(page)).to_have_id("step-7")
    page.keyboard.press("j")
    expect(page.locator("h1")).to_contain_text(next(each.case for each in site.agent.episodes if each.success))


def test_filters_by_outcome_ending_and_failed_check(site, page):
    by_score = {each.score: each.case for each in site.agent.episodes}
    for name, value, score in (
        ("outcome", "invalid", None),
        ("outcome", "succeeded", 100),
        ("ending", "step_limit", 0),
        ("check", "not-over", 0),
    ):
        page.goto(f"{site.url}/runs/{site.agent.id}")
        page.select_option(f'[name="{name}"]', value)
        expect(page).to_have_url(f"{site.url}/runs/{site.agent.id}?{name}={value}")
        expect(page.locator(".episodes tbody a")).to_have_text([by_score[score]])


def test_a_failed_probe_is_outlined_where_it_lies_in_each_frame(site, page):
    page.goto(f"{site.url}/runs/{site.late.id}/cases/{CASE}")
    expect(step(page)).to_have_id("step-2")
    wait_for_pictures(step(page).locator("img"), 2)
    fact = site.late.episodes[0].failed[0].fact
    expect(step(page)).to_contain_text(f"{fact} shows hidden, expected flag")
    pointer = json.loads((site.results.parent / "frames" / CASE / "steps.json").read_text())[1]["controls"]["pointer"]
    for side, shift in (("true", (0, 0)), ("generated", (0.1, 0.05))):
        frame, outline = (
            step(page).locator(f".{side} {part}").bounding_box() for part in ("img", f'[data-fact="{fact}"]')
        )
        centre = [
            (outline[at] + outline[size] / 2 - frame[at]) / frame[size]
            for at, size in (("x", "width"), ("y", "height"))
        ]
        assert centre == pytest.approx([pointer["x"] / 1280 + shift[0], pointer["y"] / 720 + shift[1]], abs=0.005)


def test_stored_failures_are_outlined_and_named_beside_each_steps_reward(page):
    (run,) = api.run("wm", "reference:video", spec=FLAGS, limit=1).runs
    gradings.add_failures(run.id, note=MARKUP)
    with viewing() as url:
        page.goto(f"{url}/runs/{run.id}/cases/{CASE}")
        expect(step(page)).to_have_id("step-2")
        wait_for_pictures(step(page).locator("img"), 3)
        expect(page.locator(".rewards button")).to_have_text(["100", "0", "50", "100", "100"])
        expect(step(page).locator(".reward")).to_have_text("Reward 0.00, accuracy 0.25.")
        expect(step(page).locator(".failures li")).to_have_text([f"added object: {MARKUP}", "continuity: a flag jumps"])
        expect(step(page).locator(".label")).to_have_text(["added object", "added object", "continuity"])
        assert page.locator('img[src="x"]').count() == 0
        for figure, centre in (("generated", (0.3, 0.4)), ("true", (0.35, 0.4)), ("in-clip", (0.7, 0.7))):
            frame, outline = (step(page).locator(f".{figure} {part}").bounding_box() for part in ("img", "polygon"))
            across = (outline["x"] + outline["width"] / 2 - frame["x"]) / frame["width"]
            down = (outline["y"] + outline["height"] / 2 - frame["y"]) / frame["height"]
            assert (across, down) == pytest.approx(centre, abs=0.005)
        expect(step(page).locator(".in-clip img")).to_have_attribute("src", re.compile(r"/2/frame-\d+\.png$"))
        assert fetch(url, f"/runs/{run.id}/media/{run.episodes[0].id}/2/frame-9999.png")[0] == 404


def test_an_older_run_shows_what_was_stored_and_its_score_is_not_set_beside_a_newer_one(page):
    shutil.unpack_archive(Path(__file__).parents[1] / "data/store-0001.zip", "results")
    older = next(run for run in api.load_report().runs if run.config == "forgetful")
    api.run("wm", "frozen", case="minesweeper/numbers/01")
    with viewing() as url:
        page.goto(f"{url}/runs/{older.id}")
        expect(page.locator(".notice")).to_contain_text(f"dualexam rescore {older.id}")
        expect(page.locator(".factors")).to_contain_text("lost frames 0%")
        page.get_by_text("minesweeper/numbers/01").click()
        failed = older.episodes[0].failed[0]
        expect(step(page)).to_have_id(f"step-{failed.step}")
        expect(step(page).locator(f'.generated [data-fact="{failed.fact}"]')).to_have_count(1)
        expect(page.locator(".models tbody tr", has_text="frozen")).to_contain_text("another grader")


def test_the_grid_has_every_model_at_every_step_with_failures_marked(site, page):
    page.goto(f"{site.url}/runs/{site.forgetful.id}/cases/{CASE}")
    wait_for_pictures(page.locator(".models img"), 4 * 6)
    assert [each.get_attribute("href").split("/")[2:][::4] for each in page.locator(".models .fail a").all()] == [
        [site.forgetful.id, "01?step=5"],
        [site.late.id, "01?step=2"],
        [site.video.id, "01?step=5"],
    ]


def test_a_steps_clip_plays_beside_the_true_one(site, page):
    page.goto(f"{site.url}/runs/{site.video.id}/cases/{CASE}")
    page.keyboard.press("p")
    videos = step(page).locator("video")
    expect(videos).to_have_count(2)
    for video in videos.all():
        expect(video).to_have_js_property("ended", True)
        assert video.evaluate("video => [video.videoWidth, video.duration]") == pytest.approx([1280, 2], abs=0.1)


def test_a_live_run_updates_the_pages_that_are_open(site, page, server):
    turn, added = threading.Semaphore(0), []

    def policy(asked):
        turn.acquire(timeout=90)
        added.append(1)
        return Answer([("add", {"amount": 1})] if len(added) < 3 else [("finish", {})])

    server.policy, config = policy, {"name": "under-way", "agent": server.model()}
    page.goto(site.url)
    options = {"config": config, "spec": SPECS / "counter.yaml", "limit": 1, "results": site.results}
    running = threading.Thread(target=api.run, args=("agent",), kwargs=options)
    running.start()
    try:
        turn.release()
        page.get_by_text("under-way").click()
        page.get_by_text("counter/exact/01").click()
        expect(step(page)).to_have_id("step-1")
        turn.release()
        expect(step(page)).to_have_id("step-2")
        expect(page.locator("h1")).to_contain_text("unfinished")
    finally:
        turn.release(9)
        running.join()
    expect(page.locator("h1 .score")).to_be_visible()


def test_a_bundle_opens_with_its_true_frames(site, page):
    api.export_audit(site.forgetful.id, out="b.zip", results=site.results)
    with viewing("b.zip") as url:
        page.goto(url)
        page.get_by_text("forgetful").click()
        page.get_by_text(CASE).click()
        wait_for_pictures(step(page).locator("img"), 2)
        expect(step(page).locator("polygon")).to_have_count(2)
        expect(page.locator("nav")).to_contain_text("an audit bundle")


def test_each_answer_names_its_judge_in_the_first_bundle(page):
    with viewing(Path(__file__).parents[1] / "data/audit-1.zip") as url:
        page.goto(url)
        page.get_by_role("link", name="frozen").click()
        page.get_by_text("kitchen/fridge/01").click()
        wait_for_pictures(step(page).locator("img"), 2)
        expect(step(page).locator(".said")).to_have_text([re.compile(r"^no gpt.*: I looked"), re.compile("^no claude")])


def test_a_sample_is_labelled_blind_by_keyboard(site, page, dualexam):
    dualexam("audit", "sample", site.forgetful.id, site.video.id, "--size", 3, "--results", site.results)
    with viewing("sample/blind") as url:
        page.goto(url)
        page.get_by_label("Your name").fill("ann")
        page.keyboard.press("Enter")
        for number, key in enumerate("pfa", 1):
            expect(page.locator("h1")).to_have_text(f"c00{number}")
            wait_for_pictures(page.locator("main img"), 3)
            assert "forgetful" not in page.content()
            page.keyboard.press(key)
        expect(page.locator("h1")).to_have_text("All done")
        page.get_by_text("previous").click()
        page.get_by_label("note").fill("=1+1")
        page.keyboard.press("Enter")
        expect(page.locator('[aria-pressed="true"]')).to_contain_text("ambiguous")
        page.locator(".choice.fail").click()
        expect(page.locator("h1")).to_have_text("All done")
        assert {fetch(url, path)[0] for path in ("/key.json", "/frames/..%2F..%2Fkey.json", "/label/..%2Fx")} == {404}
        assert fetch(url, "/label/eve", "POST")[0] == fetch(url, "/label/eve", "POST", Origin="http://a.test")[0] == 403
    saved = Path("sample/blind/labels-ann.csv").read_text()
    assert saved.splitlines() == ["item,label,note", "c001,pass,", "c002,fail,", "c003,fail,'=1+1"]
    assert dualexam("audit", "agreement", "--json").json["labelled"] == {"ann": 3}


def test_the_html_leaderboard_stands_alone(site, page, dualexam, write):
    file = write("board.html", dualexam("report", "--format", "html", "--results", site.results).out)
    page.goto(file.absolute().as_uri())
    expect(page.locator(f'[data-figure="{site.forgetful.id}/index/overall"]')).to_have_text("76.8")
    expect(page.locator("body")).to_contain_text(MARKUP)
    assert page.locator(".bar .fill").first.bounding_box()["width"] > 0
    assert page.locator("script, img, link, a").count() == 0


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9999"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Host": "rebound.test"}, 403),
        ({"Host": "127.0.0.1.rebound.test"}, 403),
        ({"Origin": "http://elsewhere.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
    ],
)
def test_other_hosts_and_origins_are_refused(site, headers, status):
    assert fetch(site.url, "/", **headers)[0] == status


@pytest.mark.parametrize(
    "path",
    [
        "/blobs/..%2Fdualexam.db",
        "/blobs/../dualexam.db",
        f"/blobs/{'0' * 64}",
        "/static/../documents.py",
        "/static/viewer/base.html",
        "/runs/nothing",
        "/runs/latest/cases/../../dualexam.db",
        "/runs/latest/media/0/1/true.png",
    ],
)
def test_nothing_outside_the_store_is_served(site, path):
    status, body, _ = fetch(site.url, path)
    assert status == 404
    assert b"That cannot be shown" in body


def test_a_file_that_an_agent_left_is_only_ever_downloaded(site):
    from dualexam.core import Blob
    from dualexam.store import Store

    tiff = io.BytesIO()
    PIL.Image.new("RGB", (8, 8)).save(tiff, "TIFF")
    blobs = [Blob.of(MARKUP.encode(), "text/html"), Blob.of(tiff.getvalue(), "image/tiff")]
    with Store(site.results) as store:
        for blob in blobs:
            store.blobs.put(blob.sha256, blob.read)
    page, picture = (fetch(site.url, f"/blobs/{blob.sha256}")[2] for blob in blobs)
    assert page["Content-Type"] == "application/octet-stream"
    assert page["Content-Disposition"][:10] == "attachment"
    assert picture["Content-Type"] == "image/png"


def test_bad_input_is_refused(site, dualexam):
    Path("notes.txt").touch()
    assert "not an audit bundle" in dualexam("view", ".").err
    busy = dualexam("view", site.results, "--port", site.url.rpartition(":")[2])
    assert busy.status == 2
    assert "Give another --port" in busy.err


def test_only_someone_who_has_the_printed_address_can_open_it(site, browser):
    for path in ("/", f"/runs/{site.agent.id}", "/static/page.css", "/?token=a-wrong-token-of-any-length"):
        assert fetch(site.url, path, Authorization="")[0] == 403
    with browser.new_context() as context:
        page = context.new_page()
        assert page.goto(f"{site.url}/?token={TOKEN}").status == 200
        assert page.goto(f"{site.url}/runs/{site.agent.id}").status == 200


@pytest.fixture
def sample(site, dualexam):
    dualexam("audit", "sample", site.forgetful.id, "--size", 3, "--results", site.results)
    return Path("sample/blind")


def test_a_bundle_says_which_runs_it_left_out_and_why_a_control_has_no_screenshots(page):
    left_out, kept = count_with("noop")[0], count_with("noop")[0]
    api.export_audit(kept.id, out="b.zip")
    with serving("b.zip") as url:
        page.goto(url)
        expect(page.locator("#left-out tbody tr")).to_contain_text([left_out.id])
        page.goto(f"{url}/runs/{kept.id}/cases/counter/exact/01")
        expect(page.locator("#no-screenshots")).to_contain_text("a bundle holds only what a model was shown")


def test_the_front_page_has_an_index_a_search_and_sorting(site, page):
    page.goto(site.url)
    page.locator("#index tr", has_text=CASE).first.get_by_role("link").click()
    expect(page.locator("section:target")).to_contain_text("forgetful")
    page.get_by_label("Search").fill(f"SHORT-flags {site.late.id}")
    page.keyboard.press("Enter")
    expect(page.locator(".board .id")).to_have_text([site.late.id])
    runs = count_with("noop", "oracle", "random")
    with serving() as url:
        page.goto(url)
        for order, expected in (("name", runs), ("newest", runs[::-1])):
            page.get_by_label("Sort by").select_option(order)
            expect(page).to_have_url(f"{url}/?sort={order}")
            expect(page.locator(".board .id")).to_have_text([run.id for run in expected])


def test_failures_are_grouped_by_type_and_lead_to_an_example_that_is_explained(site, page):
    page.goto(f"{site.url}/runs/{site.agent.id}")
    expect(page.locator("#failure-types tr")).to_have_text([re.compile(r"broken constraint\s+1 episode")])
    page.get_by_text("example 1").click()
    broke = next(each.step for each in site.agent.episodes[0].failed if each.check == "not-over")
    why = page.locator("#why li", has_text="not-over")
    expect(why).to_contain_text("Wanted at no step, that state.total > state.target.")
    expect(why).to_contain_text(f"Found: at step {broke}, state.total was {3 * broke - 3}, state.target was ")


def test_filters_count_under_each_other_take_a_glob_and_stay_in_the_breadcrumb(site, page):
    page.goto(f"{site.url}/runs/{site.agent.id}?outcome=failed")
    expect(page.locator('[name="ending"] option')).to_have_text(["any", "step_limit (1)"])
    page.get_by_label("Case").fill("counter/*")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("case=counter"))
    page.locator(".episodes a").click()
    page.locator("nav a", has_text="model").click()
    expect(page.get_by_label("Case")).to_have_value("counter/*")
    expect(page.locator("#count")).to_have_text("1 episode")


def test_a_change_that_is_shown_but_earns_less_is_not_green(site, page):
    page.goto(f"{site.url}/runs/{site.forgetful.id}/cases/{CASE}")
    row, result = page.locator('[data-check="effect"]'), site.forgetful.episodes[0]
    expect(row.locator(".partial")).to_have_attribute("data-step", "5")
    expect(row.locator(".outcome")).to_contain_text(f"the effect is {result.metrics['effect']:.0%}")


def test_the_frame_that_fails_a_memory_check_is_marked(page, dualexam):
    run = dualexam("memory", "reveal", "--generator", "frozen", "--limit", 1, "--json").run
    episode = run["episodes"][0]
    first = episode["failed"][0]
    with serving() as url:
        page.goto(f"{url}/runs/{run['id']}/cases/{episode['case']}?step={first['step']}")
        expect(step(page).locator(".failing figcaption")).to_contain_text(f"{first['check']}: {first['verdict']}")
        expect(page.locator(f'[data-check="{first["check"]}"] button.{first["verdict"]}')).to_have_count(1)
        marked = {int(each.get_attribute("data-step")) for each in page.locator(".models .fail a").all()}
        assert marked >= {each["step"] for each in episode["failed"]}


def test_a_screenshot_says_that_it_is_being_drawn_and_why_it_could_not_be(site, page):
    held = []
    page.route("**/true.png", lambda route: held.append(route))
    oracle = next(run for run in api.load_report(results=site.results).runs if run.config == "oracle")
    page.goto(f"{site.url}/runs/{oracle.id}/cases/counter/exact/01", wait_until="domcontentloaded")
    frame = step(page).locator(".frame[aria-busy]").first
    assert "Drawing the screenshot" in frame.evaluate("frame => getComputedStyle(frame, '::after').content")
    refusal = {"status": 404, "content_type": "text/html", "body": "<main><p>It crashed.</p></main>"}
    page.route("**/true.png", lambda route: route.fulfill(**refusal))
    for route in held:
        route.fulfill(**refusal)
    expect(step(page).locator(".absent").first).to_have_text("It crashed.")


def test_the_timeline_shows_several_steps_on_a_phone(site, page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{site.url}/runs/{site.agent.id}/cases/{site.agent.episodes[0].case}")
    uncovered = """cells => cells.filter(cell => {
        cell.closest(".scroll").scrollIntoView();
        const box = cell.getBoundingClientRect();
        return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === cell;
    }).length"""
    assert page.locator('[data-check="not-over"] button').evaluate_all(uncovered) >= 6


def test_labelling_keeps_notes_skips_and_the_rest_of_a_spreadsheet(page, sample, dualexam):
    sheet = sample / "labels-José.csv"
    before = '\ufeffMy round 1\r\nItem;mine;label;note\r\nc001;x;;"two\nlines"\r\nc002;y;;\r\nc003;z;;look again\r\n'
    sheet.write_bytes(before.encode())
    with serving(sample) as url:
        page.goto(url)
        page.get_by_label("Your name").fill("Grader")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("choose another")
        page.get_by_label("Your name").fill("José")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="next").click()
        expect(page.locator("h1")).to_have_text("c002")
        page.locator(".choice.pass").click()
        expect(page.locator("h1")).to_have_text("c003")
        expect(page.get_by_label("note")).to_have_value("look again")
        page.get_by_role("link", name="previous").click()
        expect(page.locator("h1")).to_have_text("c002")
        page.get_by_label("note").fill("- blurred")
        page.keyboard.press("Tab")
        expect(page.locator("#saved")).to_have_text("The note is saved.")
        page.reload()
        expect(page.get_by_label("note")).to_have_value("- blurred")
    assert sheet.read_bytes().decode() == before.replace("c002;y;;", "c002;y;pass;'- blurred")
    assert dualexam("audit", "agreement", "--json").json["labelled"] == {"José": 1}


def test_two_labellers_at_two_viewers_lose_nothing_of_a_shared_file(browser, sample):
    with serving(sample) as one, serving(sample) as two, browser.new_context() as context:
        first, second = context.new_page(), context.new_page()
        first.goto(f"{one}/label/team?item=c001")
        second.goto(f"{two}/label/team?item=c001")
        first.get_by_label("note").fill("too dark")
        first.keyboard.press("Tab")
        expect(first.locator("#saved")).to_have_text("The note is saved.")
        second.locator(".choice.fail").click()
        expect(second.locator("h1")).to_have_text("c002")
    assert (sample / "labels-team.csv").read_text() == "item,label,note\nc001,fail,too dark\n"
