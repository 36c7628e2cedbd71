"""How agents are shown screens, and how their points come back."""

import re

import numpy as np
import pytest
from loopback.players import act

from dualexam.core.actions import ActionError, parse_action
from dualexam.core.gestures import Press, Type
from dualexam.media import images


def clicks_what_it_sees(asked):
    """In the units that the briefing gives."""
    if "Turn 1 " not in "\n".join(asked.texts[-3:]) or "Turn 2 " in "\n".join(asked.texts):
        return act(asked, "finish")
    if listed := re.search(r"at (\d+), (\d+)", "\n".join(asked.texts)):
        return act(asked, "click", x=int(listed[1]), y=int(listed[2]))
    pixels = images.decode(images.from_bytes(asked.images[-1]))
    y, x = np.argwhere(pixels[..., 1] < 128).mean(0)
    if "from 0 to 1000" in asked.system:
        x, y = 1000 * x / pixels.shape[1], 1000 * y / pixels.shape[0]
    return act(asked, "click", x=x, y=y)


@pytest.fixture
def pressing(server, dualexam, write, spec):
    def run(screen, *flags, model=None, edits=()):
        write("model.yaml", {"agent": server.model(**model or {}), "screen": screen})
        return dualexam("agent", "--config", "model.yaml", "--spec", spec("button", *edits), *flags)

    server.policy = clicks_what_it_sees
    return run


@pytest.mark.parametrize(
    ("screen", "model", "width", "group"),
    [
        ({}, {}, 1280, "state"),
        ({"side": 640}, {}, 640, "state"),
        ({}, {"context": {"image_side": 500}}, 500, "state"),
        ({"coordinates": "thousandths", "side": 900}, {}, 900, "state"),
        ({"observation": "both", "side": 320}, {}, 320, "both/state"),
        ({"observation": "tree", "coordinates": "thousandths"}, {}, None, "tree/state"),
    ],
)
def test_a_point_in_what_was_sent_lands_on_the_screen(pressing, server, screen, model, width, group):
    run = pressing(screen, "--json", model=model).run
    assert [episode["score"] for episode in run["episodes"]] == [100] * 3
    assert run["group"] == group
    first = server.asked[0]
    assert [images.from_bytes(each).width for each in first.images] == ([width] if width else [])
    assert ('  button "Say \\"go\\"" [focused] at' in "\n".join(first.texts)) == (group != "state")


@pytest.mark.parametrize(
    ("coordinates", "point", "landed"),
    [
        ("thousandths", (0, 0), [[0, 0]]),
        ("thousandths", (500, 1000), [[640, 719]]),
        ("thousandths", (1001, 5), []),
        ("pixels", (639, 359), [[1279, 719]]),
        ("pixels", (640, 5), []),
    ],
)
def test_the_edges_are_on_the_screen_and_what_is_beyond_is_refused(
    pressing, server, dualexam, coordinates, point, landed
):
    server.policy = lambda asked: act(asked, "click", x=point[0], y=point[1])
    pressing({"coordinates": coordinates, "side": 640}, "--limit", 1, edits=[("steps: 4", "steps: 1")])
    (episode,) = dualexam("transcript", "--json").json["episodes"]
    last = [event for event in episode["events"] if event["kind"] == "stepped"][-1]
    assert last["state"]["points"] == landed
    assert bool(last["moves"]["player"]["refused"]) == (not landed)


def test_a_screen_without_a_tree_is_unsupported_by_tree_alone_and_shown_as_a_picture_with_both(pressing):
    edits = [(":Button", ":Painted")]
    assert pressing({"observation": "tree"}, "--json", edits=edits).run["coverage"]["unsupported"] == 3
    assert pressing({"observation": "both"}, "--json", edits=edits).run["indices"]["case_weighted"]["value"] == 100


def test_a_run_is_not_resumed_with_other_coordinates(pressing, server, dualexam, write, spec):
    config = {"agent": server.model(), "concurrency": 1, "budget": {"tokens": 1}}
    dualexam("agent", "--config", write("model.yaml", config), "--spec", spec("button"))
    write("model.yaml", config | {"screen": {"coordinates": "thousandths"}})
    assert 'screen.coordinates: was "pixels", is "thousandths"' in dualexam("resume", "latest").err


@pytest.mark.parametrize(
    ("screen", "model"), [({"coordinates": "thousandths", "side": 800}, {}), ({}, {"context": {"image_side": 500}})]
)
def test_points_that_were_mapped_back_pass_an_audits_replay(pressing, dualexam, spec, screen, model):
    pressing(screen, "--limit", 1, model=model)
    dualexam("audit", "export", "latest", "--out", "bundle")
    done = dualexam("audit", "verify", "bundle", "--replay", "--spec", spec("button"), "--json")
    assert done.status == 0
    assert '"matches"' in done.out


def test_a_forecast_counts_what_is_sent_and_learns_nothing_from_a_run_that_was_sent_less(pressing):
    def estimate(screen, **options):
        return pressing(screen, "--dry-run", "--json", model={"price": {"input": 1, "output": 1}}, **options).json

    small, large = (estimate(screen)["plans"][0] for screen in ({"side": 100}, {}))
    assert small["usd"] < large["usd"] * 0.7
    assert estimate({"observation": "tree"}, edits=[(":Button", ":Painted")])["plans"][0]["calls"] == 0
    pressing({"side": 640}, "--limit", 1, model={"price": {"input": 1, "output": 1}})
    bases = [estimate(screen)["plans"][0]["basis"] for screen in ({"side": 640}, {})]
    assert ["scored episodes" in basis for basis in bases] == [True, False]


def test_a_specs_metrics_are_reported_beside_the_score(pressing, server):
    server.policy = lambda asked: act(asked, "click", x=1279, y=719)
    assert re.search(r"buttons +misses +4\.00", pressing({}).out)


@pytest.mark.parametrize(
    ("metrics", "message"),
    [("steps: state.hits", "already has"), ("misses: state.mises", "Did you mean"), ("hit: state.hits > 0", "number")],
)
def test_a_bad_metric_is_an_error_with_its_line(dualexam, spec, metrics, message):
    error = dualexam("cases", "list", "--spec", spec("button", ("misses: state.misses", metrics)), "--json").json[
        "error"
    ]
    assert message in error["message"]
    assert error["line"] == 10


@pytest.mark.parametrize(
    ("keys", "chord"),
    [
        ("Control+S", (("ctrl",), "s")),
        ("SHIFT + ctrl + page_down", (("ctrl", "shift"), "PageDown")),
        ("ctrl++", (("ctrl",), "+")),
        ("Return", ((), "Enter")),
        ("A", ((), "A")),
        (" ", ((), "Space")),
    ],
)
def test_a_chord_may_be_spelt_in_many_ways(keys, chord):
    assert Press(keys=keys).chord == chord


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"name": "press", "keys": "Entr"}, "Did you mean 'Enter'"),
        ({"name": "press", "keys": "cmd+s"}, "unknown modifier"),
        ({"name": "press", "keys": "ctrl+"}, "unknown key"),
        ({"name": "type", "text": "a\x00"}, "no key types"),
    ],
)
def test_a_key_that_does_not_exist_is_explained(action, message):
    with pytest.raises(ActionError, match=message):
        parse_action(action, {"press": Press, "type": Type})
