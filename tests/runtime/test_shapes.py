"""The engine is not shaped around one environment: each of these passes through it as it is."""

import json
import subprocess
import sys

import numpy as np
import pytest
from loopback import Answer, error, players

import dualexam as api
from dualexam.core import PLAYER
from dualexam.core.runs import EpisodeKey
from dualexam.grading.readings import grade_readings, read_record
from dualexam.loading.selection import Selection
from dualexam.media import images
from dualexam.runtime.episode import Episode
from dualexam.runtime.executor import Job
from dualexam.runtime.models import load
from dualexam.runtime.plan import Request, make_plans
from dualexam.runtime.runner import Runner, launch_of
from dualexam.store import Store

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

PHOTO_SPEC = """\
id: kitchen/door
track: wm
category: daily-life
photo: kitchen.png
script:
  - prompt: Open the door.
  - prompt: Turn the lamp on.
goals:
  - {id: door, at_step: {step: 1, holds: "Is the door open?"}}
  - {id: lamp, at_step: {step: 2, holds: "Is the lamp on?"}}
constraints:
  - {id: cup, always: "Is the cup on the table?"}
"""


def run_agent(server, spec, **model):
    return api.run("agent", config={"agent": server.model(**model)}, spec=spec).runs[0]


def test_two_seats_move_at_once_each_in_a_conversation_of_its_own(server, spec):
    server.policy = lambda asked: Answer([("pick", {"side": "left" if "side is left" in asked.system else "right"})])
    (episode,) = run_agent(server, spec("corridor")).episodes
    assert episode.score == 100
    assert episode.ending == "terminated"
    assert episode.metrics["steps"] == 3
    assert len(server.asked) == 6
    for asked in server.asked:
        assert ("bob" if "You are ann" in asked.system else "ann ") not in asked.system + " ".join(asked.texts)


def test_a_condition_can_name_one_seats_action(server, spec):
    server.policy = lambda asked: Answer([("pick", {"side": "right" if "side is left" in asked.system else "left"})])
    (episode,) = run_agent(server, spec("corridor")).episodes
    assert episode.score == 0
    assert [(each.check, each.step) for each in episode.failed] == [("keeps-left", 1)]


@pytest.mark.parametrize("provider", ["openai", "openai-compatible", "anthropic"])
def test_a_question_on_a_clip_is_one_step(server, spec, provider):
    def count(asked):
        lit = sum(images.decode(images.from_bytes(frame)).mean() > 128 for frame in asked.images)
        return Answer([("finish", {"answer": int(lit)})])

    server.policy = count
    run = run_agent(server, spec("flashes"), provider=provider)
    assert [(each.score, each.ending, each.metrics["steps"]) for each in run.episodes] == [(100, "finished", 1)] * 3
    assert [len(asked.images) for asked in server.asked] == [6] * 3


@pytest.mark.parametrize("arguments", [{"answer": "many"}, {}, {"answer": 10**30}])
def test_a_useless_answer_is_wrong_and_not_invalid(server, spec, arguments):
    server.policy = lambda asked: Answer([("finish", arguments)])
    assert [each.score for each in run_agent(server, spec("flashes")).episodes] == [0] * 3


def test_an_episode_can_be_driven_from_outside_across_processes(spec):
    loaded = load(make_plans(Request(Selection("agent", specs=[spec("counter")], limit=1), ["noop"]))[0])
    (case,) = loaded.plan.cases
    with Store() as store, store.new_run(loaded.info, [case], launch_of(loaded.plan)) as run:
        key = EpisodeKey(run=run, case=case.id)
    for _ in range(case.spec.budget.steps):
        with Store() as store, Episode(case, store.journal(key), past=store.record(key, case).events) as episode:
            episode.begin()
            total, target = (int(word.strip(",.")) for word in episode.observe(PLAYER)[1].text.split()[3::5])
            episode.act(
                {PLAYER: {"name": "add", "amount": min(3, target - total)} if total < target else {"name": "finish"}}
            )
        if not episode.due:
            break
    with pytest.raises(ValueError, match="has ended"):
        episode.act({PLAYER: {"name": "finish"}})
    assert api.rescore().runs[0].episodes[0].score == 100


def test_a_whole_clip_generator_gets_the_whole_script_in_one_call(dualexam, plugin):
    done = dualexam("wm", "--generator", plugin("WholeClip"), "--case", "minesweeper/flags/01", "--json")
    assert done.run["episodes"][0]["score"] == 100
    assert done.run["group"] == "video/probes"
    events = dualexam("transcript", "latest", "--json").json["episodes"][0]["events"]
    (generated,) = (event["generation"] for event in events if event["kind"] == "generated")
    assert generated["notes"] == {"steps": 12}
    assert generated["ends"] == list(range(3, 37, 3))


def test_a_generator_that_cannot_take_a_case_is_unsupported(plugin):
    (episode,) = api.run("wm", plugin("NeedsPoses"), category="minesweeper", limit=1).runs[0].episodes
    assert episode.outcome == "unsupported"
    assert episode.score is None


def with_child(request, shared_steps):
    """Plays one case, and then a variant that shares its first steps."""
    loaded = load(make_plans(request)[0])
    (case,) = loaded.plan.cases
    with Store() as store, store.new_run(loaded.info, [case], launch_of(loaded.plan)) as run:
        runner, parent = Runner(store, run, loaded), EpisodeKey(run=run, case=case.id)
        child = EpisodeKey(run=run, case=case.id, variant="again", parent=parent.id, shared_steps=shared_steps)
        runner.play([Job(parent, case)])
        runner.finish([Job(child, case)])
        return store.record(parent, case), store.record(child, case)


def test_a_child_episode_shares_its_parents_first_frames_and_pays_only_for_the_rest(server):
    server.policy = players.flag_painter
    config = {"generator": server.model(model="gpt-image-2")}
    parent, child = with_child(Request(Selection("wm", cases=["minesweeper/flags/01"]), configs=[config]), 9)
    assert len(server.asked) == 12 + 3
    assert len(child.frames) == 13
    assert server.asked[12].images == [parent.frames[9].read()]
    run = api.load_report().runs[0]
    assert [each.variant for each in run.episodes] == [None, "again"]
    assert run.coverage.scored == 1
    assert run.usage.calls == 15


def test_a_child_episode_continues_its_parents_conversation(server, spec):
    server.policy = players.counter
    request = Request(Selection("agent", specs=[spec("counter")], limit=1), configs=[{"agent": server.model()}])
    parent, child = with_child(request, 2)
    assert server.asked[len(parent.steps) - 1].body["input"] == server.asked[2].body["input"]
    assert len(server.asked) == 2 * (len(parent.steps) - 1) - 2
    assert grade_readings(child, read_record(child)).score == 100


@pytest.fixture
def judged(server, dualexam, write, tmp_path):
    (tmp_path / "kitchen.png").write_bytes(images.encode(np.full((90, 160, 3), 200, np.uint8)).read())
    write("door.yaml", PHOTO_SPEC)
    write("judge.yaml", {"judge": server.model(retries=0)})
    return lambda: dualexam("wm", "--spec", "door.yaml", "--config", "judge.yaml", "--generator", "noise", "--json")


def sees_no_lamp(asked):
    return Answer([("verdict", {"reason": "I looked.", "answer": "no" if "lamp on?" in asked.last_text else "yes"})])


def test_a_photo_case_is_judged_with_no_shadow_and_rescored_with_no_call(server, judged, dualexam, tmp_path):
    server.policy = sees_no_lamp
    run = judged().run
    assert run["episodes"][0]["score"] == 25
    assert run["group"] == "image/judge"
    assert run["usage"]["calls"] == 4
    assert run["episodes"][0]["failed"] == [
        {"check": "lamp", "step": 2, "verdict": "fail", "note": "I looked.", "type": "missed change"}
    ]
    assert not any("noise" in asked.system + " ".join(asked.texts) for asked in server.asked)
    (tmp_path / "kitchen.png").unlink()
    assert dualexam("rescore", "latest", "--json").run["episodes"] == run["episodes"]
    assert len(server.asked) == 4


@pytest.mark.parametrize("fault", [error(500), Answer(text="Looks fine to me.")])
def test_a_failed_judge_is_no_verdict_and_is_retried_without_drawing_again(server, judged, dualexam, fault):
    server.policy = lambda asked: fault if "lamp on?" in asked.last_text else sees_no_lamp(asked)
    done = judged()
    assert done.status == 1
    assert done.run["episodes"][0]["outcome"] == "invalid"
    server.policy, before = sees_no_lamp, len(server.asked)
    assert dualexam("resume", "latest", "--json").run["episodes"][0]["score"] == 25
    assert len(server.asked) - before == 3
    events = dualexam("transcript", "latest", "--json").json["episodes"][0]["events"]
    assert sum(event["kind"] == "generated" for event in events) == 2


def test_a_judged_case_needs_a_judge_before_anything_is_drawn(judged, dualexam):
    done = dualexam("wm", "--spec", "door.yaml", "--generator", "frozen")
    assert done.status == 2
    assert "Give --judge NAME" in done.err


@pytest.mark.parametrize(
    ("path", "text", "verdicts"),
    [
        ("sum.json", '{"sum": SUM}', []),
        ("sum.json", '{"sum": -1}', ["fail"]),
        ("sum.json", '{"total": SUM}', ["unknown"]),
        ("sum.json", "SUM,", ["unknown"]),
        ("other.json", '{"sum": SUM}', ["unknown"]),
    ],
)
def test_a_case_is_graded_on_the_files_that_it_leaves(server, spec, path, text, verdicts):
    def policy(asked):
        total = sum(json.loads(asked.texts[1].removeprefix("The numbers are ").rstrip(".")))
        call = ("write", {"path": path, "text": text.replace("SUM", str(total))})
        return Answer([call if len(server.asked) == 1 else ("finish", {"answer": "It is all correct."})])

    server.policy = policy
    (episode,) = run_agent(server, spec("desk")).episodes
    assert episode.score == (0 if verdicts else 100)
    assert [each.verdict for each in episode.failed] == verdicts


@pytest.mark.parametrize(("track", "control"), [("agent", "random"), ("wm", "forgetful")])
def test_minesweeper_is_graded_again_with_its_environment_unimportable(track, control):
    before = api.run(track, control, category="minesweeper", limit=2).runs[0]
    script = """
import sqlite3, sys
sys.modules["dualexam.environments"] = sys.modules["environments"] = None
with sqlite3.connect("results/dualexam.db") as db:
    db.execute("DELETE FROM reading")
    db.execute("DELETE FROM grading")
import dualexam
print(dualexam.rescore().runs[0].model_dump_json())
try:
    dualexam.list_cases()
except dualexam.InputError as error:
    print(error.code)
"""
    after, proof = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert json.loads(after)["episodes"] == before.model_dump(mode="json")["episodes"]
    assert proof == "missing_dependency"


def test_a_judges_answers_are_never_carried_into_another_run(server, judged):
    server.policy = sees_no_lamp
    assert judged().run["episodes"][0]["score"] == 25
    server.policy = lambda asked: Answer([("verdict", {"reason": "Too dark.", "answer": "unknown"})])
    (episode,) = judged().run["episodes"]
    assert episode["score"] == 0
    assert {each["verdict"] for each in episode["failed"]} == {"unknown"}
