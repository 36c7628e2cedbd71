import dataclasses
import json

import pytest
from loopback.players import act

import dualexam as api
from dualexam.core import Readings
from dualexam.environments.reel.generation import valid_orders
from dualexam.grading.readings import grade_readings
from dualexam.runtime.driver import play_in_memory

CASES = api.list_cases(category="sequencing")


def start_case(name):
    (case,) = (each for each in CASES if each.id == name)
    return case, case.start()


@pytest.mark.parametrize("case", [case for case in CASES if case.index == 2], ids=lambda case: case.id)
def test_the_clips_chain_from_each_start_to_its_end_and_no_moment_comes_twice(case):
    reel = case.start()
    assert 6 <= len(reel.clips) <= 10
    for task, letters in zip(reel.tasks, reel.state().tasks.values(), strict=True):
        state = task[0].before
        for letter in letters:
            state = reel.world.next_state(state, reel.clips[letter].action)
        assert state == task[-1].after
    ends = [str(reel.world.facts(step.after)) for step in reel.clips.values()]
    assert len(set(ends)) == len(ends)


def test_the_search_for_other_orders_finds_them():
    _, reel = start_case("reel/trays/01")
    first = reel.tasks[0]
    assert len(list(valid_orders(reel.world, (first, first)))) == 2 ** len(first)


def test_errors_of_assignment_and_of_order_are_counted_apart():
    case, reel = start_case("reel/twin-trays/01")
    one, two = reel.state().tasks.values()

    def graded(task_1, task_2):
        answer = {"name": "finish", "answer": {"task_1": task_1, "task_2": task_2}}
        result = grade_readings(play_in_memory(case, lambda case, environment, seat: iter([answer])), Readings())
        return result.score, result.metrics["assignment_errors"], result.metrics["order_errors"]

    assert graded([f"clip {letter.lower()}" for letter in one], two) == (100, 0, 0)
    as_text = {"name": "finish", "answer": json.dumps({"task_1": one, "task_2": two})}
    assert (
        grade_readings(play_in_memory(case, lambda case, environment, seat: iter([as_text])), Readings()).score == 100
    )
    unanswered = grade_readings(play_in_memory(case, lambda case, environment, seat: iter(())), Readings()).metrics
    assert unanswered["assignment_errors"] == len(one + two)
    assert "order_errors" not in unanswered
    assert graded([one[1], one[0], *one[2:]], two) == (0, 0, 1)
    assert graded(one[:-1], [*two, one[-1]]) == (0, 1, 0)
    assert graded(one, two[1:]) == (0, 1, 0)
    assert graded(two, one) == (0, len(one + two), 0)


def test_a_model_is_sent_four_frames_of_each_clip_and_the_frames_show_the_facts(server, dualexam, write):
    case, reel = start_case("reel/trays/01")
    server.policy = lambda asked: act(asked, "finish", answer=reel.state().tasks)
    write("model.yaml", {"agent": server.model()})
    assert dualexam("agent", "--config", "model.yaml", "--case", case.id, "--json").run["episodes"][0]["score"] == 100
    assert len(server.asked[0].images) == 4 + 4 * len(reel.clips)
    assert "cup" not in " ".join([server.asked[0].system, *server.asked[0].texts])
    step = reel.clips["A"]
    frame = reel.world.snapshot(*dataclasses.astuple(step), 1.0, reel.world._camera_offset).photo()
    assert reel.world.misread_facts(frame, step.after) == []
    assert len(reel.world.misread_facts(frame, step.before)) == 1


def test_a_move_that_the_world_lacks_is_an_error(dualexam, write):
    text = CASES[0].file.with_name("trays.yaml").read_text().replace("move: 1", "mov: 1")
    assert "Did you mean 'move'" in dualexam("cases", "list", "--spec", write("my.yaml", text)).err
