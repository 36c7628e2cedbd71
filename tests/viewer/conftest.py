"""Real Chromium, for the tests of the viewer's pages."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from viewing import SIGNED_IN

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture
def page(browser):
    """No script may fail, break the page's policy or ask anything of another machine."""
    with browser.new_context(viewport={"width": 1360, "height": 900}, extra_http_headers=SIGNED_IN) as context:
        opened, problems = context.new_page(), []
        opened.on("pageerror", lambda raised: problems.append(raised.message))
        opened.on("console", lambda said: "Content Security" in said.text and problems.append(said.text))
        context.route(
            re.compile(r"^https?://(?!127\.0\.0\.1:)"),
            lambda route: (problems.append(route.request.url), route.abort()),
        )
        yield opened
    assert problems == []
