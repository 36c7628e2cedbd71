"""A case is its spec, exactly as it was meant, and the data and packages that its environment declares."""

from importlib.metadata import version
from pathlib import Path

import pytest
from loopback import players

import dualexam as api
from dualexam.core import Grade

WORLDS = Path(__file__).parents[1] / "fixtures" / "worlds.py"
QUIZ = f"""
from pathlib import Path
from dualexam.core.plugins import load_class
class Quiz(load_class("environment", "{WORLDS}:Counter", beside=Path())):
    @classmethod
    def data_files(cls, initial, beside):
        return ["questions.txt"]
"""


def test_changed_data_is_neither_resumed_over_nor_compared(server, counting, dualexam, write):
    write("quiz.py", QUIZ)
    write("questions.txt", "the first questions")
    edits = [(f"{WORLDS}:Counter", "quiz.py:Quiz")]
    server.policy = players.counter
    first = counting("--budget-tokens", 8000, limit=10, edits=edits, concurrency=1).run["id"]
    write("questions.txt", "other questions")
    assert "data file 1: was" in dualexam("resume", first, "--budget-tokens", 10**6).err
    second = counting(edits=edits).run["id"]
    assert "no case in common" in dualexam("compare", first, second).err
    Path("questions.txt").unlink()
    assert "cannot read the data file" in counting(edits=edits).err


def test_a_gymnasium_case_covers_its_packages_version(write):
    initial = {"id": "FrozenLake-v1", "show": ["observation"]}
    goals = [{"id": "won", "at_end": "state.total_reward > 0.0"}]
    spec = {"id": "a/b", "track": "agent", "category": "games", "environment": "gymnasium", "instruction": "Go."}
    (case,) = api.list_cases(spec=write("lake.yaml", spec | {"initial": initial, "goals": goals}))
    assert case.dependencies == {"gymnasium": f"gymnasium {version('gymnasium')}"}
    assert case.hash != case.model_copy(update={"dependencies": {"gymnasium": "gymnasium 0.1"}}).hash


@pytest.mark.parametrize("written", ["\"answer\u00a0== '12\u00a0000'\"", "answer\u00a0== '12\u00a0000'"])
def test_a_no_break_space_is_kept_only_inside_quotes(spec, written):
    edits = ('"state.total == state.target"', written), ("Reach the target exactly.", '"Say\u00a012."')
    (case, *_) = api.list_cases(spec=spec("counter", *edits, ("cases: 10", "cases:\u00a01")))
    assert case.spec.goals[0].at_end == "answer == '12\u00a0000'"
    assert case.spec.instruction == "Say\u00a012."


def test_an_error_metric_has_no_value_without_an_answer(spec):
    path = spec("counter", ("goals:", 'metrics: {error: "math.abs(int(answer) - 3)", total: state.total}\ngoals:'))
    metrics = api.run("agent", "noop", spec=path, limit=1).runs[0].episodes[0].metrics
    assert "error" not in metrics
    assert metrics["total"] == 0


def test_a_shadow_with_no_seen_is_a_message(dualexam, write, spec):
    source = """
from dualexam.core import Shadow
from dualexam.environments.minesweeper import Minesweeper
members = {name: getattr(Minesweeper, name) for name in (*Shadow.__abstractmethods__, "State", "version")}
Blind = type("Blind", (Shadow,), members)
"""
    write("blind.py", source)
    done = dualexam("wm", "--spec", spec("short-flags", ("environment: minesweeper", "environment: blind.py:Blind")))
    assert done.status == 2
    assert "Blind has no `Seen`" in done.err


def test_format_1_reasons_get_their_codes():
    stored = '{"outcome": "unsupported", "ending": "error", "reason": "blocked by the provider: HTTP 400"}'
    assert Grade.model_validate_json(stored).reason_code == "blocked"
