"""Bad input exits with 2 before anything is spent or stored, and says where and what."""

from pathlib import Path

import pytest

CONFIG = """\
name: gpt
agent:
  provider: openai
  model: gpt-6-astra
  base_url: URL
  api_key_env: LOOPBACK_KEY
concurrency: 16
budget: {usd: 50}
"""
PASTED = "sk-proj-Zx81Qw72Er63Ty54Ui45"


@pytest.fixture
def refusal(server, dualexam, write):
    def run(old, new):
        assert old in CONFIG
        write("gpt.yaml", CONFIG.replace(old, new).replace("URL", server.model()["base_url"]))
        done = dualexam("agent", "--category", "minesweeper", "--config", "gpt.yaml", "--json")
        assert done.status == 2
        assert server.asked == []
        assert not Path("results").exists()
        return done

    return run


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("model:", "modle:", 4, "unknown key 'modle'. Did you mean 'model'?"),
        ("provider:", "provder:", 3, "Did you mean 'provider'?"),
        ("concurrency", "Concurrency", 7, "Did you mean 'concurrency'?"),
        ("openai", "opnai", 3, "Did you mean 'openai'?"),
        ("openai", "OpenAI", 3, "Did you mean 'openai'?"),
        ("provider: openai", "provider: anthropic\n  temperature: 0", 4, "unknown key 'temperature'"),
        ("  model: gpt-6-astra\n", "", 2, "the key 'model' is missing"),
        ("  provider: openai\n", "", 2, "the key 'provider' is missing"),
        ("URL", "localhost:8000", 5, "expected an address"),
        ("LOOPBACK_KEY", "NOT_SET", 2, "set the environment variable NOT_SET"),
        ("16", "0", 7, "greater than or equal to 1"),
        ("usd: 50", "usd: '1,5'", 8, "a point for decimals"),
        ("usd: 50", "usd: 1,5", 8, "a point for decimals"),
        ("usd: 50", "usd: .nan", 8, "finite"),
        ("{usd: 50}", "50", 8, "`key: value` pairs"),
        ("{usd: 50}", "{usd: 50", 9, "not valid YAML"),
        ("name: gpt", "name: gpt\nname: other", 2, "given twice"),
    ],
)
def test_a_wrong_config_gives_file_line_and_the_nearest_name(refusal, old, new, line, message):
    done = refusal(old, new)
    error = done.json["error"]
    assert set(error) == {"code", "message", "file", "line"}
    assert error["file"] == "gpt.yaml"
    assert error["line"] == line
    assert message in error["message"]
    assert f"gpt.yaml:{line}: {error['message']}" in done.err


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("api_key_env: LOOPBACK_KEY", f"api_key: {PASTED}"),
        ("LOOPBACK_KEY", PASTED),
        ("LOOPBACK_KEY", "Zx81Qw72Er63Ty54Ui45"),
        ("LOOPBACK_KEY", f"[{PASTED}"),
        ("URL", "http://me:Zx81Qw72Er63Ty54Ui45@127.0.0.1:1/v1"),
        ("URL", "URL?key=Zx81Qw72Er63Ty54Ui45"),
        ("URL", "URL\n  extra_body: {api_key: Zx81Qw72Er63Ty54Ui45}"),
        ("gpt-6-astra", PASTED),
        ("openai", PASTED),
        ("name: gpt", f"tags: {{note: {PASTED}}}"),
    ],
)
def test_a_key_pasted_into_a_config_is_refused_and_never_shown(refusal, old, new):
    done = refusal(old, new)
    assert "Zx81Qw72" not in done.out + done.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("agent", "no agent is named"),
        ("agent --agent orcale", "Did you mean 'oracle'?"),
        ("agent --agent oracle --agent noep", "Did you mean 'noop'?"),
        ("agent --agent oracle --category game", "Did you mean 'games'?"),
        ("memory persist --scenario closed-loop", "has no cases here"),
        ("agent --agent oracle --suite ful", "Did you mean 'full'?"),
        ("agent --agent oracle --tag nothing", "KEY=VALUE"),
        ("agent --agent oracle --limit 0", "--limit"),
        ("agent --agnet oracle", "--agent"),
        ("agent --agent mine.py:Agent", "there is no file"),
        ("agent --agent openai-compatible:x", "'base_url' is missing"),
        ("agent --config gtp.yaml", "Did you mean 'gpt.yaml'?"),
        ("agent --agent oracle --store mysql://x", "--store takes"),
        ("agent --agent oracle --results /dev/null/x", "cannot keep results"),
        ("wm --generator refrence", "Did you mean 'reference'?"),
        ("wm --generator folder:nowhere", "there is no folder"),
        ("wm --scenario minesweper", "Did you mean 'minesweeper'?"),
        ("wm --case minesweeper/flag/01", "Did you mean 'minesweeper/flags/01'?"),
        ("wm --spec nowhere.yaml", "cannot be read"),
        ("wm --export-inputs /dev/null/x", "cannot write"),
        ("cases show minesweeper/flags", "Name one"),
        ("report latest", "there are no runs"),
        ("resume latest", "there are no runs"),
        ("report --scores nowhere.csv", "cannot be read"),
        ("init claud", "Did you mean 'claude'?"),
        ("repot", "report"),
    ],
)
def test_a_wrong_argument_is_named(dualexam, arguments, message):
    done = dualexam(*arguments.split(), "--json")
    assert done.status == 2
    assert not Path("results").exists()
    assert message in done.json["error"]["message"]


def test_a_plugin_that_does_not_import_gives_its_line(dualexam, write):
    write("mine.py", "import json\nimport not_installed\n")
    error = dualexam("agent", "--category", "minesweeper", "--agent", "mine.py:Agent", "--json").json["error"]
    assert Path(error["file"]).name == "mine.py"
    assert error["line"] == 2
    assert "not_installed" in error["message"]
