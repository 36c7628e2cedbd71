"""The helpers with which conditions find an answer in a reply."""

import pytest

from dualexam.loading.conditions import ConditionError, evaluate


def holds(condition, answer, right=None):
    try:
        return evaluate(condition, {"answer": answer, "row": {"right": right}})
    except ConditionError:
        return False


@pytest.mark.parametrize(
    ("reply", "right", "is_right"),
    [
        ("paris.", "Paris", True),
        ("Let me think.\n\n**Answer:** *Paris*", "Paris", True),
        ("It could be Lyon, but the answer is Paris.", "Paris", True),
        ("The answer is Lyon. No, wait. The answer is:\nParis", "Paris", True),
        ("Lyon? <answer>Paris</answer> Done.", "Paris", True),
        (r"So $\boxed{\text{Paris}}$", "Paris", True),
        ("The Hague", "Hague", True),
        ("NYC", ["New York", "NYC"], True),
        ("Paris or Lyon", "Paris", False),
        ("Not Paris", "Paris", False),
        ("C", "C++", False),
        ("5", "-5", False),
        ("3.5", "35", False),
        ("vitamin", "vitamin A", False),
        ("?", "!", False),
        ("", "Paris", False),
    ],
)
def test_same_text(reply, right, is_right):
    assert holds("same_text(answer, row.right)", reply, right) is is_right


@pytest.mark.parametrize(
    ("reply", "is_right"),
    [("The capital is Paris, of course.", True), ("A Parisian suburb", False), ("Paris? The answer is Lyon.", False)],
)
def test_contains_text(reply, is_right):
    assert holds("contains_text(answer, row.right)", reply, "Paris") is is_right


@pytest.mark.parametrize(
    ("reply", "right", "is_right"),
    [
        ("She has 3 + 4 = 7 apples.", "7", True),
        ("The answer is 42 (6 × 7).", "42", True),
        ("Answer: 6 × 7 = 42", "42", True),
        ("The answer is 18 eggs, over 2 days.", "18", True),
        ("It costs $1,250.50.", "1250.5", True),
        ("1 000 000", "1e6", True),
        ("3,5", "3.5", True),
        ("0.125", "0,125", True),
        (r"\boxed{-\frac{1}{2}}", "-0.5", True),
        ("1/3", "0.3333333333333333", True),
        ("\u22125", "-5", True),
        ("10-5", "-5", False),
        ("-5", "5", False),
        ("123456789012345678901", "123456789012345678902", False),
        ("7 or maybe 8", "7", False),
        ("seven", "7", False),
        ("1e999999999", "7", False),
    ],
)
def test_same_number(reply, right, is_right):
    assert holds("same_number(answer, row.right)", reply, right) is is_right


def test_a_number_may_have_a_tolerance():
    assert holds("same_number(answer, 3.14159, 0.01)", "about 3.14")
    assert not holds("same_number(answer, 3.14159, 0.001)", "about 3.14")


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("b", "B"),
        ("(c)", "C"),
        ("**B**", "B"),
        ("B) A cat", "B"),
        ("I think it is D.", "D"),
        ("A is correct", "A"),
        ("A) is wrong, and B) too.\nThe answer is C, not D.", "C"),
        ("A fails.\nB fails.\nSo it is (C).", "C"),
        ("ANSWER: C. Vitamin D", "C"),
        ("A or B", None),
        ("The answer is (A) or (B)", None),
        ("Answer: A, B, C, D", None),
        ("A cat sat here", None),
        ("I do not know", None),
    ],
)
def test_choice(reply, letter):
    chosen = [each for each in "ABCDI" if holds("same_choice(answer, row.right)", reply, each)]
    assert chosen == ([letter] if letter else [])


def test_a_choice_may_be_given_by_its_text():
    condition = "same_choice(answer, row.right, ['red', 'green', 'blue'])"
    assert holds(condition, "Green.", "B")
    assert holds(condition, "B", "green")
    assert not holds(condition, "blue", "B")


def test_a_costly_condition_has_the_helpers_too():
    assert holds("answer.split(',').all(part, same_number(part, 2))", "2, 2.0, 4/2")
