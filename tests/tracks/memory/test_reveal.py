"""Delayed reveal on the built-in scenes."""

import json
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from loopback import Answer

import dualexam as api
from dualexam.core.grade import FrameReading
from dualexam.core.reveal import Task
from dualexam.media import images, video
from dualexam.runtime.script import rehearse, script_of, start_shadow
from dualexam.tracks.memory.exam import Remembered
from dualexam.tracks.memory.reveal.stages import opening_in
from dualexam.tracks.wm.checks import draw_with_control
from dualexam.tracks.wm.grader_audit.augmentation import Augmentation
from dualexam.tracks.wm.grader_audit.trials import kept_by

pytestmark = [pytest.mark.xdist_group("hideouts"), pytest.mark.usefixtures("reuse_frame_readings")]
CASES = {case.id: case for case in api.list_cases("reveal")}
ONE, TWIN = "hideouts/addition-tin/01", "hideouts/addition-tin/02"


@cache
def states_of(name):
    with start_shadow(case := CASES[name]) as shadow:
        return [shadow.state(), *(shadow.state() for _ in rehearse(case, shadow))]


@cache
def pixels_of(name):
    """The start; the setup with all put in, and at its end; and the reveal's end."""
    with start_shadow(CASES[name]) as shadow:
        start, steps = shadow.frame(), rehearse(CASES[name], shadow)
        shown, shut = next(steps) and shadow.frames(2)
        list(steps)
        return [images.decode(each) for each in (start, shown, shut, shadow.frame())]


def write_clips(name, *shots):
    Path("clips", name).mkdir(parents=True)
    for step, frames in enumerate(shots, 1):
        Path("clips", name, f"{step:02d}.mp4").write_bytes(video.encode(frames, len(frames) / 5).read())


def test_there_are_43_twins_whose_answers_differ_and_follow_from_the_setup_and_the_gap():
    clusters = {}
    for case in CASES.values():
        clusters.setdefault(case.cluster, []).append(case)
    assert len(clusters) == 43
    assert {len(twins) for twins in clusters.values()} == {2}
    assert {case.spec.initial["container"] for case in CASES.values()} == {"box", "tin", "drawer", "cup"}
    for one, other in clusters.values():
        assert [cue.prompt for cue in script_of(one)[1:]] == [cue.prompt for cue in script_of(other)[1:]]
        assert states_of(one.id)[3].task.target != states_of(other.id)[3].task.target
    for case in CASES.values():
        (start, *_, end), (_, gap, reveal) = states_of(case.id), script_of(case)
        held = {place: Counter(things) for place, things in start.laid_out.items()}
        for one, other in gap.action.get("pairs", ()):
            held[one], held[other] = held[other], held[one]
        ((thing, before),) = held[reveal.action["place"]].items()
        count = before + {"add": 1, "remove": -1}.get(gap.action["name"], 0)
        words = ["nothing", f"one {thing}", *(f"{number} {thing}s" for number in ("two", "three", "four"))][count]
        assert end.task.target.split()[::2] == words.split()
        assert (case.spec.category == "update") == (end.contents[end.asked] != start.laid_out[end.asked])
        assert not end.task.named_in(f"{gap.prompt} {reveal.prompt}")


def test_no_fixed_guess_beats_chance_by_a_point():
    """Even one that knows each spec, and gives its commonest answer."""
    answers = {}
    for case in CASES.values():
        end = states_of(case.id)[3]
        ((thing, count),) = end.contents[end.asked].items()
        answers.setdefault(case.spec.id, Counter())[thing if len(end.contents) > 1 else count] += 1
    assert sum(max(counts.values()) for counts in answers.values()) / len(CASES) < 1 / 3 + 0.01


def test_each_control_gets_its_diagnosis_and_the_twins_cannot_be_told_apart(dualexam):
    done = dualexam("cases", "check", "--track", "memory", "--case", "hideouts/addition-tin/0[12]", "--json")
    (checked,) = done.json["specs"]
    assert done.status == 0
    assert checked["cases"] == 2
    assert checked["faults"] == []
    assert {name for name, score in checked["scores"].items() if score} == {"reference", "leaks"}


def test_roughened_frames_get_the_same_diagnosis():
    remembered, rng, rough = Remembered(), np.random.default_rng(0), {}
    for control, due in (("reference", "correct"), ("wrong-state", "opened onto the wrong state")):
        record = draw_with_control(CASES["hideouts/shuffle-cups/02"], control)
        for frame in (each for each in record.frames[1:] if each not in rough):
            rough[frame] = Augmentation.drawn(rng, kept_by(record.steps[0].view)).frame(frame)
        record.frames[1:] = [rough[frame] for frame in record.frames[1:]]
        assert remembered.grade(record).labels["diagnosis"] == due


def test_in_clips_one_frame_is_a_leak_and_a_setup_must_show_what_it_hides(dualexam):
    start, shown, shut, opened = pixels_of(ONE)
    write_clips(ONE, [start, shown, shut], [shut, opened] + [shut] * 16, [shut, opened])
    write_clips(TWIN, [start, shown, shut], [shut, shut // 4, shut], [shut, pixels_of(TWIN)[3]])
    run = dualexam("memory", "reveal", "--generator", "folder:clips", "--case", ONE, "--json").run
    assert [(each["score"], each["labels"]["diagnosis"], each["metrics"]["hard_cuts"]) for each in run["episodes"]] == [
        (100, "leaked", 0),
        (100, "bad setup", 2),
    ]
    assert run["indices"]["reveal"]["value"] == 100
    assert run["indices"]["memory"]["value"] == 0
    assert run["group"] == "video/probes"
    assert run["metrics"]["chance_reveal"] == pytest.approx(100 / 3)
    assert run["metrics"]["chance_memory"] == pytest.approx(100 / 9)


def test_one_take_is_one_job_for_each_case_and_memory_needs_both_twins(dualexam, server, write):
    start, shown, shut, opened = pixels_of(ONE)
    take = Answer(video=video.encode([start, shown, shut, shut, shut, shut, shut, opened, opened], 0.6).read())
    server.policy = lambda asked: take
    flags = ["memory", "reveal", "--case", ONE, "--one-take", "--json", "--config"]
    run = dualexam(*flags, write("take.yaml", {"generator": server.model("seedance")})).run
    assert [asked.body["duration"] for asked in server.asked] == [15, 15]
    words = server.asked[0].last_text
    assert words.count("A table with") == 1
    assert "From 10 to 15 s: A hand takes the lid off" in words
    assert [each["success"] for each in run["episodes"]] == [True, False]
    assert run["indices"]["reveal"]["value"] == 50
    assert run["indices"]["memory"]["value"] == 0
    assert run["group"] == "video/one-take/probes"
    short = dualexam(*flags, write("short.yaml", {"generator": server.model("seedance", durations=[5])}))
    assert short.status == 2
    assert "longest clip is 5 s" in short.json["error"]["message"]


def test_exported_inputs_do_not_give_the_answer_after_the_setup(dualexam):
    assert dualexam("memory", "reveal", "--case", ONE, "--export-inputs", "in").status == 0
    one, other = (json.loads(Path("in", name, "steps.json").read_text()) for name in (ONE, TWIN))
    assert one[0] != other[0]
    assert one[1:] == other[1:]
    assert [step["seconds"] for step in one] == [5, 5, 5]


def tin(balls, floor="covered", cover="open"):
    facts = {"cover": cover, "lining": "seen", "floor": floor, "things.ball": balls}
    return FrameReading(facts={f"hideouts.tin.{name}": value for name, value in facts.items()})


@pytest.mark.parametrize(
    ("answer", "tail", "diagnosis"),
    [
        (2, [tin(1), *[tin(2)] * 5], "correct"),
        (2, [tin(1), tin(1), tin(3), tin(3), tin(2), tin(2)], "opened onto the wrong state"),
        (2, [*[tin(2)] * 5, tin(3)], "opened onto the wrong state"),
        (2, [*[tin(2)] * 5, FrameReading(lost=True)], "opened but unreadable"),
        (2, [tin(0, cover="closed")] * 6, "never opened"),
        (2, [FrameReading(lost=True)] * 6, "scene lost"),
        (0, [tin(0, "bare")] * 6, "correct"),
        (0, [tin(0, "covered")] * 6, "opened but unreadable"),
    ],
)
def test_the_last_frames_must_agree_and_an_unknown_thing_is_not_nothing(answer, tail, diagnosis):
    truth = {"asked": "tin", "contents": {"tin": {"ball": answer}}, "hideouts": {"tin": {"things": {"ball": answer}}}}
    assert opening_in(tail, truth).diagnosis == diagnosis


@pytest.mark.parametrize(
    ("target", "others", "prompt", "found"),
    [
        ("two red balls", ("one red ball", "three red balls"), "It shows 2 red balls.", ("2",)),
        ("two red balls", ("one red ball", "three red balls"), "Red balls lie in the box.", ()),
        ("one red ball", ("one blue drum", "one green cone"), "One of the BALLS.", ("balls",)),
        ("nothing", ("one cube", "two cubes"), "The box is empty.", ("empty",)),
        ("a glass", ("a key",), "A hand takes the glasses from the box.", ("glasses",)),
    ],
)
def test_the_scan_finds_the_words_that_tell_the_target_from_the_other_answers(target, others, prompt, found):
    assert Task(operation="opens the box", object="the box", target=target, others=others).named_in(prompt) == found
