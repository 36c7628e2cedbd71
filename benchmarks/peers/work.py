"""One piece of work, done by either harness against the mock, and what it cost."""

import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pages

HERE = Path(__file__).resolve().parent
AT_A_TIME = 64
PEERS = {"inspect": ["inspect-ai", "openai"], "browsergym": ["browsergym-core", "psutil"]}


class Work(NamedTuple):
    episodes: int
    calls: int
    latency: float = 0.0
    picture: Path | None = None
    is_dataset: bool = False
    """Whether each episode is one row of a file of questions."""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    """The most that was resident."""
    written: int
    """Bytes that reached the file system, whether or not they were kept."""
    output: str


def peer(name: str) -> Path:
    """The `bin` of its own venv, which is made at the first use."""
    venv = Path(sys.prefix, "peers", name)
    if not (venv / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "--quiet", *PEERS[name]], check=True)
        (venv / "ready").touch()
    return venv / "bin"


def measured(command: list, folder: Path | str, **variables: str) -> Cost:
    """Of the command, and of every process that it waited for."""
    began, environment = time.perf_counter(), os.environ | {"PYTHONPATH": str(HERE)} | variables
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=errors)
        _, status, used = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - began, status
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{command[0]} failed:\n{output.read()[-2000:]}{errors.read()[-2000:]}")
        return Cost(used.ru_utime + used.ru_stime, wall, used.ru_maxrss / 1024, used.ru_oublock * 512, output.read())


@contextmanager
def served(work: Work) -> Iterator[tuple[str, Path, dict[str, str]]]:
    """The mock's address, a scratch folder and the variables. Afterwards, checks that all the work was done."""
    command = [sys.executable, HERE / "mock.py", str(work.calls), str(work.latency)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as mock, tempfile.TemporaryDirectory() as scratch:
        try:
            url = f"http://127.0.0.1:{mock.stdout.readline().strip()}/v1"
            yield url, Path(scratch), {"PICTURE": str(work.picture)} if work.picture else {}
            seen = json.load(urllib.request.urlopen(url))
        finally:
            mock.kill()
    images = work.episodes * work.calls * (work.calls + 1) // 2 if work.picture else 0
    assert seen == {"calls": work.episodes * work.calls, "images": images}, seen


def write_rows(work: Work, folder: Path) -> Path:
    rows = ({"question": pages.text(number, 0), "answer": "done"} for number in range(work.episodes))
    (path := folder / "rows.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def by_dualexam(work: Work, before: tuple = ()) -> Cost:
    spec = {"id": "book/read", "track": "agent", "category": "reading", "environment": f"{HERE / 'book.py'}:Book"}
    spec |= {"cases": work.episodes, "instruction": pages.INSTRUCTION, "budget": {"steps": work.calls}}
    spec |= {"goals": [{"id": "answered", "at_end": "answer == 'done'"}]}
    with served(work) as (url, scratch, variables):
        if work.is_dataset:
            spec = {"id": "quiz/rows", "track": "agent", "category": "quiz", "dataset": str(write_rows(work, scratch))}
            spec |= {"instruction": "{{ row.question }}"}
            spec |= {"goals": [{"id": "right", "at_end": "same_text(answer, row.answer)"}]}
        config = {"agent": {"provider": "openai-compatible", "model": "mock", "base_url": url}}
        (scratch / "spec.yaml").write_text(json.dumps(spec))
        (scratch / "config.yaml").write_text(json.dumps(config | {"concurrency": AT_A_TIME}))
        command = [*before, Path(sys.executable).with_name("dualexam"), "agent", "--json"]
        cost = measured([*command, "--config", "config.yaml", "--spec", "spec.yaml"], scratch, **variables)
    assert [each["score"] for each in json.loads(cost.output)["runs"][0]["episodes"]] == [100] * work.episodes
    return cost


def by_inspect(work: Work) -> Cost:
    with served(work) as (url, scratch, variables):
        task = ["book_for_inspect.py", "-T", f"episodes={work.episodes}"]
        if work.is_dataset:
            task = ["rows_for_inspect.py", "-T", f"file={write_rows(work, scratch)}"]
        command = [peer("inspect") / "inspect", "eval", *task]
        command += ["--model", "openai-api/mock/mock", "--max-connections", str(AT_A_TIME)]
        command += ["--no-log-realtime", "--display", "none", "--log-dir", scratch]
        return measured(command, HERE, MOCK_BASE_URL=url, MOCK_API_KEY="none", XDG_DATA_HOME=str(scratch), **variables)


def by_a_bare_client(work: Work) -> Cost:
    with served(work) as (url, scratch, variables):
        command = [sys.executable, HERE / "bare.py", url, str(work.episodes), str(work.calls)]
        return measured(command, scratch, **variables)
