import gc
import json
import os
import sys
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

import pytest
from hypothesis import settings
from loopback import KEY, Server

from dualexam import cli
from dualexam.providers import caller
from dualexam.providers.generators import calls as orders
from dualexam.vision.reader import ProbeReader

gc.set_threshold(30_000, 20, 20)  # As the program does. With torch imported, one full collection takes half a second.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")
pytest_plugins = ["bundles"]
FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(autouse=True)
def _isolated(tmp_path, tmp_path_factory, monkeypatch):
    """Each test has a folder of its own and no real key, and waits briefly between retries."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "ARK_", "DUALEXAM_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DUALEXAM_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("LOOPBACK_KEY", KEY)
    monkeypatch.setenv("CLOUDSDK_CONFIG", str(tmp_path / "gcloud"))
    monkeypatch.setattr(caller, "FIRST_BACKOFF_S", 0.002)
    monkeypatch.setattr(orders, "FIRST_POLL_S", 0.002)


@pytest.fixture(scope="session")
def _readings():
    return {}


@pytest.fixture
def reuse_frame_readings(monkeypatch, _readings):
    """Read each frame only once in a test session. For speed, modules that grade the same frames in many stores ask
    for this in their `pytestmark`. A test of the reader itself must not.
    """
    read = ProbeReader.read

    def remembering(self, evidence):
        key = sha256(evidence.model_dump_json().encode() + evidence.frame.read()).digest()
        if evidence.shot or key not in _readings:
            _readings[key] = read(self, evidence)
        return _readings[key]

    monkeypatch.setattr(ProbeReader, "read", remembering)


@pytest.fixture
def server():
    with Server() as running:
        yield running
        running.shutdown()
    assert running.refused == []


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def run(self):
        (only,) = self.json["runs"]
        return only


@pytest.fixture
def dualexam(capsys):
    """Runs a command in this process."""

    def call(*arguments):
        capsys.readouterr()
        status = cli.run([str(argument) for argument in arguments])
        return Finished(status, *capsys.readouterr())

    return call


@pytest.fixture
def command():
    return [sys.executable, "-m", "dualexam"]


@pytest.fixture
def write():
    """Writes text, or data as JSON, which is YAML too."""

    def to_file(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), encoding="utf-8")
        return path

    return to_file


@pytest.fixture
def spec(write):
    """A fixture spec's path; with replacements, the path of an edited copy."""

    def find(name, *replacements):
        path = FIXTURES / "specs" / f"{name}.yaml"
        text = path.read_text().replace("environment: ../", f"environment: {FIXTURES}/")
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        return write(f"{name}.yaml", text) if replacements else path

    return find


@pytest.fixture
def plugin():
    return lambda name: f"{FIXTURES / 'worlds.py'}:{name}"


@pytest.fixture
def counting(server, dualexam, write, spec):
    """Runs the counter's cases against the loopback server, and gives the finished command."""

    def run(*flags, provider="openai", limit=2, model=None, edits=(), **config):
        write("model.yaml", {"name": "model", "agent": server.model(provider, **model or {}), **config})
        cases = spec("counter", *edits)
        return dualexam("agent", "--config", "model.yaml", "--spec", cases, "--limit", limit, "--json", *flags)

    return run
