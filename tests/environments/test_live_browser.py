"""Tests of `LiveScreen`, in real Chromium."""

import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from dualexam.core import Frozen
from dualexam.core.gestures import PHONE, Back, Click, Drag, GoTo, LongPress, Press, Scroll, Type
from dualexam.environments._shared.browser import BrowserError, HttpResponse, LiveScreen, devtools

pytestmark = pytest.mark.skipif(bool(LiveScreen.missing()), reason="needs Chromium")
PAGE = (Path(__file__).parent / "pages" / "live.html").read_text()


class TrialScreen(LiveScreen):
    """A screen that serves one test page, and records the requests."""

    version = 1
    State = Frozen

    def begin(self):
        self.requests = []
        self.open("https://trial.test/", {"trial.test", "other.test"})

    def serve(self, request):
        self.requests.append(request)
        if request.method == "POST":
            return HttpResponse.redirect("/sent")
        return HttpResponse("Late news" if request.path == "/late" else PAGE)

    def state(self):
        return Frozen()

    def play_oracle(self, seat):
        yield from ()

    def do(self, *actions):
        return [self.perform(action) for action in actions]

    def click(self, selector, text=""):
        for action in self.click_on(selector, text):
            self.perform(action)


class TouchScreen(TrialScreen):
    """The same page on a touch screen."""

    touch, size, action_sets = True, (400, 800), {"default": PHONE}


class ReusingScreen(TrialScreen):
    """The same page, in a browser context that may be reused."""

    stores_nothing = True


def started(kind=TrialScreen):
    screen = kind()
    screen.start(0)
    return screen


@pytest.fixture
def screen():
    with started() as screen:
        yield screen


def test_a_form_is_filled_with_keys_and_a_list_that_opens_in_the_page(screen):
    screen.click("input")
    screen.do(Type(text="wrong"), Press(keys="ctrl+a"), Type(text="café"), Press(keys="ctrl+a"), Press(keys="ctrl+x"))
    screen.do(Press(keys="ctrl+v", times=2), Press(keys="Backspace"), Press(keys="!"))
    screen.click("select")
    assert [each.name for each in screen.tree() if each.role == "option"] == ["Small", "Medium", "Large"]
    screen.click("option", "Large")
    screen.do(Type(text="\t \t\n"))
    assert screen.requests[-2].form == {"word": "cafécaf!", "size": "Large", "tick": "on"}
    assert screen.caption() == "Address: https://trial.test/sent\nTitle: Trial"


def test_new_windows_dialogs_timers_and_history_are_over_when_the_action_returns(screen):
    assert screen.do(Back()) == ["there is no page to go back to."]
    screen.click("#new")
    assert screen.page.url == "https://other.test/new"
    screen.click("#ask")
    assert '"Sure?"' in screen.caption()
    assert screen.requests[-1].path == "/sure"
    screen.click("#late")
    assert screen.page.title == "Late news"
    screen.click("#push")
    assert screen.page.url == "https://other.test/pushed"
    screen.click("#pop")
    assert screen.page.url == "https://other.test/new"
    screen.do(Back(), Press(keys="F5"), GoTo(url="trial.test/#pad"), GoTo(url="trial.test/#pad"), Back(), Back())
    assert screen.page.url == "https://trial.test/"
    assert screen.evaluate("new Date().toISOString()") == "2031-03-12T10:30:00.000Z"


def test_only_the_cases_own_hosts_are_reached(screen, tmp_path):
    (tmp_path / "own.txt").write_text("ours")
    with socket.create_server(("127.0.0.1", 0)) as server:
        ours = f"127.0.0.1:{server.getsockname()[1]}"
        urls = [f"http://{ours}/", ours, f"http://trial.test@{ours}/", f"http://{ours}\\@trial.test/", "http://["]
        urls += [(tmp_path / "own.txt").as_uri(), "chrome://version", "view-source:https://trial.test/"]
        urls += ["data:text/html,hello", "javascript:document.title='x'", "about:blank"]
        assert all(screen.do(*(GoTo(url=url) for url in urls)))
        screen.evaluate(f"away.href = 'http://{ours}/'; fetch(away.href).catch(() => {{}})")
        screen.evaluate(f"new Promise(done => new WebSocket('ws://{ours}/').onclose = () => done())")
        screen.click("#away")
        assert screen.caption() == f"Address: https://trial.test/\nTitle: Trial\nhttp://{ours}/ cannot be reached."
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_tree_holds_only_what_can_be_seen(screen):
    def names():
        return {each.name for each in screen.tree()}

    assert {"Top", "Heading", "Word", "First"} <= names()
    assert not {"Second", "Far"} & names()
    left, top, width, height = next(each.box for each in screen.tree() if each.role == "checkbox")
    screen.do(Click(x=left + width // 2, y=top + height // 2))
    assert next(each.states for each in screen.tree() if each.role == "checkbox") == ("checked", "focused")
    screen.evaluate("scrollTo(0, 35)")
    assert "Top" in names()
    assert "Heading" not in names()
    screen.do(Scroll(x=600, y=600, direction="down", notches=3))
    assert screen.evaluate("scrollY") == 335
    screen.click("#far")
    assert "Far" in names()
    assert screen.requests[-1].path == "/far"
    screen.do(Press(keys="Home"))
    left, top, width, height = next(each.box for each in screen.tree() if each.name == "It wraps")
    screen.do(Click(x=left + width // 2, y=top + height // 2))
    assert screen.page.url == "https://trial.test/wrapped"


def test_a_finger_taps_holds_and_swipes():
    with started(TouchScreen) as phone:
        y = phone.locate("#pad").y
        phone.do(Click(x=50, y=y), Click(x=50, y=y), LongPress(x=60, y=y), Drag(x=300, y=y, to_x=100, to_y=y))
        assert phone.evaluate("heard") == [*["pointerup 50", "click 50"] * 2, "contextmenu 60", "pointerup 100"]
        phone.click("select")
        phone.click("option", "Medium")
        assert phone.evaluate("document.forms[0].size.value") == "Medium"
        phone.do(Drag(x=200, y=700, to_x=200, to_y=300))
        assert 380 <= phone.evaluate("scrollY") <= 400
        phone.click("#far")
        assert phone.requests[-1].path == "/far"
        assert phone.screenshot().width == 400
        assert phone.evaluate("innerWidth") == 400


def test_episodes_in_threads_share_nothing_and_give_the_same_pictures():
    def play(_):
        with started() as screen:
            screen.click("input")
            screen.do(Press(keys="ctrl+v"), Type(text="word"), Press(keys="ctrl+a"), Press(keys="ctrl+c"))
            visits = screen.evaluate("localStorage.visits = +(localStorage.visits ?? 0) + 1")
            return visits, screen.evaluate("document.forms[0].word.value"), screen.screenshot()

    with ThreadPoolExecutor(3) as threads:
        first, *others = threads.map(play, range(4))
    assert first[:2] == (1, "word")
    assert others == [first] * 3


def test_a_context_that_is_used_again_shows_nothing_of_the_episode_before(screen):
    with started(ReusingScreen) as before:
        before.do(GoTo(url="other.test"))
        before.click("input")
        before.do(Type(text="word"), Press(keys="ctrl+a"), Press(keys="ctrl+c"))
        before.evaluate("window.name = 'before'")
    spare = list(devtools.Chromium.shared().spare_contexts)
    with started(ReusingScreen) as after:
        assert devtools.Chromium.shared().spare_contexts == spare[:-1] != spare
        assert after.screenshot() == screen.screenshot()
        assert after.tree() == screen.tree()
        assert after.do(Back()) == ["there is no page to go back to."]
        after.click("input")
        after.do(Press(keys="ctrl+v"))
        assert after.evaluate("window.name + document.forms[0].word.value") == ""


@pytest.mark.parametrize("name", ["web", "phone"])
def test_the_sites_that_promise_to_store_nothing_name_no_way_to(name):
    folder = Path(devtools.__file__).parents[2] / name
    files = [each for each in folder.rglob("*") if each.suffix in (".py", ".html", ".js")]
    ways = re.compile(r"cookie|(local|session)Storage|navigator\.|indexedDB|caches|Cache-Control|Expires", re.I)
    assert files
    assert [each for each in files if ways.search(each.read_text())] == []


def test_a_page_that_hangs_or_a_browser_that_dies_is_an_error_and_the_next_episode_works(screen, monkeypatch):
    with started(ReusingScreen) as stuck, monkeypatch.context() as patch:
        patch.setattr(devtools, "REPLY_TIMEOUT_S", 1.0)
        with pytest.raises(BrowserError, match="did not answer"):
            stuck.evaluate("while (true);")
    with started(ReusingScreen) as following:
        assert following.page.title == "Trial"
    os.killpg(devtools.Chromium.shared().process.pid, signal.SIGKILL)
    with pytest.raises(BrowserError, match="crashed"):
        screen.screenshot()
    screen.start(0)
    assert screen.page.title == "Trial"


def test_no_process_outlives_a_kill():
    code = f"import runpy; kept = runpy.run_path({__file__!r})['started'](); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as ours:
        ours.stdout.readline()
        children = psutil.Process(ours.pid).children(recursive=True)
        ours.kill()
    _, left = psutil.wait_procs(children, timeout=10)
    assert children
    assert not [each for each in left if each.status() != psutil.STATUS_ZOMBIE]
