"""Tests that every 3D environment must pass. `dualexam cases check` and `dualexam audit graders` test all cases."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import dualexam as api
from dualexam.core import InputError, InvalidError, Readings
from dualexam.core.grade import FrameReading
from dualexam.environments._shared.scenes import Staged, renderer
from dualexam.grading.readings import grade_readings, read_record
from dualexam.grading.trace import value_at
from dualexam.media import images
from dualexam.runtime.driver import CONTROL_AGENTS, play_in_memory
from dualexam.runtime.script import script_of
from dualexam.tracks.wm.checks import draw_with_control, with_one_fact_wrong
from dualexam.tracks.wm.grader_audit.measure import by_probes
from dualexam.tracks.wm.grader_audit.trials import RIGHT, Script

CASES = [case for case in api.list_cases("wm") if issubclass(case.environment, Staged)]
FIRST_CASES = {case.spec.id: case for case in sorted(CASES, key=lambda case: case.id) if case.index == 1}
ENVIRONMENTS = sorted({case.spec.environment for case in CASES})


def cases_of(environment):
    return [case for case in FIRST_CASES.values() if case.spec.environment == environment]


def grouped_by_environment(names, environment=lambda name: name):
    """Mark tests so that one worker runs all those of an environment, and builds its scenes only once."""
    return [pytest.param(name, marks=pytest.mark.xdist_group(environment(name))) for name in names]


@pytest.mark.parametrize("spec", grouped_by_environment(FIRST_CASES, lambda spec: FIRST_CASES[spec].spec.environment))
def test_a_specs_checks_pass_on_the_truth_and_each_that_a_still_shows_can_be_broken(spec):
    record = Script(FIRST_CASES[spec]).record
    paths = {each.step: each.view.paths for each in record.steps}
    truth = {
        step: FrameReading(facts={path: value_at(record.steps[step].state, path) for path in paths[step]})
        for step in paths
    }
    result, unbroken = (
        grade_readings(record, Readings(frames=truth)),
        {check.id for check in record.case.spec.constraints},
    )
    for altered in with_one_fact_wrong(record, Readings(frames=truth)):
        if not (unbroken := unbroken - {each.check for each in grade_readings(record, altered).failed} - {"period"}):
            break
    assert not unbroken
    assert result.score == 100
    assert result.success is True
    assert 6 <= len(record.steps) - 1 <= 20


@pytest.mark.parametrize("environment", grouped_by_environment(ENVIRONMENTS))
def test_a_rough_frame_passes_and_reference_scores_100_and_frozen_0(environment):
    case = min(cases_of(environment), key=lambda case: len(script_of(case)))
    assert set(by_probes(Script(case).trial(RIGHT, np.random.default_rng(0), ())).values()) == {"pass"}
    records = [draw_with_control(case, control) for control in ("reference", "frozen")]
    assert [grade_readings(record, read_record(record)).score for record in records] == [100, 0]


@pytest.mark.parametrize("environment", grouped_by_environment(ENVIRONMENTS))
def test_each_fault_can_be_made_and_is_caught_by_the_check_that_it_breaks(environment):
    scripts, rng = [Script(case) for case in cases_of(environment)], np.random.default_rng(0)
    faults = [fault for fault in scripts[0].faults() if fault not in scripts[0].painted_faults]
    trials = {fault: next(filter(None, (each.trial(fault, rng, ()) for each in scripts)), None) for fault in faults}
    assert {fault for fault, trial in trials.items() if trial is None} <= {"wrong-actor", "wrong-target"}
    for trial in filter(None, trials.values()):
        broken, given = {check for check, verdict in trial.due.items() if verdict != "pass"}, by_probes(trial)
        assert broken, trial.fault
        assert all(given[check] != "pass" for check in broken), trial.fault


@pytest.mark.parametrize("environment", grouped_by_environment(ENVIRONMENTS))
def test_an_agent_has_actions_and_an_oracle_that_runs_an_errand(environment, write):
    like = cases_of(environment)[0]
    goal = " && ".join(f"state.{name} == state.wanted.{name}" for name in like.environment.Seen.model_fields)
    spec = {
        "id": "errand",
        "track": "agent",
        "category": "errands",
        "environment": environment,
        "cases": 3,
        "initial": like.spec.initial | {"errand": 4},
        "instruction": "Run the errand.",
        "goals": [{"id": "done", "at_end": goal}],
    }
    for case in api.list_cases("agent", spec=write("errand.yaml", spec)):
        records = [play_in_memory(case, CONTROL_AGENTS[name](0)) for name in ("oracle", "noop")]
        assert [grade_readings(record, read_record(record)).score for record in records] == [100, 0]
        assert "Bring it about that" in records[0].events[1].briefings["player"]


@pytest.mark.xdist_group("tabletop")
def test_a_look_away_is_a_camera_path_and_a_frame_that_stays_fails_it():
    case = FIRST_CASES["tabletop/visit"]
    away = next(cue for cue in script_of(case) if cue.action["name"] == "look_away")
    forward = np.array(away.camera.poses[-1].rotation)[:, 2]
    assert away.camera.is_whole_step is True
    assert forward[0] > 0.9
    record = draw_with_control(case, "frozen")
    assert read_record(record).frames[away.step].facts == {"view": "here"}


@pytest.mark.xdist_group("tabletop")
def test_a_clip_moves_and_ends_on_the_true_frame():
    script = Script(FIRST_CASES["tabletop/trays"])
    with script.case.start() as world:
        world.apply({"player": script.actions[0]})
        frames = list(world.frames(4))
        assert len(set(frames)) == 4
        assert frames[-1] == world.frame()
    assert images.decode(frames[0]).shape == (480, 832, 3)


@pytest.mark.xdist_group("tabletop")
def test_a_scene_that_cannot_be_built_is_an_error_and_the_renderer_goes_on(write):
    write("broken.xml", '<geom type="teapot"/>')
    with pytest.raises(InvalidError, match="teapot"):
        renderer.render(renderer.request_for(scene=str(Path("broken.xml").absolute()), theme=0))
    with FIRST_CASES["tabletop/roles"].model_copy(update={"index": 99}).start() as world:
        assert world.frame().width == 832


def test_the_renderer_ends_with_a_process_that_is_killed(monkeypatch):
    monkeypatch.setenv("DUALEXAM_CACHE", "empty")
    script = """
import dualexam, time
from dualexam.environments._shared.scenes import renderer
dualexam.list_cases("wm", case="tabletop/trays/01")[0].start().frame()
print(next(child._process.pid for child in renderer._children if child._process), flush=True)
time.sleep(100)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        status = Path(f"/proc/{int(parent.stdout.readline())}/status")
        assert "zombie" not in status.read_text()
        parent.kill()
    deadline = time.monotonic() + 30
    while status.exists() and "zombie" not in status.read_text():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("case", ["hideouts/presence-cup/01", "lookaway/people/01"])
def test_a_world_that_sets_no_errand_leaves_its_oracle_nothing_to_do(case):
    with api.list_cases("memory", case=case)[0].start() as world:
        assert world.way() is None
        assert list(world.play_oracle("player")) == []


def test_a_script_too_short_for_a_visit_says_how_long_it_must_be():
    with FIRST_CASES["tabletop/visit"].start() as world:
        with pytest.raises(InputError, match="at least 7 steps, not 6"):
            next(world.recipe_visit(6, np.random.default_rng(0)))
        assert len(list(world.recipe_visit(7, np.random.default_rng(0)))) == 7
