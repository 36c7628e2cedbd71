import pytest

import dualexam as api
from dualexam.core import PLAYER
from dualexam.grading.readings import grade_readings, read_record
from dualexam.runtime.episode import Episode

GOAL = '{id: reached, at_end: "state.total == state.target", progress: "state.share"}'
RULE = '{id: not-over, never: "state.total > state.target"}'


@pytest.fixture
def graded(spec):
    def play(amounts, goal=GOAL, rule=RULE):
        (case,) = api.list_cases(spec=spec("counter", (GOAL, goal), (RULE, rule)), limit=1)
        with Episode(case) as episode:
            episode.begin()
            for amount in amounts:
                episode.act({PLAYER: {"name": "add", "amount": amount}})
            episode.act({PLAYER: {"name": "finish", "answer": "done"}})
        return grade_readings(episode.record, read_record(episode.record))

    return play


@pytest.mark.parametrize(
    ("form", "verdict", "step"),
    [
        ('at_end: "state.total == 6"', "pass", 4),
        ('at_end: "state.total == 3"', "fail", 4),
        ('ever: "state.total == 3"', "pass", 2),
        ('ever: "state.total == 2"', "fail", 4),
        ('ever: "state.total - prev.total == 3 && action.amount == 3 && step == 3"', "pass", 3),
        ('by_step: {step: 2, holds: "state.total >= 3"}', "pass", 2),
        ('by_step: {step: 2, holds: "state.total >= 4"}', "fail", 2),
        ('at_step: {step: 2, holds: "state.total == 1"}', "fail", 2),
        ('at_step: {step: 9, holds: "state.total == 6"}', "fail", 4),
        ('in_order: ["state.total == 1", "state.total == 6"]', "pass", 3),
        ('in_order: ["state.total == 6", "state.total == 1"]', "fail", 4),
        ('in_order: ["state.total == 3", "state.total == 3"]', "fail", 4),
        ("at_end: \"answer == 'done' && start.total == 0\"", "pass", 4),
    ],
)
def test_time_forms_give_a_verdict_and_the_step_that_settled_it(graded, form, verdict, step):
    result = graded([1, 2, 3], goal=f"{{id: goal, {form}}}")
    assert result.checks[1].verdict == verdict
    assert result.checks[1].step == step
    assert result.score == 100 * (verdict == "pass")


def test_progress_counts_from_the_start_and_goals_have_weights(graded):
    head_start = '{id: far, at_end: "state.total == 10", progress: "0.5 + double(state.total) / 20.0", weight: 3}'
    goals = f'{head_start}\n  - {{id: near, ever: "state.total == 1"}}'
    assert graded([], goal=goals).score == 0
    result = graded([1, 3], goal=goals)
    assert result.score == pytest.approx(100 * (3 * 0.4 + 1) / 4)
    assert result.success is False


def test_a_constraint_that_was_once_broken_makes_the_score_zero(graded):
    result = graded([1, 2], rule='{id: no-one, always: "state.total != 1"}')
    assert result.score == 0
    assert result.failed[0].check == "no-one"
    assert result.failed[0].step == 1


def test_a_refused_action_is_seen_as_invalid(graded):
    assert graded([1, 50], rule="{id: tidy, never: \"action.name == 'invalid'\"}").failed[0].step == 2


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        ('{id: idle, at_end: "state.total < 99"}', "holds at the start"),
        ('{id: broken, at_end: "1 / (state.total - 1) == 7"}', "divide by zero"),
    ],
)
def test_a_fault_of_the_spec_is_invalid_and_not_a_zero(graded, goal, reason):
    result = graded([1], goal=goal)
    assert result.outcome == "invalid"
    assert result.score is None
    assert reason in result.reason


@pytest.mark.parametrize(
    ("goal", "rule", "score"),
    [
        ("ever: action.amount > 1", "never: action.amount > 3", 100),
        ("ever: action.amount > 2", "always: action.amount <= 3", 0),
        ("ever: action.amount > 1", "always: action.amount <= 3 && answer.size() < 9", 100),
        ("at_end: int(answer) == 3", "never: step > 9", 0),
    ],
)
def test_an_absent_argument_or_an_answer_of_no_use_never_makes_an_episode_invalid(graded, goal, rule, score):
    assert graded([1, 2], f"{{id: goal, {goal}}}", f"{{id: rule, {rule}}}").score == score
