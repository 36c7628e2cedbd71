import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

BREAKFAST = Path(__file__).parents[3] / "specs/chores/breakfast.yaml"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200 if self.path == "/our-lab/tiny/resolve/main/weights.txt" else 404)
        for name, value in {"Content-Length": "5", "ETag": '"first"', "X-Repo-Commit": "a" * 40}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"0.125")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("OUR_HUB", f"http://127.0.0.1:{server.server_port}")
        yield
        server.shutdown()


def test_a_prepared_run_needs_no_network_and_draws_nothing(hub, dualexam, command, own, write, monkeypatch):
    monkeypatch.setenv("DUALEXAM_CACHE", "cache")
    write("short.yaml", BREAKFAST.read_text().replace("{steps: 250}", "{steps: 1}"))
    chosen = ["--agent", own("FromTheHub"), "--spec", "short.yaml", "--limit", "1", "--json"]
    prepared = dualexam("prepare", *chosen).json["prepared"]
    assert [(item["kind"], item["problem"]) for item in prepared] == [("weights", None), ("renders", None)]
    drawn = {file: file.stat().st_mtime_ns for file in Path("cache").glob("renders/*/*")}

    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    offline = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]
    (run,) = json.loads(subprocess.check_output([*offline, *command, "agent", *chosen]))["runs"]
    assert run["coverage"]["scored"] == 1
    assert run["provenance"]["identity"] == {"weights": "0.125"}
    assert {file: file.stat().st_mtime_ns for file in Path("cache").glob("renders/*/*")} == drawn != {}


def test_what_cannot_be_cached_is_named_and_the_status_says_so(dualexam, write, spec):
    write("lost.py", "class Lost:\n    def reply(self): ...\n    def prepare(self, cases): raise OSError('no weights')")
    done = dualexam("prepare", "--agent", "lost.py:Lost", "--agent", "oracle", "--spec", spec("counter"))
    assert done.status == 1
    assert "no weights" in done.err
    assert done.out.startswith("Cached 0 of 1. Not cached:")
