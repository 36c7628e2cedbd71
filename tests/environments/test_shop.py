"""Tests of the shop and of the browser under it, in real Chromium."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import dualexam as api
from dualexam.core import PLAYER
from dualexam.environments._shared.browser import BrowserError, KeyPress, MouseClick, StaticSite, Tab, chromium
from dualexam.environments.shop import Shop
from dualexam.environments.shop.inputs import inputs_for
from dualexam.environments.shop.types import Add, Initial, Remove, Scroll, Search, SetFilter, SetPerClick
from dualexam.grading.trace import value_at
from dualexam.media import images
from dualexam.runtime.script import rehearse
from dualexam.tracks.wm.grader_audit.augmentation import Augmentation
from dualexam.vision.reader import FrameInView, ProbeReader

pytestmark = pytest.mark.xdist_group("shop")


def shop(seed=0, **initial):
    environment = Shop(Initial(**initial))
    environment.start(seed)
    return environment


def take(environment, *actions):
    for action in actions:
        assert environment.apply({PLAYER: action}) == {}
    return environment.state()


def facts(environment):
    state = environment.state().model_dump(mode="json")
    return {path: value_at(state, path) for path in environment.view().paths}


def site(script):
    return StaticSite.of(
        "https://one.test/", {"": f"<script>window.site = {script}</script>".encode(), "a.txt": b"mine"}
    )


def test_there_are_fifty_cases_of_six_to_twenty_steps():
    cases = api.list_cases("wm", category="shop")
    assert len(cases) == 50
    assert {case.spec.category for case in cases} == {"web"}
    assert len(Counter(case.spec.script.recipe for case in cases)) == 7
    assert all(6 <= case.spec.script.steps <= case.spec.script.up_to <= 20 for case in cases)


def test_clicks_and_searches_follow_the_rules_in_force():
    environment = shop(resets="on")
    start = environment.state()
    state = take(environment, SetPerClick(items="3"), Add(line="top"), Search(text=" Red  MUG"))
    assert state.cart["top"].quantity == start.cart["top"].quantity + 3
    assert state.cart_count == start.cart_count + 3
    assert state.query == "red mug"
    assert state.heading == "red mug"
    assert state.filters_on == 0
    assert start.filters_on > 0
    assert take(environment, Search(text="")).heading == "everything"


def test_an_impossible_action_changes_nothing_and_says_why():
    environment = shop(per_click="3")
    while environment.state().cart["top"].quantity:
        take(environment, Remove(line="top"))
    before = environment.state()
    assert "already at 0" in environment.apply({PLAYER: Remove(line="top")})[PLAYER]
    assert "already" in environment.apply({PLAYER: SetFilter(filter="new_in", to=before.filters["new_in"])})[PLAYER]
    take(environment, Scroll(to="bottom"))
    assert "out of view" in environment.apply({PLAYER: Add(line="top")})[PLAYER]
    assert take(environment, Scroll(to="top")) == before


def test_the_oracle_runs_the_errand_that_the_agent_is_told():
    environment = shop(per_click="2", resets="on")
    for action in environment.play_oracle(PLAYER):
        state = take(environment, action)
    rules = environment.rules(PLAYER)
    assert f'search for "{state.query}", sort by "{state.sort}"' in rules
    assert state.filters == state.errand.filters
    assert [int(count) for count in re.findall(r"\d+", rules)] == [line.quantity for line in state.cart.values()]


def test_the_prompts_alone_give_every_fact_and_the_controls_alone_do_the_step():
    (case,) = api.list_cases("wm", case="shop/long-visit/01")
    shadow = case.start()
    told, tab = shadow.state().model_dump(), Tab.in_state(shadow.store.site, shadow.page.model_dump())
    for cue in rehearse(case, shadow):
        words = cue.prompt.split("\n\n")[0]
        if found := re.search(r'search box with "(.*?)"', words):
            told["query"] = told["heading"] = found[1]
        if "so the search unticks" in words:
            told["filters"] = dict.fromkeys(told["filters"], "off")
        if found := re.search(r'choose "(.*?)"', words):
            told["sort"] = found[1].lower()
        if found := re.search(r"box with (\d+)", words):
            told["max_price"] = int(found[1])
        if found := re.search(r'"Items per click", click (\d)', words):
            told["per_click"] = found[1]
        if found := re.search(r'box beside "(.*?)" to (un)?tick', words):
            name, tick = found[1].lower().replace(" ", "_"), "off" if found[2] else "on"
            (told["filters"] if name in told["filters"] else told).update({re.sub("search_|_the.*", "", name): tick})
        if found := re.search(r"the (plus|minus) button.*\(the (\w+) line\).*quantity by (\d)", words):
            told["cart"][found[2]]["quantity"] += int(found[3]) * (1 if found[1] == "plus" else -1)
        told["filters_on"] = list(told["filters"].values()).count("on")
        told["cart_count"] = sum(line["quantity"] for line in told["cart"].values())
        assert told == shadow.state().model_dump()
        pointer = cue.controls["pointer"]
        tab = tab.after(MouseClick(pointer["x"], pointer["y"]), *map(KeyPress, cue.controls.get("keys", ())))
        assert json.loads(tab.state) == shadow.page.model_dump()


def test_every_fact_lies_in_the_middle_72_percent():
    view = shop().view()
    points = np.array([point for path in view.paths for place in view.places(path) for point in place])
    assert (np.abs(points / (1280, 720) - 0.5) <= 0.36).all()


@pytest.mark.parametrize(("seed", "fault"), list(enumerate(Shop.offers("fault").values())))
def test_a_fault_changes_a_fact_and_the_probes_read_what_is_shown_in_a_rough_frame(seed, fault):
    right, wrong, rng = shop(), shop(), np.random.default_rng(seed)
    take(right, SetPerClick(items="2"), Add(line="top"))
    take(wrong, SetPerClick(items="2"))
    assert getattr(wrong, fault)(Add(line="top"), rng)
    wrong.vary(rng)
    frame = Augmentation.drawn(rng, [(0.14, 0.14), (0.86, 0.86)]).frame(wrong.frame())
    assert ProbeReader().read(FrameInView(frame=frame, view=right.view())).facts == facts(wrong) != facts(right)


def test_scrolling_leaves_the_view_and_comes_back_to_the_same_picture():
    environment = shop()
    first = environment.frame()
    take(environment, Scroll(to="bottom"))
    clip, view = list(environment.frames(3)), environment.view()
    assert len({first, *clip}) == 4
    assert clip[-1] == environment.frame()
    assert [ProbeReader().read(FrameInView(frame=frame, view=view)).facts for frame in (first, clip[-1])] == [
        {"view": "here"},
        {"view": "away"},
    ]
    take(environment, Scroll(to="top"))
    assert environment.frame() == first


def test_a_clip_shows_the_text_as_it_is_typed():
    environment = shop()
    take(environment, Search(text="teapot"))
    midway = list(environment.frames(4))[2]
    read = ProbeReader().read(FrameInView(frame=midway, view=environment.view())).facts
    assert read["query"] in ("tea", "teap", "teapo")
    assert read["heading"] != "teapot"


def test_a_frame_that_is_put_together_is_what_the_browser_would_draw():
    environment = shop()
    before, inputs = Tab.in_state(environment.store.site, environment.page.model_dump()), inputs_for(Search(text="tea"))
    take(environment, Search(text="tea"))
    typed = before.after(*inputs[:3]).screenshot({"pointer": [inputs[0].x, inputs[0].y]})
    assert np.abs(list(environment.arrays(4))[2].astype(int) - images.decode(typed)).max() <= 2
    scrolled = Tab.in_state(before.site, environment.page.model_dump() | {"scroll": 360}).screenshot({})
    take(environment, Scroll(to="bottom"))
    assert np.array_equal(next(environment.arrays(2)), images.decode(scrolled))


def test_a_picture_does_not_depend_on_what_the_browser_showed_before():
    environment = shop()
    site, state = environment.store.site, environment.page.model_dump_json()
    first = environment.frame().read()
    chromium.use(site, lambda window: window.perform(state, inputs_for(Search(text="vase"))[:3]))
    chromium.use(site, lambda window: window.screenshot(state, '{"others": 7, "caret": true}'))
    assert chromium.use(site, lambda window: window.screenshot(state, "{}")) == first


def test_threads_share_the_browser_and_not_their_state():
    words = ["cup", "pot", "jar", "pan"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda word: take(shop(), Search(text=word)).query, words)) == words


def test_a_page_reaches_its_own_files_and_no_socket():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        script = f"""{{show() {{}}, read: () => Promise.all([
            ...["a.txt", "http://{address}/"].map(url => fetch(url, {{mode: "no-cors"}}).then(r => r.text(), () => 0)),
            new Promise(done => new WebSocket("ws://{address}/").onclose = () => done(0))])}}"""
        assert json.loads(Tab.in_state(site(script), None).after(KeyPress("a")).state) == ["mine", 0, 0]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_page_that_hangs_is_killed_and_the_next_job_gets_a_new_browser(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(BrowserError):
        patch.setattr(chromium, "JOB_TIMEOUT_S", 1.0)
        Tab.in_state(site("{show: () => new Promise(done => window.kept = done)}"), None).screenshot()
    assert Tab.in_state(site("{show() {}, read: () => 7}"), None).after(KeyPress("a")).state == "7"


def descendants(pid):
    children = [int(each) for path in Path(f"/proc/{pid}/task").glob("*/children") for each in path.read_text().split()]
    return [*children, *(each for child in children for each in descendants(child))]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_process_outlives_a_killed_run():
    program = "from dualexam.environments.shop import Shop; Shop().reset(); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        started = descendants(run.pid)
        os.kill(run.pid, signal.SIGKILL)
    deadline = time.monotonic() + 20
    while any(map(is_alive, started)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(started) >= 3
    assert not any(map(is_alive, started))


def test_a_wrong_setting_is_named(monkeypatch):
    assert Shop.missing() == []
    monkeypatch.setenv("DUALEXAM_CHROMIUM", "/no/such/chromium")
    (reason,) = Shop.missing()
    assert "DUALEXAM_CHROMIUM" in reason
