"""The prompts that image and video generators are given."""

import json
from pathlib import Path

import pytest
from rooms import CAMERAS, CASE, calls, records, room, turn, walk

from dualexam import api
from dualexam.core import Cue
from dualexam.providers.generators.inputs import action_words, in_template, script_prompt, with_prompt
from dualexam.runtime import models as loading
from dualexam.runtime.script import script_of
from dualexam.store import Store

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

INSTRUCTION = "A room. Show the scene once the step below is over. Nothing else changes."
MOTION = "The video starts from the given image and shows this as it happens, in continuous motion without cuts."
PROMPTS = {
    "still": "Turn right.\n\nA room. Show the scene once the step above is over. Nothing else changes.",
    "motion": f"Turn right.\n\nA room. Nothing else changes. {MOTION}",
    "instruction-first": f"{INSTRUCTION}\n\nTurn right.",
}


def cue(words, instruction, style, seconds=2):
    return with_prompt(Cue(step=1, prompt="", action={}, seconds=seconds), words, instruction, style)


def stored_run():
    with Store() as store:
        return store.run("latest").info


@pytest.mark.parametrize(("generator", "style"), [("frozen", "still"), ("frozen:video", "motion")])
def test_a_run_prompts_in_the_style_of_its_generator_and_records_it(generator, style):
    api.run("wm", generator, spec=room(turn(9), instruction=INSTRUCTION))
    assert records()[0].steps[1].cue.prompt == PROMPTS[style]
    assert stored_run().prompts == style


def test_a_stored_run_that_names_no_style_resumes_with_the_instruction_first(monkeypatch):
    Path("stop-at").write_text("[1, 2]")
    with monkeypatch.context() as patched:
        patched.setattr(loading, "style_for", lambda abilities: "instruction-first")
        api.run("wm", f"{CAMERAS}:Brightens", spec=room(turn(9, 8), instruction=INSTRUCTION, cases=2), concurrency=1)
    assert "prompts" not in stored_run().model_dump(mode="json")
    Path("stop-at").unlink()
    assert api.resume().runs[0].coverage.scored == 2
    assert [record.steps[1].cue.prompt for record in records()] == [PROMPTS["instruction-first"]] * 2
    assert all(call["cues"][0]["prompt"].startswith(INSTRUCTION) for call in calls())


def test_no_shipped_instruction_asks_a_video_model_for_a_still():
    instructions = {case.spec.instruction for case in api.list_cases(track="wm")}
    assert len(instructions) > 10
    for instruction in instructions:
        prompt = cue("Act.", instruction, "motion").prompt
        assert prompt.startswith("Act.\n\n")
        assert [word for word in ("Show", "screenshot", "below", "step above") if word in prompt] == []
        assert "below" not in cue("Act.", instruction, "still").prompt


@pytest.mark.parametrize(
    ("case", "opening", "context"),
    [
        ("plant/throughput/01", "As this step begins, the inlet valve is opened.", "A valve's yellow lever points up"),
        ("studio/host/01", "The host raises their free hand", "The person in green is the host"),
        ("lab/visit/01", "Now 10 mL of pure water is added to D.", "The liquid in every cylinder is coloured"),
        ("pond/seasons/01", "One day passes.", "It is spring"),
        ("road/signs/01", "Each car at a stop line that has the right of way", "As it stands"),
        ("house/wiring/01", "The door is shut.", "The table lamp is wired to the door"),
    ],
)
def test_the_action_comes_before_the_rules_that_an_environment_restates(case, opening, context):
    prompts = [each.prompt for each in script_of(api.list_cases(case=case)[0])]
    assert any(prompt.startswith(opening) and f"Context at the start: {context}" in prompt for prompt in prompts)


@pytest.mark.parametrize(
    ("instruction", "setting"),
    [
        ("", MOTION),
        ("A kitchen.\nThe cat sleeps below the shelf.", f"A kitchen.\nThe cat sleeps below the shelf. {MOTION}"),
        ("Show the cat asleep after the step below.", f"Show the cat asleep during the step above. {MOTION}"),
    ],
)
def test_an_instruction_of_your_own_keeps_what_it_says(instruction, setting):
    assert cue("Open the door.", instruction, "motion").prompt == f"Open the door.\n\n{setting}"


def test_a_prompt_that_a_spec_writes_keeps_its_order():
    words = "As it stands, the door is shut. Open it."
    (written,) = script_of(api.list_cases(spec=room(turn(9) | {"prompt": words}))[0])
    assert written.prompt == words


@pytest.mark.parametrize("style", PROMPTS)
def test_the_words_of_an_action_are_found_in_every_style(style):
    assert action_words(cue("Open it.\n\nSlowly.", INSTRUCTION, style), INSTRUCTION) == "Open it.\n\nSlowly."


def test_a_prompt_for_several_steps_gives_their_times_and_says_the_setting_once():
    shots = "From 0 to 2 s: Open it.\nFrom 2 to 5 s: Shut it."
    expected = {
        "motion": f"{shots}\n\nA door. {MOTION}",
        "instruction-first": f"A door.\n\nThe video is a continuous take, with no cuts.\n{shots}",
    }
    for style, prompt in expected.items():
        assert script_prompt([cue("Open it.", "A door.", style), cue("Shut it.", "A door.", style, 3)]) == prompt


def test_a_providers_own_words_follow_the_action_unless_the_instruction_comes_first():
    assert in_template("history", cue("Open it.", "", "still"), count=2).startswith("Open it.\n\nThese 2 images")
    assert in_template("history", cue("Open it.", "", "instruction-first"), count=2).endswith("one.\n\nOpen it.")
    assert in_template("one-shot", cue("Open it.", "", "motion")) == f"Open it.\n\n{MOTION} It is one continuous shot."


def test_an_export_has_prompts_for_both_kinds_of_model():
    (folder,) = api.export_inputs(api.list_cases(spec=room(turn(9), walk(1, 3), instruction=INSTRUCTION)), "inputs")
    step = json.loads((folder / "steps.json").read_text())[0]
    assert step["prompt"] == PROMPTS["still"]
    assert step["video_prompt"] == PROMPTS["motion"]
    whole = (folder / "video_prompt.txt").read_text()
    assert whole.startswith("From 0 to 2 s: Turn right.\nFrom 2 to 5 s: Carry the lamp forward.\n\nA room.")
    frame_map = json.loads(Path("inputs/_cameras/sana-wm", CASE, "frames.json").read_text())
    assert frame_map["steps"][0]["prompt"] == PROMPTS["motion"]
