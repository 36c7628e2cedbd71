"""The oracle's steps through some web cases, taken by dualexam and by BrowserGym in the same Chromium."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from processes import cpu
from work import HERE, measured, peer

import dualexam
from dualexam.core import PLAYER, Finish
from dualexam.environments._shared.browser import HttpRequest
from dualexam.environments._shared.browser.chromium import executable

CASES = ("web/price-check/01", "web/price-check/02")
RESETS = 10


def by_dualexam(case) -> tuple[dict, float, float]:
    """The way that it took, and the CPU seconds of a step and of a reset."""
    with case.start() as screen:
        way = {"start": screen.page.url, "steps": []}
        actions = []
        for action in screen.play_oracle(PLAYER):
            if not isinstance(action, Finish):
                screen.apply({PLAYER: action})
                actions.append(action)
                way["steps"].append({"action": action.to_json(), "url": screen.page.url})
        before = cpu()
        for _ in range(RESETS):
            screen.start(case.seed)
            screen.observe(PLAYER), screen.tree()
        time.sleep(0.5)  # Closed pages are still being torn down.
        between = cpu()
        for action in actions:
            screen.apply({PLAYER: action})
            screen.state().model_dump(mode="json"), screen.observe(PLAYER), screen.tree()
        return way, (cpu() - between) / len(actions), (between - before) / RESETS


@contextmanager
def proxy_to(screen):
    """Serves the case's sites over plain HTTP, and nothing else. BrowserGym is not charged for it."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url, sent = (
                self.path.replace("http:", "https:", 1),
                self.rfile.read(int(self.headers["Content-Length"] or 0)),
            )
            if not screen.page.reaches(url):
                return self.send_error(404)
            response = screen.serve(HttpRequest(url, self.command, sent, "text/html" in self.headers["Accept"]))
            body = (
                response.body.replace("https://", "http://").encode()
                if isinstance(response.body, str)
                else response.body
            )
            self.send_response(response.status)
            for name, value in {"Content-Type": response.content_type, **response.headers}.items():
                self.send_header(name, value.replace("https://", "http://"))
            self.end_headers()
            return self.wfile.write(body)

        do_POST = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def by_browsergym(case, way: dict) -> tuple[float, float]:
    with case.start() as screen, proxy_to(screen) as proxy:
        job = way | {"proxy": proxy, "chromium": executable(), "resets": RESETS}
        return json.loads(measured([peer("browsergym") / "python", "in_browsergym.py", json.dumps(job)], HERE).output)


def costs() -> dict[str, tuple[float, float]]:
    """Ours and theirs, as means over the cases."""
    rows = []
    for case in dualexam.list_cases(case=CASES):
        way, *ours = by_dualexam(case)
        rows.append([*ours, *by_browsergym(case, way)])
    step, reset, their_step, their_reset = (sum(column) / len(rows) for column in zip(*rows, strict=True))
    return {"a web step": (step, their_step), "a web reset": (reset, their_reset)}
