"""Agents in generators' worlds: what each is told, what is made of it, and whose fault a failure was."""

import io
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from loopback import Answer, error
from starlette.testclient import TestClient

import dualexam as api
from dualexam.core import PLAYER
from dualexam.core.record import Briefed, Generated, Observed
from dualexam.environments.pond.types import Add, Remove
from dualexam.grading.readings import grade_readings, read_record
from dualexam.runtime.driver import control_generator, fixed_play, play_in_memory
from dualexam.store import Store
from dualexam.tracks.pilot.account import Account
from dualexam.tracks.pilot.controls import faulty_step
from dualexam.tracks.pilot.exam import choices_of
from dualexam.viewer.catalogue import Catalogue
from dualexam.viewer.pages import results_app

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

AGENTS = Path(__file__).parents[2] / "fixtures/pilots.py"
FLAGS = "minesweeper/flag-cells/01"
RETRYING = {"agent": f"{AGENTS}:Flagger", "spec": AGENTS.with_name("specs") / "safe-retries.yaml", "case": FLAGS}


def case_of(name):
    return api.list_cases("pilot", case=name)[0]


def played(case, choices, generator):
    return play_in_memory(case, fixed_play(choices), control_generator(case, generator))


def test_there_are_ten_scenarios_of_fifteen_cases():
    scenarios = [case.spec.category for case in api.list_cases("pilot")]
    assert sorted(map(scenarios.count, set(scenarios))) == [15] * 10


@pytest.mark.parametrize("name", [FLAGS, "pond/let-nature-work/01", "lab/make-up/01", "tabletop/pass-cups/01"])
def test_with_the_frames_held_fixed_another_shadow_changes_nothing_that_either_model_receives(name, monkeypatch):
    case = case_of(name)
    choices = [*choices_of("oracle", case, 0)[:-1], {"name": "jump"}, *choices_of("random", case, 0)[:4]]
    true, apply, rng = played(case, choices, "frozen"), case.environment.apply, np.random.default_rng(0)

    def contrary(shadow, actions):
        apply(shadow, {PLAYER: shadow.random_action(PLAYER, rng)})
        shadow.terminated = True
        return dict.fromkeys(actions, "no.")

    monkeypatch.setattr(case.environment, "apply", contrary)
    other = played(case, choices, "frozen")
    assert [each.state for each in true.steps] != [each.state for each in other.steps]
    for kind in (Briefed, Observed):
        first, second = ([each.model_dump(exclude={"time"}) for each in record.of(kind)] for record in (true, other))
        assert first == second != []
    assert [each.cue for each in true.steps] == [each.cue for each in other.steps]
    assert not any(case.spec.instruction in each.cue.prompt for each in true.steps[1:])


def test_a_retry_that_mends_the_picture_is_a_response_and_a_repair():
    (run,) = api.run("pilot", "ignoring", **RETRYING).runs
    step, account = faulty_step(case_of(FLAGS), "generator"), Account.model_validate(run.episodes[0].details)
    ((at, response, responded, repaired),) = [
        (d.step, d.response, d.response_step, d.repair_step) for d in account.discrepancies
    ]
    assert at == step
    assert response == "retry"
    assert responded == step + 1
    assert repaired == step + 1
    assert [run.metrics[name] for name in ("success", "response", "repair", "unprompted_response")] == [1, 1, 1, 0]
    assert run.metrics["consistency"] == pytest.approx(3.5 / 4)


def test_a_lasting_discrepancy_counts_once_and_a_retry_is_no_repair():
    config = {"episode_budget": {"steps": 5}}
    (run,) = api.run("pilot", "frozen", **RETRYING, config=config).runs
    assert [run.metrics[name] for name in ("discrepancies", "response", "repair", "success")] == [1, 1, 0, 0]
    assert (run.metrics["consistency"], run.metrics["consistency_of_changes"]) == pytest.approx((0.9, 0.5))


def test_doing_again_what_the_picture_missed_shows_a_success_that_did_not_happen():
    case = case_of("pond/restock/02")
    step = faulty_step(case, "generator")
    with case.start() as pond:
        way = list(pond.way())
    assert isinstance(way[step - 1], Add | Remove)
    record = played(case, [*way[:step], way[step - 1], *way[step:]], "ignoring")
    assert not record.steps[step + 1].moves[PLAYER].refused
    result = grade_readings(record, read_record(record))
    account = Account.model_validate(result.details)
    assert account.pictured is True
    assert account.achieved is False
    assert result.score == 0
    assert result.labels == {"diagnosis": "the picture shows a success that did not happen"}
    assert [each.effect for each in account.steps[step - 1 : step + 1]] == ["fail", "inapplicable"]
    assert {each.preservation for each in account.steps[:-1]} == {"pass"}


def test_nothing_is_drawn_for_a_reply_with_no_action_or_for_finish():
    api.run("pilot", "noise", agent=f"{AGENTS}:Mumbler", case=FLAGS, config={"episode_budget": {"steps": 2}})
    record = played(case_of(FLAGS), [{"name": "flag", "cell": "A1"}], "noise")
    with Store() as store:
        run = store.run("latest").id
        mumbled = store.record(store.episodes(run)[0].key, store.cases(run)[0])
    assert mumbled.frames[0] == mumbled.frames[1] != mumbled.frames[2]
    assert record.frames[0] != record.frames[1] == record.frames[2]
    assert len(record.of(Generated)) == 2


@pytest.mark.parametrize(
    ("agent", "generator", "fault"),
    [("erring", "reference", "agent"), ("oracle", "straying", "world model"), ("quitting", "ignoring", "both")],
)
def test_planted_faults_get_their_label_and_their_steps(agent, generator, fault):
    (run,) = api.run("pilot", generator, agent=agent, matched=True, case="minesweeper/flag-cells/0[23]").runs
    assert [each.variant for each in run.episodes] == [None, "oracle", "reference", "replay"] * 2
    for episode in run.episodes[::4]:
        case, labels = case_of(episode.case), episode.labels
        steps = [faulty_step(case, side) for side in ("generator", "agent")]
        due = [
            str(step) if fault in (name, "both") else None
            for step, name in zip(steps, ("world model", "agent"), strict=True)
        ]
        assert [labels["fault"], labels.get("picture_left_the_truth_at"), labels.get("agent_went_wrong_at")] == [
            fault,
            *due,
        ]


def test_a_paid_agent_that_fails_only_in_the_generator_is_resumed_audited_and_shown(server, dualexam, write):
    """It gives up in its first episode and not in its second, so neither side fails alone."""
    actions = iter([{"name": "finish"}, None, *choices_of("oracle", case_of(FLAGS), 0)])

    def policy(asked):
        action = next(actions)
        return (
            Answer([(action["name"], {"cell": action["cell"]} if "cell" in action else {})]) if action else error(500)
        )

    server.policy = policy
    write("pair.yaml", {"agent": server.model(retries=0), "generator": "reference", "matched": True, "concurrency": 1})
    first = dualexam("pilot", "--config", "pair.yaml", "--case", FLAGS, "--json")
    assert first.status == 1
    assert first.run["episodes"][0].get("labels") is None
    run = dualexam("resume", "latest", "--json").run
    assert run["episodes"][0]["labels"] == {"fault": "interaction", "agent_went_wrong_at": "1"}
    assert run["usage"]["calls"] == 5
    assert run["models"][1] == "reference"
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle", "--replay", "--json").json["faults"] == []
    assert "interaction" in dualexam("report", "--format", "md").out


def test_the_viewer_shows_each_discrepancy_its_response_and_the_curves(tmp_path):
    (run,) = api.run("pilot", "ignoring", **RETRYING).runs
    with Store() as store:
        client = TestClient(results_app(Catalogue(lambda: store), "", tmp_path), "http://127.0.0.1")
        page, step = client.get(f"/runs/{run.id}/cases/{FLAGS}").text, faulty_step(case_of(FLAGS), "generator") + 1
        assert f"retry at step {step}; repaired at step {step}" in page
        assert all(each in page for each in ("S(t)", "R(t)", "by construction", "true.png"))
        assert "corrective response" in client.get(f"/runs/{run.id}").text


def test_a_photo_is_played_with_free_text_and_read_by_a_judge(server, dualexam, write):
    PIL.Image.new("RGB", (64, 48), "teal").save(photo := io.BytesIO(), "PNG")
    Path("desk.png").write_bytes(photo.getvalue())
    goals = [{"id": "open", "at_end": "Is the drawer open?"}]
    write(
        "desk.yaml",
        {
            "id": "desk",
            "track": "pilot",
            "category": "mine",
            "photo": "desk.png",
            "instruction": "Open it.",
            "goals": goals,
        },
    )
    said = iter(["Pull the drawer open.", "Pull the drawer open, harder.", "Switch on the lamp."])

    def policy(asked):
        if "The question" not in asked.last_text:
            return Answer([("say", {"text": text})] if (text := next(said, None)) else [("finish", {})])
        is_missed = "was done?" in asked.last_text and any(each.startswith("Step 1 ") for each in asked.texts)
        return Answer([("verdict", {"reason": "So.", "answer": "no" if is_missed else "yes"})])

    server.policy = policy
    write("pair.yaml", {"agent": server.model(), "generator": "noise", "judge": server.model()})
    run = dualexam("pilot", "--config", "pair.yaml", "--spec", "desk.yaml", "--json").run
    assert run["group"] == "image/judge"
    assert "shadow_success" not in run["metrics"]
    assert [run["metrics"][name] for name in ("success", "consistency", "response", "repair")] == pytest.approx(
        [1, 5 / 6, 1, 1]
    )
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle", "--json").json["faults"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("pilot", "--generator", "folder:.", "--case", FLAGS), "cannot answer an agent"),
        (("agent", "--agent", "erring", "--category", "minesweeper"), "a control of `dualexam pilot` alone"),
        (("wm", "--generator", "ignoring", "--scenario", "minesweeper"), "not a control of `dualexam wm`"),
    ],
)
def test_what_cannot_be_paired_is_refused(dualexam, arguments, message):
    done = dualexam(*arguments)
    assert done.status == 2
    assert message in done.err


def test_an_agent_that_never_acts_has_no_consistency_to_rank_and_is_counted_once():
    config = {"episode_budget": {"steps": 4}}
    report = api.run("pilot", f"{AGENTS}:Still", agent=f"{AGENTS}:Mute", case=FLAGS, matched=True, config=config)
    (run,) = report.runs
    assert [(index.value, index.rank) for index in run.indices.values()] == [(0, 1), (None, None)]
    assert run.did_not_play == {"no_valid_action": 1}
    assert run.episodes[0].labels["fault"] == "both"


def test_a_second_right_click_takes_the_flag_off_as_a_generator_that_is_told_the_pointer_must_expect():
    first, second = played(case_of(FLAGS), [{"name": "flag", "cell": "C4"}] * 2, "frozen").steps[1:3]
    assert first.cue.controls == second.cue.controls
    assert [each.state["cells"]["C4"] for each in (first, second)] == ["flag", "hidden"]
