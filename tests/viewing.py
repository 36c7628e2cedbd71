"""Starts the viewer, in a process of its own or in a thread, and follows its links."""

import html
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import uvicorn
from starlette.testclient import TestClient

import dualexam as api
from dualexam.viewer import opened

TOKEN = "a-token-for-the-tests"
SIGNED_IN = {"Authorization": f"Bearer {TOKEN}"}


@contextmanager
def viewing(*arguments):
    command = [sys.executable, "-m", "dualexam", "view", "--port", "0", *map(str, arguments)]
    variables = os.environ | {"DUALEXAM_TOKEN": TOKEN}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=variables) as process:
        try:
            yield process.stdout.readline().split()[-1].removesuffix(f"/?token={TOKEN}")
        finally:
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=30)[1]
    assert process.returncode == 0
    assert errors == "", errors


@contextmanager
def serving(path=None, results="results"):
    """Serve the viewer from a thread, which starts far sooner than a process."""
    with opened(path and Path(path), Path(results), None, 1) as app, socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


def open_every_page(path=None, url=None):
    """Follow the links from the front page, and load one picture of each kind. Return the paths of the pages."""
    with opened(path and Path(path), Path("results"), url, 1) as app:
        client, pages, kinds, due = TestClient(app, "http://127.0.0.1"), set(), set(), ["/"]
        while due:
            address = urlsplit(due.pop())
            query = parse_qs(address.query)
            is_media = address.path.startswith("/blobs/") or "/media/" in address.path
            if is_media:
                kind = re.sub(r"[0-9a-f]{10,}|\d+", "", address.path), "small" in address.query
            else:
                kind = address.path, str(query.get("variant")), str(query.get("repeat")), "type" in query
            if kind in kinds:
                continue
            kinds.add(kind)
            response = client.get(address.geturl())
            assert response.is_success, address.geturl()
            if response.headers.get("content-type", "").startswith("text/html"):
                assert "cannot be shown" not in response.text, address.geturl()
                pages.add(address.path)
                due += map(html.unescape, re.findall(r'(?:href|src)="(/[^"]*)"', response.text))
    return pages


def step(page):
    return page.locator(".step:visible")


def fetch(url, path, method="GET", **headers):
    connection = HTTPConnection(url.removeprefix("http://"))
    connection.request(
        method, path, headers={name.replace("_", "-"): value for name, value in (SIGNED_IN | headers).items()}
    )
    response = connection.getresponse()
    return response.status, response.read(), response.headers


def count_with(*agents, limit=2):
    return api.run("agent", list(agents), spec=Path(__file__).parent / "fixtures/specs/counter.yaml", limit=limit).runs
