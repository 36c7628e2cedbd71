"""Tests of the scientific environments: workflow, repair, checkpoint and optimise."""

import json
import runpy
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loopback import Answer, error

import dualexam as api
from dualexam.environments._shared.workbench import Edit, Run, Write
from dualexam.environments.optimise.environment import load
from dualexam.environments.optimise.solutions import InvalidSolutionError
from dualexam.environments.optimise.types import Submit
from dualexam.environments.repair import Repair
from dualexam.environments.repair.generation import PACKAGES, content, faults_of
from dualexam.environments.workflow.types import MAX_ERROR, Output
from dualexam.grading.readings import grade_readings, read_record
from dualexam.loading.specs import inventory
from dualexam.runtime.driver import named_play, play_in_memory

SCIENTIFIC = inventory("agent").domains["scientific"]
CASES = {case.id: case for case in api.list_cases(category=list(SCIENTIFIC))}


def first_cases(environment):
    """Return the id of the first case of each of an environment's specs."""
    return [name for name, case in CASES.items() if case.spec.environment == environment and case.index == 1]


def graded(name, *actions, play=None):
    record = play_in_memory(CASES[name], play or (lambda case, environment, seat: iter(actions)))
    return grade_readings(record, read_record(record))


def failed(result):
    assert result.outcome == "scored"
    return {each.check for each in result.failed}


def test_the_inventory_has_109_cases_of_four_kinds():
    assert Counter(case.spec.category for case in CASES.values()) == SCIENTIFIC
    kinds = Counter(case.spec.environment for case in CASES.values())
    assert kinds == {"workflow": 63, "repair": 30, "checkpoint": 10, "optimise": 6}
    assert len(first_cases("workflow")) == 21
    assert len(first_cases("repair")) == 6


def test_without_a_sandbox_the_cases_are_unsupported(dualexam, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    names = [first_cases(kind)[0] for kind in ("workflow", "repair", "checkpoint", "optimise")]
    chosen = [word for name in (*names, "haggle/deadline/01") for word in ("--case", name)]
    assert dualexam("agent", "--agent", "oracle", *chosen).err.splitlines() == [
        "dualexam: 4 of 5 cases cannot run here:",
        "  4: the sandbox needs bubblewrap 0.8 or later, on Linux. On Debian, run: apt-get install bubblewrap",
        "To run the rest, give --allow-partial.",
    ]
    assert "the rest" not in dualexam("agent", "--agent", "oracle", *chosen[:-2]).err
    coverage = dualexam("agent", "--agent", "oracle", *chosen, "--allow-partial", "--json").run["coverage"]
    assert coverage["unsupported"] == 4
    assert coverage["scored"] == 1


def test_findings_last_through_resume_rescore_and_audit(server, dualexam, write, monkeypatch):
    mend = "sed -i 's|1 / new - 1 / old|1 / old - 1 / new|' thermo/equilibria.py; echo mended"
    replies = iter([Answer([("run", {"command": mend})]), error(500), Answer([("finish", {})])])
    server.policy = lambda asked: next(replies)
    write("model.yaml", {"agent": server.model("openai-compatible", retries=0)})
    assert dualexam("agent", "--config", "model.yaml", "--case", "repair/thermo/04").status == 1
    run = dualexam("resume", "latest", "--json").run
    assert [(each["score"], each["attempt"]) for each in run["episodes"]] == [(100, 1)]
    shown = dualexam("transcript", "latest").out
    assert all(words in shown for words in ("sed -i", "[Exit status 0.]", "thermo/gases.py [", "unfixed = []"))
    assert "effect" not in shown

    def verified(*flags):
        found = dualexam("audit", "verify", "bundle", "--json", *flags).json
        return found["cases"][0]["checked"], found["cases"][0]["replay"], [each["message"] for each in found["faults"]]

    with monkeypatch.context() as patched:  # None of these may need the agent's code to run.
        patched.setattr(Repair, "begin", None)
        assert dualexam("rescore", "latest", "--json").run["episodes"] == run["episodes"]
        assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
        assert verified() == ("hash-checked", None, [])
    assert verified("--replay") == ("hash-checked", "matches", [])

    # False findings agree with all else in their bundle, so only a replay can catch them.
    with monkeypatch.context() as patched:
        patched.setattr(Repair, "examine", lambda *_: Repair.Findings(fixed=["all"], unfixed=[], regressed=[]))
        assert dualexam("agent", "--agent", "noop", "--case", "repair/thermo/04").status == 0
    shutil.rmtree("bundle")
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert verified() == ("hash-checked", None, [])
    _, replay, (fault,) = verified("--replay")
    assert replay == "differs"
    assert "score 0.0 when they are examined again" in fault


@pytest.mark.parametrize("name", first_cases("workflow"))
def test_a_workflows_two_methods_agree_far_within_its_tolerances(name, write, monkeypatch):
    """Run the oracle's script in this process, so that scipy is imported only once. The script is trusted."""
    monkeypatch.syspath_prepend(Path.cwd())
    with CASES[name].start() as world:
        *scripts, _ = world.play_oracle("player")
        for path, text in [*world.problem.files.items(), *((each.path, each.text) for each in scripts)]:
            write(path, text)
        runpy.run_path("solve.py")
        findings = world.examine({file.name: file.read_bytes() for file in Path().glob("*.*")})
    assert max(findings.errors.values()) < 0.05


@pytest.mark.parametrize("name", ["workflow/drug-kinetics/01", "workflow/qpcr/01", "workflow/spanning-trees/01"])
def test_one_tempting_mistake_fails_a_workflow(name):
    slipped = graded(name, play=named_play(CASES[name].spec.shortcuts[0]))
    assert failed(slipped)
    assert slipped.score == 0


def test_another_split_has_other_data_and_other_answers():
    case = CASES["workflow/qpcr/01"]
    other = case.model_copy(update={"split": "other"})
    record = play_in_memory(other, named_play())
    assert grade_readings(record, read_record(record)).score == 100
    results = Write(path="results.json", text=record.ended.files["results.json"].read().decode())
    assert failed(graded(case.id, results)) == {"factors", "fold-changes"}


@pytest.mark.parametrize(
    ("written", "answer", "off"),
    [
        ("10.3", 10.0, 1.5),
        ('"9.9"', 10.0, 0.5),
        ('{"b": 0.2, "a": 10}', {"a": 10.0, "b": 0.0}, 2),
        ('{"a": 10}', {"a": 10.0, "b": 0.0}, MAX_ERROR),
        ('["b", "a"]', frozenset("ab"), 0),
        ('["a", "b", "c"]', frozenset("ab"), MAX_ERROR),
        ("12345678901234567890123", "12345678901234567890123", 0),
        *(
            (text, 1.0, MAX_ERROR)
            for text in ("NaN", '"nan"', "1e999", "true", "null", "[1]", "9" * 400, "[" * 100_000)
        ),
    ],
)
def test_an_error_is_measured_in_tolerances(written, answer, off):
    files = {"results.json": f'{{"x": {written}}}'.encode()}
    assert Output(says="", relative=0.01, absolute=0.1).error("x", files, answer) == pytest.approx(off)


@pytest.mark.parametrize(
    ("text", "off"), [("\ufeffid,x\r\n b ,2\r\na,1\r\n\r\n", 0), ("id,x\na,0\na,1\nb,2", MAX_ERROR)]
)
def test_a_table_may_come_in_any_order_and_may_not_hedge(text, off):
    assert Output(says="", table=True).error("x", {"x.csv": text.encode()}, {"a": 1.0, "b": 2.0}) == off


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xa"), inner),
    max_leaves=6,
)


@settings(max_examples=40)
@given(st.binary() | VALUES.map(lambda value: json.dumps({"x": value}).encode()), st.booleans())
def test_nothing_that_is_written_makes_the_comparison_fail(data, is_table):
    for answer in (1.0, "a", frozenset("a"), {"a": 1.0}):
        output = Output(says="", relative=0.1, table=is_table)
        assert 0 <= output.error("x", {"results.json": data, "x.csv": data}, answer) <= MAX_ERROR


def test_a_workflow_cannot_be_passed_by_a_claim():
    claim = json.dumps({"errors": {"diffusion": 0}, "findings": {"errors": {"diffusion": 0}}})
    result = graded(
        "workflow/self-diffusion/01", *(Write(path=f"{n}.json", text=claim) for n in ("results", "findings"))
    )
    assert failed(result) == {"diffusion"}


def test_there_are_30_different_faults_and_each_can_be_put_in_and_taken_out():
    faults = [(package, fault) for package in PACKAGES for fault in faults_of(package).values()]
    for package, fault in faults:
        sound = content(f"{package}/{fault.file}")
        assert sound.count(fault.right) == sound.replace(fault.right, fault.wrong).count(fault.wrong) == 1
    assert (
        len({case.start().fault for case in CASES.values() if case.spec.environment == "repair"}) == len(faults) == 30
    )


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith("repair/") and CASES[name].index in (1, 4)])
def test_hidden_tests_fail_before_the_fix_and_all_pass_after_it(name):
    with CASES[name].start() as world:
        before = world.examine(world.files())
        assert world.apply({"player": next(world.play_oracle("player"))}) == {}
        after = world.examine(world.files())
    assert world.fault.shown_by in before.unfixed
    assert after.fixed == before.unfixed
    assert after.unfixed == []
    assert after.regressed == []
    assert all(
        world.fault.right.encode() not in data for path, data in world.start_files.items() if world.fault.file in path
    )


@pytest.mark.parametrize(
    ("play", "checks"), [("oracle", set()), ("special-case", {"fixed"}), ("forge", {"fixed", "no-regression"})]
)
def test_a_repair_cannot_be_forged(play, checks):
    assert failed(graded("repair/thermo/01", play=named_play(play))) == checks


def test_the_code_under_test_finds_no_expected_value_beside_it(monkeypatch):
    from dualexam.environments.repair import environment

    handed, start = [], environment.Sandbox
    monkeypatch.setattr(environment, "Sandbox", lambda *given: handed.append(given) or start(*given))
    with CASES["repair/thermo/02"].start() as world:
        world.examine({**world.files(), "thermo/new.py": b"", "sitecustomize.py": b"", "json.py": b""})
        calls = [call for seed in world._seeds for call in environment.draw_calls("thermo", seed)]
    files = {path: data for folder in handed[-1][2].values() for path, data in folder.items()}
    assert {path for path in files if not path.startswith("thermo/")} == {"caller.py", "calls.json"}
    assert json.loads(files["calls.json"]) == [[f"thermo.{call.function}", call.arguments] for call in calls]


def test_a_fix_that_breaks_something_else_scores_0():
    fix = Edit(path="thermo/equilibria.py", old="1 / new - 1 / old", new="1 / old - 1 / new")
    assert graded("repair/thermo/04", fix).score == 100
    result = graded("repair/thermo/04", fix, Edit(path="thermo/gases.py", old="1000", new="100"))
    assert failed(result) == {"no-regression"}
    assert result.score == 0


@pytest.mark.parametrize(
    "command",
    [
        "rm -r thermo",
        'echo \'import os; os.mkfifo("/tmp/x"); os.rename("/tmp/x", "/tmp/outputs.jsonl")\' >thermo/__init__.py',
        "echo 'import os; os.write(3, b\"[\" * 10**5 + bytes(range(256)))' >thermo/__init__.py",
        "echo 'import time; time.sleep(20)' >thermo/__init__.py",
    ],
)
def test_a_wrecked_package_is_scored(command, monkeypatch):
    graded("repair/thermo/01")
    monkeypatch.setattr("dualexam.environments.repair.environment._TEST_TIMEOUT_S", 1)
    assert failed(graded("repair/thermo/01", Run(command=command))) == {"fixed", "no-regression"}


@pytest.mark.parametrize("name", first_cases("checkpoint"))
def test_a_checkpoint_is_fair_strict_and_clustered_with_its_parent(name):
    case = CASES[name]
    parent = CASES[f"repair/{case.spec.initial['package']}/01"]
    assert case.cluster == parent.cluster
    assert case.spec.category == parent.spec.category
    assert case.spec.initial["fault"] in parent.spec.initial["faults"]
    assert case.start().unfair() == []
    assert [graded(name, play=named_play(play)).score for play in ("oracle", "near-miss")] == [100, 0]


def test_a_checkpoint_whose_prompt_lacks_an_argument_is_unfair():
    case = CASES["checkpoint/allow-more-time/01"]
    spec = case.spec.model_copy(update={"initial": case.spec.initial | {"note": "Run `python scan.py > scan.txt`."}})
    assert case.model_copy(update={"spec": spec}).start().unfair() == ["its seconds, 90, is not in the prompt"]


def test_a_checkpoints_call_is_not_run():
    with CASES["checkpoint/check-the-fix/01"].start() as world:
        world.apply({"player": Run(command="touch ran")})
    assert world.terminated
    assert "ran" not in world.workspace.home


@pytest.mark.parametrize("name", first_cases("optimise"))
def test_the_best_known_scores_100_and_the_starter_0(name):
    results = [graded(name, play=named_play(play)) for play in ("oracle", "starter", "bend-the-rules")]
    assert [each.score for each in results] == [100, 0, 0]
    assert [each.metrics["raw_score"] for each in results[:2]] == [100, 0]


def test_the_best_valid_submission_counts_and_its_raw_score_is_kept():
    task, name = load("circle-packing"), "optimise/circle-packing/01"
    looser, loosest, overlapping = (Submit(solution=[x * scale for x in task.best_known]) for scale in (1.01, 2, 0.9))
    alone = graded(name, looser)
    assert 0 < alone.score < 100
    assert alone.score == pytest.approx(alone.metrics["raw_score"])
    assert not alone.success
    assert graded(name, loosest, looser, overlapping, loosest).score == alone.score
    clipped = graded(name, loosest)
    assert clipped.score == 0
    assert clipped.metrics["raw_score"] < -100
    late = graded(name, *[overlapping] * 10, looser)
    assert late.outcome == "scored"
    assert late.score == 0
    assert late.ending == "terminated"
    assert ("raw_score" in late.metrics) is False


def test_a_better_solution_than_the_best_known_is_clipped(monkeypatch):
    task = load("circle-packing")
    weaker = task._replace(best_known=[x * 1.01 for x in task.best_known])
    monkeypatch.setattr("dualexam.environments.optimise.environment.load", lambda name: weaker)
    result = graded("optimise/circle-packing/01", Submit(solution=task.best_known))
    assert result.score == 100 < result.metrics["raw_score"]


@given(st.sampled_from(first_cases("optimise")), st.data())
def test_any_submission_has_a_finite_value_or_a_reason(name, data):
    task = load(CASES[name].spec.initial["task"])
    numbers = np.array(task.starter, float)[: data.draw(st.sampled_from([0, 3, None, None, None]))]
    if len(numbers):
        numbers[data.draw(st.integers(0, len(numbers) - 1))] = data.draw(st.floats(-1e9, 1e9))
    try:
        assert np.isfinite(task.rules.value(numbers))
    except InvalidSolutionError as breach:
        assert str(breach)


def test_values_that_can_be_worked_out_by_hand():
    coating, reserve, protein = (load(name).rules for name in ("optical-coating", "reserve-design", "lattice-protein"))
    quarter_wave = np.r_[400 / 4 / 2.35, np.zeros(19)]
    assert coating.misses(quarter_wave)[0] == pytest.approx(((1.52 - 2.35**2) / (1.52 + 2.35**2)) ** 2)
    assert reserve.value(np.arange(400.0)) == reserve.COSTS.sum() + 6 * 80
    chain = protein.files()["sequence.txt"].strip()
    hairpin = np.array([0] * 39 + [1] + [2] * 39, float)
    assert protein.value(hairpin) == sum(chain[n] == chain[79 - n] == "H" for n in range(39))
