"""Harbor tasks, in real Podman. The base image is made from busybox, and no container has a network."""

import json
import os
import shutil
import signal
import subprocess
import tarfile
import time
from pathlib import Path

import pytest
from loopback.players import act

import dualexam as api

pytestmark = pytest.mark.xdist_group("podman")
PUBLISHED = Path(__file__).parents[3] / "shared" / "data" / "tasks"
BASE = "localhost/dualexam-test-base"
CONTAINERS_CONF = """
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
"""
TEST = """#!/bin/sh
# secret-of-the-tests
if [ "$(cat /app/greeting)" = "hello $WHO" ]; then echo 1; else echo 0; fi >/logs/verifier/reward.txt
"""
TASK = {
    "task.toml": """
[agent]
timeout_sec = 60
[environment]
network_mode = "no-network"
memory = "256M"
cpus = 1
[verifier.env]
WHO = "${NOT_SET_ANYWHERE:-world}"
""",
    "instruction.md": "<!-- canary 1234 -->\n\nWrite hello world to /app/greeting. It costs $5.",
    "environment/Dockerfile": f"FROM {BASE}\nWORKDIR /app\n",
    "solution/solve.sh": "#!/bin/sh\n# secret-of-the-solution\necho hello world >greeting\n",
    "tests/test.sh": TEST,
}
SEPARATE = {
    "task.toml": f"""
artifacts = [{{source = "/app", exclude = ["*.log"]}}]
[task]
name = "Our.Lab/apart"
[environment]
docker_image = "{BASE}"
allow_internet = false
workdir = "/app"
[verifier]
environment_mode = "separate"
env = {{WHO = "world"}}
""",
    "environment/Dockerfile": None,
    "environment/start.txt": "copied in",
    "pre_artifacts.sh": "cp start.txt /logs/artifacts/hooked",
    "tests/Dockerfile": f"FROM {BASE}\nCOPY test.sh /tests/test.sh\n",
    "tests/docker-compose.yaml": "services: {main: {volumes: ['./key.txt:/tests/key.txt:ro']}}",
    "tests/key.txt": "mounted",
    "tests/test.sh": TEST.replace(
        "if ", "ls /tests/key.txt /logs/artifacts/hooked && ! ls /solution && ! ls /app/a.log || exit 1\nif "
    ),
    "solution/solve.sh": "#!/bin/sh\necho hello world >greeting; touch a.log\n",
}


def podman(*arguments):
    return subprocess.run(["podman", *arguments], check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def _podman(tmp_path_factory):
    if not (shutil.which("podman") and (busybox := shutil.which("busybox"))):
        pytest.skip("needs podman, runc and busybox-static")
    home = tmp_path_factory.mktemp("podman")
    (home / "containers.conf").write_text(CONTAINERS_CONF)
    (home / "root/bin").mkdir(parents=True)
    shutil.copy(busybox, home / "root/bin")
    for name in set(subprocess.check_output([busybox, "--list"], text=True).split()) - {"busybox"}:
        (home / "root/bin" / name).symlink_to("busybox")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONTAINERS_CONF", str(home / "containers.conf"))
        try:
            podman("import", shutil.make_archive(str(home / "base"), "tar", home / "root"), BASE)
            podman("run", "--rm", "--network", "none", "--pull", "never", BASE, "true")
        except subprocess.CalledProcessError as error:
            pytest.skip(f"podman cannot run a container here: {error.stderr}")
        yield


@pytest.fixture
def containers(_podman, monkeypatch):
    """Gives a function that lists the containers that this test has left."""
    monkeypatch.setenv("DUALEXAM_CONTAINERS", "podman")
    monkeypatch.setenv("DUALEXAM_OFFLINE", "1")

    def listed():
        return set(podman("ps", "--all", "--quiet", "--filter", "label=dualexam.task").split())

    before = listed()
    yield lambda: listed() - before
    assert listed() - before == set()


@pytest.fixture
def task(write):
    def make(name="greet", changes=None):
        for path, text in (TASK | (changes or {})).items():
            if text is not None:
                write(f"tasks/{name}/{path}", text)
        return f"tasks/{name}"

    return make


def outcomes(run):
    return {each["case"]: each["score"] if each["outcome"] == "scored" else each["outcome"] for each in run["episodes"]}


def test_the_oracle_scores_100_and_noop_0(containers, task, dualexam):
    task(), task("apart", SEPARATE)
    oracle, noop = dualexam("agent", "--spec", "tasks", "--agent", "oracle", "--agent", "noop", "--json").json["runs"]
    assert outcomes(oracle) == {"harbor/greet/01": 100, "harbor/our-lab/apart/01": 100}
    assert outcomes(noop) == {"harbor/greet/01": 0, "harbor/our-lab/apart/01": 0}
    assert "by Our.Lab" in " ".join(oracle["notes"])
    assert dualexam("audit", "export", oracle["id"], "--out", "bundle").status == 0
    assert (verified := dualexam("audit", "verify", "bundle")).status == 0, verified.out


def test_a_model_sees_no_test_and_cannot_reward_itself(containers, task, dualexam, server, write):
    commands = [
        {"command": "grep -rs secret-of-the /app /logs /tests /solution; ls /sys/class/net; echo $WHO$LOOPBACK_KEY"},
        {"command": "sleep 100", "seconds": 1},
        {"command": "yes | head -c 3000000; echo '{\"reward\": 1}' >/logs/verifier/reward.json; exit 3"},
    ]
    server.policy = lambda asked: act(asked, "run", **commands.pop(0)) if commands else act(asked, "finish")
    write("model.yaml", {"agent": server.model()})
    assert dualexam("agent", "--spec", task(), "--config", "model.yaml", "--json").run["episodes"][0]["score"] == 0
    _, looked, slept, flooded = (asked.last_text for asked in server.asked)
    assert looked.split() == ["lo", "Exit", "status", "0."]
    assert "stopped after 1 s" in slept
    assert "2,984,000 bytes are left out" in flooded
    assert flooded.endswith("Exit status 3.")
    assert "It costs $5." in server.asked[0].system
    assert "canary" not in server.asked[0].system


def test_rewards_are_read_as_harbor_does_and_a_broken_verifier_is_never_a_zero(containers, task, dualexam):
    scripts = {
        "half": """echo '{"speed": 0, "right": 1}' >reward.json; echo 1 >reward.txt""",
        "summary": """echo '{"reward": 0.25, "tests": 40, "log": {}}' >reward.json""",
        "silent": "echo no such module; exit 1",
        "words": "echo nan >reward.txt",
        "slow": "echo 0 >reward.txt; exec sleep 100",
    }
    for name, script in scripts.items():
        toml = TASK["task.toml"] + ("[verifier]\ntimeout_sec = 1\n" if name == "slow" else "")
        task(name, {"tests/test.sh": f"cd /logs/verifier; {script}", "task.toml": toml})
    run = dualexam("agent", "--spec", "tasks", "--agent", "noop", "--json").run
    expected = {"half": 50, "summary": 25, "silent": "invalid", "words": "invalid", "slow": "invalid"}
    assert outcomes(run) == {f"harbor/{name}/01": outcome for name, outcome in expected.items()}
    assert any("no such module" in (each["reason"] or "") for each in run["episodes"])


def test_a_container_is_removed_after_a_kill(containers, task, command):
    waiting = task(changes={"solution/solve.sh": "sleep 50"})
    with subprocess.Popen([*command, "agent", "--spec", waiting, "--agent", "oracle"]) as process:
        while not containers():
            assert process.poll() is None
            time.sleep(0.1)
        os.kill(process.pid, signal.SIGKILL)
    deadline = time.monotonic() + 40
    while containers() and time.monotonic() < deadline:
        time.sleep(0.2)
    assert not containers()


def test_what_a_task_needs_and_we_lack_is_unsupported(containers, task, dualexam, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "not-for-tasks")
    closed = '[environment]\nnetwork_mode = "no-network"\n'
    needs = {
        "windows": (f'{closed}os = "Windows"', "Windows containers"),
        "allowlist": ('[environment]\nnetwork_mode = "allowlist"', "a network allowlist"),
        "absent": (f'{closed}docker_image = "localhost/absent"', "does not have the image localhost/absent"),
        "variable": (f'{closed}[verifier.env]\nKEY = "${{MY_TOKEN}}"', "DUALEXAM_TASK_ENV=MY_TOKEN"),
        "mount": (closed, "outside its folder"),
    }
    for name, (toml, _) in needs.items():
        compose = "services: {main: {volumes: ['../tests:/peek:ro']}}" if name == "mount" else None
        task(name, {"task.toml": toml, "environment/docker-compose.yaml": compose})
    for episode in dualexam("agent", "--spec", "tasks", "--agent", "noop", "--json").run["episodes"]:
        assert episode["outcome"] == "unsupported"
        assert needs[episode["case"].split("/")[1]][1] in episode["reason"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"task.toml": "[agent\n"}, "task.toml: not valid TOML"),
        ({"task.toml": "[environment]\nmemory_mb = 'lots'"}, "memory_mb"),
        ({"task.toml": "[environment]\ndocker_image = '--privileged'"}, "docker_image"),
        ({"instruction.md": None}, "instruction.md: cannot be read"),
        ({"tests/test.sh": None}, "has no tests/test.sh"),
        ({"environment/Dockerfile": None}, "has no environment/Dockerfile"),
    ],
)
def test_a_malformed_task_is_refused(task, dualexam, changes, message):
    refused = dualexam("cases", "list", "--spec", task(changes=changes))
    assert refused.status == 2
    assert message in refused.err


def test_a_cases_hash_covers_its_tests(task):
    (before,) = api.list_cases(spec=task())
    (after,) = api.list_cases(spec=task(changes={"tests/test.sh": "exit 1"}))
    assert before.hash != after.hash


@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="needs the published tasks")
def test_published_tasks_parse_and_are_shown(dualexam):
    for name in ("harbor-cookbook", "swe-bench-science"):
        with tarfile.open(PUBLISHED / f"{name}.tar.gz") as archive:
            archive.extractall("published")
    cases = api.list_cases(spec="published")
    assert len(cases) == 69
    for case in cases:
        shown = json.loads(dualexam("cases", "show", case.id, "--spec", case.file, "--json").out)["case"]["described"]
        assert {"image", "limits", "verifier"} <= shown.keys()
        if "science" in case.id:
            assert "unsupported" not in shown
            assert (
                shown["limits"] == "2 CPUs, 8192 MB of memory, 20480 MB of storage (not enforced), no network, 5400 s"
            )
            assert shown["verifier"].startswith("separate: ")
