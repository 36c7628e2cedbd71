import threading

import pytest
from loopback import Answer, error, players

import dualexam as api
from dualexam.providers.generators.openai import nearest_size
from dualexam.runtime.script import script_of

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

CASE = "minesweeper/flags/02"


def run(server, **settings):
    return api.run("wm", config={"generator": server.model(model="gpt-image-2", **settings)}, case=CASE).runs[0]


def test_each_edit_starts_from_the_models_own_last_frame(server):
    drawn = []
    server.policy = lambda asked: drawn.append(players.flag_painter(asked)) or drawn[-1]
    result = run(server)
    script = script_of(api.list_cases(case=CASE)[0])
    missed = [cue.action["cell"].startswith("A") for cue in script]
    rewards = [0 if is_missed else 1 - sum(missed[:step]) / 12 for step, is_missed in enumerate(missed)]
    assert 0 < sum(missed) < 12
    assert result.episodes[0].score == pytest.approx(100 * sum(rewards) / 12 * (1 - sum(missed) / 12))
    assert [asked.images for asked in server.asked[1:]] == [[answer.image] for answer in drawn[:-1]]
    assert [asked.last_text for asked in server.asked] == [cue.prompt for cue in script]
    assert server.asked[0].body["size"] == "1280x720"
    assert server.asked[0].body["quality"] == "medium"
    assert result.usage.usd == pytest.approx(12 * (100 * 5 + 1200 * 8 + 1000 * 30) / 1e6)


@pytest.mark.parametrize(("history", "counts"), [("first_and_last", [1] + [2] * 11), ("all", list(range(1, 13)))])
def test_the_history_is_configured_and_recorded(server, history, counts):
    server.policy = players.flag_painter
    assert run(server, history=history).provenance.model["history"] == history
    assert [len(asked.images) for asked in server.asked] == counts
    assert len({asked.images[0] for asked in server.asked}) == 1


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [(error(400, code="moderation_blocked"), "unsupported"), (Answer(image=b"not a picture"), "invalid")],
)
def test_no_picture_is_no_score(server, fault, outcome):
    server.policy = lambda asked: fault
    (episode,) = run(server, retries=1).episodes
    assert episode.outcome == outcome
    assert episode.score is None


@pytest.mark.parametrize(
    ("size", "nearest"),
    [((1280, 720), "1280x720"), ((1024, 768), "1024x768"), ((512, 512), "816x816"), ((8000, 4500), "3840x2160")],
)
def test_the_size_is_the_nearest_on_offer(size, nearest):
    assert nearest_size(*size) == nearest


def test_an_edit_that_comes_after_its_timeout_is_never_built_on(server):
    asked_again, late = threading.Event(), []

    def policy(asked):
        if len(server.asked) == 2:
            asked_again.wait(60)
            late.append(asked.images[0] + b"late")
            return Answer(image=late[0])
        if len(server.asked) == 3:
            asked_again.set()
        return players.flag_painter(asked)

    server.policy = policy
    run(server, timeout=5, history="all")
    assert [len(asked.images) for asked in server.asked[:5]] == [1, 2, 2, 3, 4]
    assert not any(late[0] in asked.images for asked in server.asked)
