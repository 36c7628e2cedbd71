"""Tests of the wrapper for gymnasium environments."""

import os
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import psutil
import pytest
from gymnasium import spaces

from dualexam.audit.replay import Replayer
from dualexam.core import PLAYER, Image
from dualexam.core.actions import ActionError, parse_action, tool_for
from dualexam.core.gestures import Click, Press, Type
from dualexam.environments.gym.observations import info_as_json, to_parts
from dualexam.environments.gym.tools import ActionTools
from dualexam.loading.selection import Selection, select

EXAMPLES = Path(__file__).parents[2] / "examples" / "gymnasium"
MIXED = spaces.Dict(
    name=spaces.Text(5, charset="abc"),
    gear=spaces.Discrete(3, start=-1),
    arm=spaces.Dict(push=spaces.Box(np.float32([0, -0.4]), np.float32([1, 0.4])), dials=spaces.MultiDiscrete([2, 5])),
    pair=spaces.Tuple([spaces.MultiBinary(2), spaces.Box(-np.inf, np.inf, (2, 2))]),
)


@pytest.fixture
def lake(write):
    def spec(goal="state.terminated && state.total_reward == 1.0 && state.info.prob == 1.0", **changes):
        initial = {"id": "FrozenLake-v1", "arguments": {"is_slippery": False}}
        initial |= {"action_names": ["left", "down", "right", "up"], **changes}
        head = {"id": "lake/cross", "track": "agent", "category": "lakes", "environment": "gymnasium"}
        body = {"initial": initial, "instruction": "Cross.", "goals": [{"id": "across", "at_end": goal}]}
        return write("lake.yaml", head | body | {"budget": {"steps": 8}})

    return spec


def first_case(path):
    return select(Selection(specs=[path]))[0]


def test_the_minigrid_example_passes_its_checks(dualexam):
    (checked,) = dualexam("cases", "check", "--spec", EXAMPLES / "door-key.yaml", "--limit", 1, "--json").json["specs"]
    assert checked["faults"] == []
    assert checked["scores"]["oracle"] == 100
    with first_case(EXAMPLES / "door-key.yaml").start() as world:
        mission, _, picture = world.observe(PLAYER)
    assert "use the key" in mission.text
    assert picture.width == 480
    assert picture.height == 480


def test_the_miniwob_example_is_solved_by_gestures_offline_and_off_the_clock():
    with first_case(EXAMPLES / "login-user.yaml").start() as world:
        driver, process = world.gym.unwrapped.instance.driver, world.gym.unwrapped.instance._process
        family = psutil.Process(process.pid).children(recursive=True)
        flags = {flag for child in family for flag in child.as_dict(["cmdline"])["cmdline"] or ()}
        assert {"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"} <= flags
        assert driver.execute_script("return document.getElementById('timer-countdown').textContent") == "-"
        assert isinstance(world.observe(PLAYER)[1], Image)
        assert "username" in world.caption()
        assert "left clicks" in world.perform(Click(x=1, y=1, button="right"))
        field, *rest = world.play_oracle(PLAYER)
        for action in (field, Type(text="slip"), Press(keys="ctrl+a"), Press(keys="Backspace"), *rest):
            assert world.apply({PLAYER: action}) == {}
        assert world.state().reward == 1.0
        assert world.terminated is True
        assert "elapsed" not in world.state().info
    assert survivors(family) == []


def test_miniwobs_browser_does_not_outlive_a_killed_run():
    script = (
        "import sys; from dualexam.loading.selection import *;"
        "world = select(Selection(specs=[sys.argv[1]]))[0].start(); print(flush=True); input()"
    )
    command = [sys.executable, "-c", script, EXAMPLES / "login-user.yaml"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        family = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    assert len(family) >= 3
    assert survivors(family) == []


def survivors(processes):
    """Wait for the processes to end, and return those that are still running."""
    for _ in range(200):
        processes = [each for each in psutil.wait_procs(processes, 0.1)[1] if each.status() != psutil.STATUS_ZOMBIE]
    return processes


def test_without_a_driver_miniwob_says_what_to_install(monkeypatch):
    monkeypatch.setitem(os.environ, "MINIWOB_CHROMEDRIVER", "/no/such/driver")
    assert "apt install chromium-driver" in first_case(EXAMPLES / "login-user.yaml").environment.missing()[0]


def test_a_listed_oracle_is_checked_and_a_missing_one_is_reported(dualexam, lake):
    solved = dualexam("cases", "check", "--spec", lake(plays={"oracle": ["down", "down", 2, 2, "down", "right"]}))
    assert solved.status == 0
    assert "oracle 100" in solved.out
    assert dualexam("cases", "check", "--spec", lake(plays={"oracle": ["right", "down"]})).status == 1
    unsolved = dualexam("cases", "check", "--spec", lake())
    assert unsolved.status == 0
    assert unsolved.out.split()[0] == "skip"
    assert "no oracle" in unsolved.out
    assert dualexam("cases", "check", "--spec", lake(goal="state.terminated || step > 0")).status == 1
    assert dualexam("agent", "--agent", "oracle", "--spec", lake(), "--json").run["coverage"]["unsupported"] == 1


def test_truncation_ends_the_episode(dualexam, lake):
    goal = "state.truncated && !state.terminated && !has(state.info.won)"
    spec = lake(goal, arguments={"is_slippery": False, "max_episode_steps": 2}, plays={"oracle": ["up"] * 5})
    (episode,) = dualexam("agent", "--agent", "oracle", "--spec", spec, "--json").run["episodes"]
    assert episode["score"] == 100
    assert episode["metrics"]["steps"] == 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"id": "FrozenLak-v1"}, "Did you mean 'FrozenLake-v1'?"),
        ({"id": "no_such_suite:Maze-v0"}, "No module named 'no_such_suite'. Install"),
        ({"arguments": {"slipery": False}}, "slipery"),
        ({"action_names": ["left"]}, "has 1 names, and the action space is Discrete(4)"),
        ({"action_names": ["a", "b", "c", "finish"]}, "none can be finish"),
        ({"show": ["observation.map"]}, "unknown key 'map'"),
        ({"plays": {"oracle": ["jump"]}}, "'jump' is not one of left, down"),
        ({"plays": {"oracle": f"{EXAMPLES}/door_key.py:solv"}}, "Did you mean 'solve'?"),
        ({"shwo": []}, "Did you mean 'show'?"),
    ],
)
def test_a_mistake_in_a_spec_is_reported_before_any_run(dualexam, lake, changes, message):
    result = dualexam("agent", "--agent", "random", "--spec", lake(**changes))
    assert result.status == 2
    assert message in " ".join(result.err.split())
    assert "lake.yaml:" in result.err


def test_a_bundle_cannot_make_a_reviewer_import_a_module(lake):
    case = first_case(lake())
    forged = case.model_copy(update={"spec": case.spec.model_copy(update={"initial": {"id": "this:Zen-v0"}})})
    assert Replayer([lake()]).trusted(case) == case
    for specs in ([], [lake()]):
        assert "names code to run" in Replayer(specs).trusted(forged)
    assert "this" not in sys.modules


def test_every_sample_of_a_space_survives_the_way_through_a_tool_call():
    tools = ActionTools(MIXED)
    MIXED.seed(0)
    for sample in (MIXED.sample() for _ in range(20)):
        action = parse_action(tools.from_native(sample).to_json(), {"act": tools.actions[0]})
        assert gymnasium.utils.env_checker.data_equivalence(
            tools.to_native(action), sample | {"gear": int(sample["gear"])}
        )


def test_tools_state_their_bounds_and_refuse_what_is_outside():
    tools = ActionTools(MIXED)
    schema = tool_for(tools.actions[0]).parameters["properties"]
    assert schema["gear"] == {"type": "integer", "minimum": -1, "maximum": 1}
    assert schema["arm_push"]["description"] == "From [0.0, -0.4] to [1.0, 0.4]."
    valid = tools.from_native(MIXED.sample()).to_json()
    mistakes = {
        "arm_push": [-0.1, 0],
        "arm_dials": [2, 0],
        "value_name": "xyz",
        "gear": 2,
        "pair_1": [[1e99, 0], [0, 0]],
    }
    for name, wrong in mistakes.items():
        with pytest.raises(ActionError, match=name):
            tools.to_native(parse_action(valid | {name: wrong}, {"act": tools.actions[0]}))


def test_observations_become_words_numbers_and_pictures():
    shown = list(to_parts("all", {"say": "hi", "at": np.float32([0.1, 2]), "eye": np.zeros((40, 50), np.uint8)}))
    assert [part.text for part in shown[:3]] == ["say: hi", "at: [0.1, 2.0]", "eye:"]
    assert shown[3].width == 50
    assert shown[3].height == 40
    info = {"won": np.True_, "gap": float("nan"), "thing": object(), "map": np.zeros(9999)}
    assert info_as_json(info) == {"won": True, "gap": None, "thing": None}


def test_the_manuals_spec_passes_its_checks(dualexam, write):
    text = (EXAMPLES.parents[1] / "environments/gym/README.md").read_text().split("```yaml\n")[1].partition("```")[0]
    assert dualexam("cases", "check", "--spec", write("lake.yaml", text)).status == 0


def test_a_spec_without_an_oracle_has_a_dry_run(dualexam, write, server):
    goals = [{"id": "up", "at_end": "state.total_reward >= 30.0"}]
    own = {"id": "cart/pole", "track": "agent", "category": "control", "instruction": "Balance.", "goals": goals}
    spec = write("pole.yaml", own | {"environment": "gymnasium", "initial": {"id": "CartPole-v1"}})
    config = write("model.yaml", {"agent": server.model()})
    assert dualexam("agent", "--config", config, "--spec", spec, "--dry-run", "--json").json["plans"][0]["calls"]
