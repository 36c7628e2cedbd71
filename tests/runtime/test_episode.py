import weakref

import pytest

import dualexam as api
from dualexam.core import PLAYER
from dualexam.core.models import ControlSettings
from dualexam.providers.generators.session import GenerationSession
from dualexam.runtime.episode import Episode
from dualexam.tracks.wm.controls import ControlGenerator

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")


def test_an_agent_in_a_generated_world_sees_the_generators_frames_and_nothing_of_the_shadow():
    (case,) = api.list_cases(case="minesweeper/clear-field/01")
    frozen = ControlGenerator(ControlSettings(provider="frozen"), {case.id: case})
    with Episode(case, session=GenerationSession(frozen, seed=0)) as episode:
        episode.begin()
        first, mine = episode.observe(PLAYER), min(episode.environment.board.mines)
        for _ in range(2):  # The shadow explodes, and then refuses the move.
            episode.act({PLAYER: {"name": "reveal", "cell": mine}})
        heading, frame = episode.observe(PLAYER)
    assert episode.due == (PLAYER,)
    assert heading.text == "Turn 3 of 80."
    assert frame == first[1]
    assert episode.record.steps[1].state["exploded"] is True
    assert "mine" not in episode.record.steps[1].cue.prompt


def test_the_controls_score_as_known_and_the_first_failures_are_named(dualexam):
    done = dualexam("wm", "--scenario", "minesweeper", "--limit", 5)
    runs = {run["config"]: run for run in dualexam("report", "--json").json["runs"]}
    overall = {name: run["indices"]["overall"]["value"] for name, run in runs.items()}
    assert done.status == 0
    assert 0 < overall.pop("forgetful") < 100
    assert overall == {"reference": 100, "frozen": 0, "noise": 0}
    assert all(run["control"] and run["indices"]["overall"]["rank"] is None for run in runs.values())
    assert runs["noise"]["metrics"]["lost_frames"] == 1
    first_flag = dualexam("cases", "show", "minesweeper/flags/01", "--json").json["case"]["steps"][0]["action"]["cell"]
    assert f"step 5, unrequested change (preservation): cells.{first_flag} shows hidden, expected flag" in done.out
    assert f"step 1, missed change (effect): cells.{first_flag} shows hidden, expected flag" in done.out


def test_the_reference_scores_100_as_video_too():
    (run,) = api.run("wm", "reference:video", case="minesweeper/numbers/01").runs
    assert run.episodes[0].score == 100
    assert run.group == "video/probes"


def test_the_control_agents_score_as_known():
    runs = api.run("agent", ["oracle", "noop", "random"], category="minesweeper").runs
    assert [(run.indices["equal_domain"].value, run.coverage.scored) for run in runs] == [(100, 10), (0, 10), (0, 10)]


def test_an_episode_is_freed_with_its_images_without_waiting_for_the_collector():
    (case,) = api.list_cases(case="minesweeper/clear-field/01")
    with Episode(case, replying=True) as episode:
        episode.begin()
        image = weakref.ref(episode.observe(PLAYER)[-1])
    del episode
    assert image() is None
