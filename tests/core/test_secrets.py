"""A secret is stored and printed nowhere, the run still resumes, and hiding one never changes the evidence."""

import shlex
import sys
from pathlib import Path

import pytest
from loopback import Answer, error, players

from dualexam.core import secrets
from dualexam.providers.process import can_isolate

SECRET = "wJa1rMARK3R/K7MDENG"
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(autouse=True)
def _nothing_is_remembered(monkeypatch):
    monkeypatch.setattr(secrets, "_known", frozenset())
    monkeypatch.setattr(secrets, "_unmistakable", frozenset())


@pytest.fixture
def published(dualexam):
    """Gives all that is stored, exported and printed about the latest run."""

    def everything(*finished):
        forms = [dualexam("report", "--format", form) for form in ("table", "json", "csv", "md", "html")]
        finished += (*forms, dualexam("transcript", "latest"), dualexam("audit", "export", "latest", "--out", "bundle"))
        files = [path for folder in ("results", "bundle") for path in Path(folder).rglob("*") if path.is_file()]
        return "".join([done.out + done.err for done in finished] + [path.read_text("latin-1") for path in files])

    return everything


@pytest.mark.parametrize(
    "written",
    [
        {"model": "run --api-key hunter22 {output}"},
        {"model": "run --hf-token='hunter22 too' {output}"},
        {"model": "env WANDB_API_KEY=hunter22 run"},
        {"model": "curl -H 'Authorization: Bearer hunter22' http://127.0.0.1/"},
        {"model": "run --db postgresql://me:hunter22@127.0.0.1/db"},
        {"model": "run 'http://127.0.0.1/v1?a=1&sig=hunter22'"},
        {"model": """run '{"password": "hunter22"}'"""},
        {"env": {"DB_PASSWORD": "hunter22"}},
        {"env": {"ANYTHING": "hunter22x9Fk2Lq8Zr4T"}},
        {"extra_body": {"metadata": [{"gateway_token": "hunter22"}]}},
        {"base_url": "http://127.0.0.1/v1/hunter22x9Fk2Lq8Zr4T/openai"},
        {"base_url": "http://127.0.0.1/run?code=hunter22x9Fk2Lq8Zr4T=="},
        {"model": "curl -u alice:hunter22 http://127.0.0.1/"},
        {"model": "run --api-keys hunter22 --cache-password hunter22 --key2 hunter22 --pw abcdefg,hunter22"},
        {"model": "run -k hunter22x9Fk2Lq8Zr4T"},
        {"model": "run postgres://me:p@hunter22@127.0.0.1/db postgres://me:p/hunter22@127.0.0.1/db"},
        {"env": {"ARK_KEY_2": "hunter22", "ZHIPU": "0f3a91c2d4e5b6a7.hunter22X9Fk2Lq8"}},
    ],
)
def test_a_secret_is_hidden_wherever_it_stands_and_is_restored(written):
    hidden = secrets.hide(written)
    assert "hunter22" not in str(hidden)
    assert secrets.hide(hidden) == hidden
    assert secrets.restore(hidden, written) == written
    assert list(secrets.unfilled(secrets.restore(hidden, None)))


@pytest.mark.parametrize(
    "written",
    [
        {"model": "Qwen/Qwen3-VL-235B-A22B-Instruct", "api_key_env": "OPENAI_API_KEY", "max_tokens": 1_000_000},
        {"model": "python run.py --max-tokens 4096000 --ckpt runs/7f3a91c2d4e5b6a7.pt --key {prompt} --out {output}"},
        {"env": {"PYTORCH_CUDA_ALLOC_CONF": "expandable_segments:True", "TOKENIZERS_PARALLELISM": "false"}},
        {"extra_body": {"stop": ["<|im_end|>"], "prompt_cache_key": "experiment"}},
        {"base_url": "https://my-lab.example/openai/deployments/gpt-6-astra-2026-10-01/v1"},
        {"model": "run --ckpt-key ema_weights --state-dict-key generator --placeholder-token sks_person"},
        {"extra_body": {"adapter": "Qwen2VL7BInstruct"}, "env": {"PIPE": "StableDiffusionXLImg2ImgPipeline"}},
        {"env": {"REVISION": "5c7f479944dd48fc80668c6b4bb9bb0330d8536e"}, "tags": {"ckpt_key": "ema_0001"}},
        {"base_url": "http://127.0.0.1:8000/models/me@2"},
    ],
)
def test_ordinary_settings_are_stored_as_they_are(written):
    assert secrets.hide(written) == written


@pytest.mark.parametrize(
    ("then", "now", "is_same_model"),
    [
        ("run --token hunter22", "run --token rotated33", True),
        ("run --token hunter22", "run --token hunter22 --steps 1", False),
        ("run 'http://127.0.0.1/?key=hunter22'", "run 'http://127.0.0.1/?key=hunter22&model=2'", False),
        ("run --blend 9Fk2Lq8Zr4Tx7Yb3", "run --blend 9Fk2Lq8Zr4Tx7Yb3", True),
        ("run --blend 9Fk2Lq8Zr4Tx7Yb3", "run --blend 1Gk2Lq8Zr4Tx7Yb4", False),
    ],
)
def test_a_hidden_value_hides_no_change_of_model(then, now, is_same_model):
    assert secrets.stands_for(secrets.hide(then), now) == is_same_model


def test_a_secret_that_a_command_inherits_and_prints_is_published_nowhere(dualexam, write, published, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", SECRET)
    line = f"command:sh {write('draw.sh', 'echo no login with $DB_PASSWORD >&2; exit 3')} {{image}} {{output}}"
    shown = published(dualexam("wm", "--scenario", "minesweeper", "--limit", 1, "--generator", line))
    assert "no login with" in shown
    assert "MARK3R" not in shown


@pytest.mark.parametrize("place", ["env", "line", "name"])
def test_a_commands_secret_is_published_nowhere_and_its_run_resumes(
    dualexam, write, spec, published, monkeypatch, place
):
    script = f'echo "$4$PASS" >&2; test -e mended && test "$4$PASS" = {SECRET} && cp "$1" "$2"'
    line = f"sh {write('draw.sh', script)} {{image}} {{output}}" + ("" if place == "env" else f" --token {SECRET}")
    settings = {"provider": "command", "model": line, "retries": 0, "env": {"PASS": SECRET} if place == "env" else {}}
    flags = "wm", "--spec", spec("short-flags", ("steps: 5", "steps: 1")), "--limit", 1
    if place == "name":
        assert "holds a secret" in dualexam(*flags, "--generator", f"command:{line}").err
        monkeypatch.setenv("MINE", SECRET)
        first = dualexam(*flags, "--generator", f"command:{line}")
    else:
        first = dualexam(*flags, "--config", write("model.yaml", {"generator": settings}))
    write("mended", "")
    resumed = dualexam("resume", "latest")
    assert first.status == 1
    assert resumed.status == 0
    assert "MARK3R" not in published(first, resumed)


def test_a_resume_says_which_secret_it_lacks(server, counting, dualexam, published):
    server.policy = lambda asked: error(401, f"no such user: {asked.body['metadata']['user_secret']}")
    first = counting(model={"extra_body": {"metadata": {"user_secret": SECRET}}})
    config = Path("model.yaml").rename("moved.yaml")
    assert "extra_body.metadata.user_secret, which is never stored" in dualexam("resume", "latest").err
    server.policy = players.counter
    assert dualexam("resume", "latest", "--config", config).status == 0
    assert server.asked[-1].body["metadata"] == {"user_secret": SECRET}
    assert "MARK3R" not in published(first)


@pytest.mark.parametrize("key", ["lm-studio", "12345678", "token-abc123"])
def test_a_placeholder_key_changes_neither_the_models_name_nor_its_reply(server, counting, dualexam, monkeypatch, key):
    monkeypatch.setattr("loopback.server.KEY", key)
    monkeypatch.setenv("LOOPBACK_KEY", key)
    server.policy = lambda asked: Answer([("add", {"amount": 1})], f"It is {key}.")
    counting("--budget-tokens", 1, provider="openai-compatible", model={"model": f"{key}/qwen"}, limit=1)
    dualexam("resume", "latest", "--budget-tokens", 2000)
    assert server.asked[-1].body["model"] == f"{key}/qwen"
    assert server.asked[-1].body["messages"][2]["content"] == f"It is {key}."


def test_a_private_split_is_shown_as_a_digest_and_its_bundle_says_what_it_holds(dualexam, spec):
    first = dualexam("agent", "--agent", "noop", "--case", "minesweeper/*", "--limit", 1, "--split", "MARKER-9931")
    shown = [first, *(dualexam("report", "--format", form) for form in ("json", "csv", "md", "html"))]
    assert "MARKER" not in "".join(done.out + done.err for done in shown)
    assert "split private-" in first.out
    exported = dualexam("audit", "export", "latest", "--out", "bundle")
    assert "holds the name and the cases of a private split" in exported.err
    assert dualexam("audit", "verify", "bundle").status == 0


@pytest.mark.parametrize("isolate", [None, False])
def test_a_harness_cannot_read_the_answers_or_is_ranked_apart(dualexam, write, spec, isolate):
    assert can_isolate()
    root, cases = FIXTURES.parents[1], spec("counter")
    private = [Path("results/dualexam.db").resolve(), root / "environments/minesweeper/solver.py", cases]
    private += [FIXTURES / "worlds.py", next((root / "specs").glob("*/*.yaml"))]
    peeks = "".join(f"test -s {shlex.quote(str(path))} && echo read >> {Path.cwd()}/seen\n" for path in private)
    script = write("mine.sh", f'{peeks}exec {sys.executable} {FIXTURES / "harness.py"} "$1" play')
    write("mine.yaml", {"agent": {"provider": "command", "model": f"sh {script} {{url}}", "isolate": isolate}})
    write("seen", "")
    run = dualexam("agent", "--config", "mine.yaml", "--spec", cases, "--limit", 1, "--json").run
    assert run["episodes"][0]["score"] == 100
    assert (run["group"], Path("seen").read_text().count("read")) == (
        ("state", 0) if isolate is None else ("state/not-isolated", 5)
    )
