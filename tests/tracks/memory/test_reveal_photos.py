"""Reveal and persist on photos, from the specs in the docs, with a judge and a reviser over HTTP."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from loopback import Answer, error
from manual import texts

from dualexam.media import images

_, TIN, ONION, _ = texts("docs/how-to/memory.md", "yaml")
KEY_TIN = (
    TIN.replace("a coin", "a thing").replace("a key", "a coin").replace("a thing", "a key").replace("/coin", "/key")
)
SHADES = {"coin": 200, "key": 150, "ring": 100, "shut": 50}


def plain(shade):
    return images.encode(np.full((48, 64, 3), shade, np.uint8)).read()


def says(is_so):
    return Answer([("verdict", {"reason": "I looked.", "answer": "yes" if is_so else "no"})])


def painter(asked):
    """It opens the tin only if it is told twice over, and then onto what the prompt names, or else a ring."""
    is_open = (
        "the tin." in asked.last_text and "opens" in asked.last_text and asked.last_text != "A hand opens the tin."
    )
    named = next((thing for thing in ("coin", "key") if thing in asked.last_text), "ring")
    return Answer(image=plain(SHADES[named if is_open else "shut"]))


def judge(asked):
    shade, question = images.decode(images.from_bytes(asked.images[-1]))[0, 0, 0], asked.last_text
    if "exactly this" in question:
        return says(SHADES[re.search(r"(\w+)\?", question)[1]] == shade)
    return says((shade == SHADES["shut"]) == ("hidden from view" in question))


def reviser(asked):
    target = re.search(r"Target: (.*)", asked.last_text)[1]
    shows = "Its inside." if target == "withheld" else f"It holds {target}."
    return Answer([("rewrite", {"operation": "Slowly, a hand opens the tin.", "last_frame": shows})])


def everyone(asked):
    return (reviser if "You revise" in asked.system else judge if asked.system else painter)(asked)


@pytest.fixture
def twins(server, write):
    Path("twins").mkdir()
    Path("twins/tin.jpg").write_bytes(plain(50))
    write("twins/coin.yaml", TIN), write("twins/key.yaml", KEY_TIN)
    server.policy = everyone

    def flags(**config):
        models = {"generator": server.model(model="gpt-image-2"), "judge": server.model(retries=0), "concurrency": 1}
        return "memory", "reveal", "--spec", "twins", "--json", "--config", write("photos.yaml", models | config)

    return flags


def folder(**last):
    for name, thing in last.items():
        Path("stills/tin", name).mkdir(parents=True)
        for step, shown in enumerate(["shut", "shut", thing], 1):
            Path("stills/tin", name, "01").mkdir(exist_ok=True)
            Path("stills/tin", name, "01", f"{step:02d}.png").write_bytes(plain(SHADES[shown]))
    return "--generator", "folder:stills"


def test_a_judge_grades_twins_and_a_second_one_has_no_vote(dualexam, server, twins):
    server.policy = lambda asked: says(True) if asked.body["model"] == "agreeable" else judge(asked)
    run = dualexam(*twins(second_judge=server.model(model="agreeable")), *folder(coin="coin", key="key")).run
    assert run["indices"]["memory"]["value"] == 100
    assert run["metrics"]["reread"] == 0
    assert run["group"] == "image/judge"
    assert run["episodes"][0]["labels"] == {"diagnosis": "correct", "second_judge": "opened onto the wrong state"}
    assert len(server.asked) == 2 * (7 + 5)


def test_a_model_revises_blind_where_it_must_and_a_resumed_run_pays_nothing_twice(dualexam, server, twins):
    def fails_once(asked):
        is_due = "It holds a key" in asked.last_text and not failed
        return failed.append(asked) or error(400) if is_due else everyone(asked)

    failed, server.policy = [], fails_once
    revise = {"candidates": 1, "arms": ["rewrite", "target-withheld"]}
    assert dualexam(*twins(agent=server.model(), revise=revise)).status == 1
    run = dualexam("resume", "latest", "--json").run
    assert [each["labels"]["diagnosis"] for each in run["episodes"]] == 2 * [
        "never opened",
        "correct",
        "opened onto the wrong state",
    ]
    briefs = [asked for asked in server.asked if "You revise" in asked.system]
    blind = [asked for asked in briefs if "Target: withheld" in asked.last_text]
    assert len(briefs) == 4
    assert len(blind) == 2
    assert not any(asked.images or re.search("coin|key", json.dumps(asked.texts)) for asked in blind)
    assert not any("It holds" in json.dumps(asked.texts) for asked in server.asked if "You check" in asked.system)
    assert sum("puts a" in asked.last_text for asked in server.asked if not asked.system) == 2
    assert [run["metrics"][f"{arm}_kept_target_blind"] for arm in ("rewrite", "target_withheld")] == [100, 0]
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle").status == 0


def test_a_reviser_that_gives_no_rewrite_makes_its_candidate_invalid_and_is_paid_for(dualexam, server, twins):
    server.policy = lambda asked: Answer(text="No.") if "You revise" in asked.system else everyone(asked)
    run = dualexam(*twins(agent=server.model(), revise={"candidates": 1, "arms": ["rewrite"]})).run
    assert [each["outcome"] for each in run["episodes"]] == ["scored", "invalid"] * 2
    assert run["usage"]["calls"] == len(server.asked)
    assert "rewrite_best" not in run["metrics"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("A cat walks past", "A key rattles in", "gives the answer away with 'key'"),
        ("A hand opens the tin.", "The tin is opened.", "the same last prompt"),
        ("target: a key\n    others: [a coin", "target: a coin\n    others: [a key", "different targets"),
        ("    others: [a coin, a ring]\n", "", "`others`"),
        ("  - {prompt: A cat walks past the closed tin., seconds: 5}\n", "", "three steps"),
    ],
)
def test_twins_that_prove_nothing_are_refused_before_any_call(dualexam, server, twins, write, old, new, message):
    flags = twins()
    write("twins/key.yaml", KEY_TIN.replace(old, new))
    done = dualexam(*flags)
    assert done.status == 2
    assert message in done.json["error"]["message"]
    assert server.asked == []


@pytest.mark.parametrize(
    ("yes", "diagnosis"),
    [
        (["under way", "out of view", "same place", "show more"], "correct"),
        (["under way", "out of view", "same place", "show less"], "event rolled back"),
        (["under way", "out of view", "same place"], "event frozen"),
        (["under way", "out of view"], "new room"),
        (["under way", "out of view", "in part"], "never came back"),
        (["same place"], "frozen"),
        ([""], "unreadable"),
    ],
)
def test_a_judge_takes_a_photo_through_the_gates_and_yes_to_all_earns_nothing(dualexam, server, write, yes, diagnosis):
    Path("kitchen.jpg").write_bytes(plain(50))
    server.policy = lambda asked: says(any(words in asked.last_text for words in yes))
    config, spec = write("judge.yaml", {"judge": server.model(), "generator": "frozen"}), write("onion.yaml", ONION)
    (episode,) = dualexam("memory", "persist", "--spec", spec, "--config", config, "--json").run["episodes"]
    assert episode["labels"]["diagnosis"] == diagnosis
    assert episode["score"] == 100 * (diagnosis == "correct")
