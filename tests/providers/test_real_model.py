"""SmolVLM behind `transformers serve`, with the shipped example's config and only its port changed."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from dualexam.loading.config import examples

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.fixture
def port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        number = free.getsockname()[1]
    serve = [Path(sys.executable).with_name("transformers"), "serve", MODEL, "--device", "cpu", "--dtype", "float32"]
    log = tmp_path / "server.log"
    with (
        log.open("w") as out,
        subprocess.Popen([*serve, "--host", "127.0.0.1", "--port", str(number)], stdout=out, stderr=out) as server,
    ):
        try:
            deadline = time.monotonic() + 600
            while "Uvicorn running" not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield number
        finally:
            server.kill()


@pytest.mark.xdist_group("torch")
def test_a_real_models_replies_and_their_effects_are_in_the_transcript(dualexam, write, port):
    write(
        "local.yaml", examples()["local.yaml"][0].read_text().replace("8000", str(port)).replace("steps: 3", "steps: 2")
    )
    done = dualexam("agent", "--config", "local.yaml", "--case", "minesweeper/clear-field/01", "--json")
    assert done.status == 0
    assert done.run["episodes"][0]["outcome"] == "scored"
    assert MODEL in done.run["provenance"]["served"][0]
    events = dualexam("transcript", "latest", "--json").json["episodes"][0]["events"]
    reply = next(event["reply"] for event in events if event["kind"] == "replied")
    start, first, *_ = (event for event in events if event["kind"] == "stepped")
    cell = first["moves"]["player"]["action"]["cell"]
    assert cell in reply["text"]
    assert reply["raw"]["content"] == reply["text"]
    assert reply["usage"]["input_tokens"] > 300
    assert first["state"]["cells"][cell] != start["state"]["cells"][cell]
