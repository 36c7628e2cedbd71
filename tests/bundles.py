"""A bundle, and the means to forge it."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from forge import Forger
from loopback import KEY, Answer, Server, players

import dualexam as api

SPECS = Path(__file__).parent / "fixtures/specs"
FLAGS = SPECS / "short-flags.yaml"


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """A generator that forgets at step 5, an agent that overshoots once, and an earlier run of that agent."""
    folder = tmp_path_factory.mktemp("audit")
    results = folder / "results"
    with Server() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOOPBACK_KEY", KEY)
        config = {"name": "model", "agent": server.model(), "concurrency": 1}
        server.policy = players.counter
        earlier = api.run("agent", config=config, spec=SPECS / "counter.yaml", limit=1, results=results).runs[0]
        server.asked.clear()
        server.policy = lambda asked: (
            Answer([("add", {"amount": 3})]) if len(server.asked) <= 12 else players.counter(asked)
        )
        agent = api.run("agent", config=config, spec=SPECS / "counter.yaml", limit=3, results=results).runs[0]
        server.shutdown()
    wm = api.run("wm", "forgetful", spec=FLAGS, results=results).runs[0]
    assert [each.score for each in agent.episodes] == [0, 100, 100]
    exported = api.export_audit(wm.id, agent.id, out=folder / "bundle", results=results)
    return SimpleNamespace(folder=folder, results=results, wm=wm, agent=agent, earlier=earlier, digest=exported.digest)


@pytest.fixture
def forger(made):
    return Forger(shutil.copytree(made.folder / "bundle", "bundle"))


@pytest.fixture
def faults(dualexam, forger):
    """What verify finds once the manifest is rewritten to match."""

    def verify(*flags):
        forger.rewrite_manifest()
        done = dualexam("audit", "verify", "bundle", "--json", *flags)
        assert (done.status, done.json["ok"]) == ((1, False) if done.json["faults"] else (0, True))
        return [f"{each['case'] or each['run']}: {each['message']}" for each in done.json["faults"]]

    return verify
