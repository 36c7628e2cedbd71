"""The adapters of known benchmarks, on their makers' real packages."""

import json
import math
import tarfile
from pathlib import Path

import arckit
import crafter
import pytest
from loopback.wire import Answer

import dualexam as api
from dualexam.environments.benchmarks.crafter import ACHIEVEMENTS, crafter_score

PUBLISHED = Path(__file__).parents[3] / "shared/data/tasks/reasoning-gym-o3-mini-hard.tar.xz"


@pytest.fixture
def replay(dualexam, write):
    def run(benchmark, rows):
        write("answers.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows))
        cases = [word for row in rows for word in ("--case", row["case"])]
        return dualexam("agent", "--benchmark", benchmark, "--agent", "replay:answers.jsonl", *cases, "--json").run

    return run


def scores(run):
    return [episode["score"] for episode in run["episodes"]]


def test_every_benchmark_is_listed_with_its_source_and_runs_with_the_installed_version(dualexam):
    listed = {each["name"]: each for each in dualexam("benchmarks", "--json").json["benchmarks"]}
    names = {"arc", "atari", "babyai", "crafter", "miniwob", "reasoning-gym-easy", "reasoning-gym-hard"}
    assert listed.keys() == names
    assert [each["missing"] for each in listed.values()] == [None] * len(names)
    assert "GPL-2.0" in dualexam("benchmarks").out
    assert "Did you mean 'crafter'?" in dualexam("agent", "--agent", "noop", "--benchmark", "crafer").err


@pytest.mark.parametrize(
    ("name", "count"), [("arc", 400), ("atari", 780), ("babyai", 475), ("crafter", 100), ("reasoning-gym-easy", 5000)]
)
def test_a_benchmark_is_outside_the_inventory(name, count):
    cases = api.list_cases(benchmark=name)
    assert len({case.cluster for case in cases}) == count
    assert {case.domain for case in cases} == {"custom"}


def test_another_version_of_the_package_is_refused(dualexam, monkeypatch):
    monkeypatch.setattr("dualexam.environments.benchmarks.arc.ArcBenchmark.version", "9.9")
    assert "needs arckit 9.9, and this machine has 0.1.0" in dualexam("cases", "list", "--benchmark", "arc").err


def test_fixed_questions_have_no_private_split(dualexam):
    assert "cannot draw new ones" in dualexam("cases", "list", "--benchmark", "arc", "--split", "mine").err


def test_arc_counts_each_test_input_that_either_attempt_gets(replay):
    tasks = sorted(arckit.load_data()[1], key=lambda task: task.id)
    number, double = next((number, task) for number, task in enumerate(tasks, 1) if len(task.test) == 2)
    first, wrong = tasks[0].test[0][1].tolist(), [[0]]
    half = [{"attempt_1": double.test[0][1].tolist()}, {"attempt_1": wrong, "attempt_3": double.test[1][1].tolist()}]
    rows = [
        {
            "case": "arc/evaluation/01",
            "answer": f"So:\n```json\n{json.dumps([{'attempt_1': wrong, 'attempt_2': first}])}```",
        },
        {"case": "arc/evaluation/02", "answer": '[{"attempt_1": [[1], '},
        {"case": f"arc/evaluation/{number:02d}", "answer": json.dumps(half)},
    ]
    run = replay("arc", rows)
    assert scores(run) == [100, 0, 50]
    assert run["metrics"]["official"] == 50
    assert "by François Chollet" in run["notes"][0]


def test_reasoning_gym_asks_its_own_question_and_evaluates_answers_in_a_sandbox(dualexam, server, write, replay):
    def adds(asked):
        return Answer(text=f"<answer>{eval(asked.last_text.rpartition(':')[2].rstrip(' ='))}</answer>")

    server.policy = adds
    write("model.yaml", {"agent": server.model()})
    flags = "--benchmark", "reasoning-gym-easy", "--case", "*/chain_sum/0[12]", "--config", "model.yaml", "--json"
    assert scores(dualexam("agent", *flags).run) == [100, 100]
    assert "<answer>answer here</answer>" in server.asked[0].system
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle", "--replay").status == 0
    code = f"<answer>open({str(Path('escaped').resolve())!r}, 'w')</answer>"
    assert scores(replay("reasoning-gym-easy", [{"case": "reasoning-gym-easy/spiral_matrix/01", "answer": code}])) == [
        0
    ]
    assert not Path("escaped").exists()


@pytest.mark.skipif(not PUBLISHED.is_file(), reason="needs o3-mini's published answers")
def test_published_answers_get_their_published_scores(replay):
    with tarfile.open(PUBLISHED) as archive:
        member = next(each for each in archive if each.name.endswith("/caesar_cipher.json"))
        results = json.load(archive.extractfile(member))["results"][:12]
    spec = "reasoning-gym-hard/caesar_cipher"
    rows = [
        {"case": f"{spec}/{n:02d}", "answer": each["best_full_model_response"]} for n, each in enumerate(results, 1)
    ]
    published = [100 * each["best_score"] for each in results]
    assert len(set(published)) > 1
    assert scores(replay("reasoning-gym-hard", rows)) == pytest.approx(published)


def test_crafters_score_is_the_papers():
    assert sorted(ACHIEVEMENTS) == sorted(crafter.constants.achievements)
    assert crafter_score([100, 0, 0, 0]) == pytest.approx(math.exp(math.log(101) / 4) - 1)


@pytest.mark.parametrize(
    ("benchmark", "case", "agent"),
    [("crafter", "*/01", "random"), ("atari", "atari/breakout/01", "random"), ("babyai", "babyai/unlock/01", "oracle")],
)
def test_a_game_is_played_to_its_end_and_replays(dualexam, benchmark, case, agent):
    run = dualexam("agent", "--benchmark", benchmark, "--case", case, "--agent", agent, "--json").run
    assert run["endings"] == {"terminated": 1}
    assert agent == "random" or run["metrics"]["official"] == 100
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle", "--replay").status == 0


def test_leaving_pong_at_nil_nil_is_no_better_than_losing(dualexam):
    run = dualexam("agent", "--benchmark", "atari", "--case", "atari/pong/01", "--agent", "noop", "--json").run
    assert scores(run) == [0]
    assert run["metrics"]["points"] == -21


def test_miniwob_has_every_task_but_the_flight_sites(dualexam):
    assert len(api.list_cases(benchmark="miniwob", case="*/01", limit=2)) == 2
    flags = "--benchmark", "miniwob", "--case", "miniwob/click-test/01", "--agent", "noop", "--json"
    run = dualexam("agent", *flags).run
    assert scores(run) == [0]
    assert "MiniWoB++" in run["notes"][0]
