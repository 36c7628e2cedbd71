"""A failed check says in the terminal what was wanted and what was there."""

import pytest
from loopback import Answer

GOAL = 'at_end: "state.total == state.target"'


@pytest.mark.parametrize(
    ("check", "wanted", "found"),
    [
        ('at_end: "state.total == 7"', "at the end, that `state.total == 7`.", "at step 1, state.total was 0."),
        (
            'ever: "state.target > 0 && (state.total > 1 && step > 0)"',
            "at some step, that `state.target > 0 &&",
            "at step 1, `(state.total > 1 && step > 0)` did not hold: state.total was 0, step was 1.",
        ),
        (
            'at_end: "[1, 2].exists(each, each == state.total)"',
            "at the end, that `[1, 2].exists(",
            "at step 1, state.total was 0.",
        ),
        (
            'in_order: ["state.total == 2", "state.total == 3"]',
            "in this order, that `state.total == 2`, then `state.total == 3`.",
            "condition 1 of 2 never held in its turn; at step 1, state.total was 0.",
        ),
    ],
)
def test_a_condition_is_given_with_the_values_that_it_read(counting, server, dualexam, check, wanted, found):
    server.policy = lambda asked: Answer([("finish", {})])
    assert counting(limit=1, edits=[(GOAL, check)]).run["episodes"][0]["score"] == 0
    for command in ("report", "transcript"):
        printed = dualexam(command, "latest").out
        assert wanted in printed
        assert found in printed


def test_a_judged_failure_gives_the_question_both_answers_and_the_reason(server, dualexam, write):
    verdict, finish = ("verdict", {"reason": "It is in Spain", "answer": "no"}), ("finish", {"answer": "Madrid"})
    server.policy = lambda asked: Answer([finish if len(server.asked) == 1 else verdict])
    write("rows.jsonl", '{"country": "France"}\n')
    goal = {"id": "right", "at_end": "Is it in {{ row.country }}?", "evidence": "judge"}
    spec = {"id": "cities", "track": "agent", "category": "geography", "dataset": "rows.jsonl", "goals": [goal]}
    write("cities.yaml", spec | {"instruction": "Name a city in {{ row.country }}."})
    write("model.yaml", {"agent": server.model(), "judge": server.model()})
    ran = dualexam("agent", "--config", "model.yaml", "--spec", "cities.yaml")
    assert ran.status == 0, ran.err
    for printed in (ran.out, dualexam("transcript", "latest").out):
        assert 'at the end, a yes to "Is it in France?".' in printed
        assert 'the agent answered "Madrid", and the judge answered no: It is in Spain' in printed
