import itertools
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dualexam.core import Frozen, InputError
from dualexam.loading.conditions import UNREADABLE, ConditionError, check_condition, evaluate


class Cup(Frozen):
    colour: Literal["red", "blue"]
    level: float


class Table(Frozen):
    cups: list[Cup]
    named: dict[str, Cup]
    held: Cup | None
    count: int
    lit: bool


SCOPE = {"state": Table, "step": int}


@pytest.mark.parametrize(
    "source",
    [
        "state.count > 1 && state.lit",
        "state.cups.exists(c, c.level < 1 && c.colour == 'red')",
        "state.named['a'].level > 0 || state.named.b.level == 1",
        "state.held == null || state.held.colour != 'blue'",
        "double(state.count) / 2.0 < 1",
        "'state.nothing'.size() > 0 // state.nothing",
        "has(state.named.a) && math.abs(state.count) == 1",
    ],
)
def test_a_sound_condition_loads(source):
    assert check_condition(source, SCOPE) is None


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("state.cuont > 1", "Did you mean 'count'?"),
        ("state['cuont'] > 1", "Did you mean 'count'?"),
        ("state.cups[0].color == 'red'", "Did you mean 'colour'?"),
        ("state.cups.all(c, c.levl > 0)", "Did you mean 'level'?"),
        ("state.cups[state.cuont].level > 0", "Did you mean 'count'?"),
        ("state.held.colour == 'redd'", "Did you mean 'red'?"),
        ("stat.lit", "Did you mean 'state'?"),
        ("truth.lit", "unknown variable 'truth'"),
        ("state.count.size > 1", "single value"),
        ("state.count + 0.5 > 1.0", "Write 1.0 for 1"),
        ("state.lit == 'yes'", "no matching overload"),
        ("state.count", "true or false"),
        ("state.lit and state.lit", "Syntax error"),
        ("__import__('os')", "undeclared reference"),
    ],
)
def test_a_wrong_condition_is_refused_when_it_loads(source, message):
    with pytest.raises(InputError) as raised:
        check_condition(source, SCOPE)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("state.cells.A1 == 'flag'", True),
        ("state.cells[action.cell] == 'flag'", True),
        ("state.cells.B1 == 'flag'", None),
        ("state.cells['B1'] != 'flag'", None),
        ("state.cells.all(k, state.cells[k] != 'mine')", None),
        ("state.cells.all(k, state.cells[k] != 'flag')", False),
        ("state.cells.exists(k, state.cells[k] == 'flag')", True),
        ("state.cells.filter(k, state.cells[k] == 'flag').size() == 1", None),
        ("state.cells == truth.cells", None),
        ("state.cells.size() == 2 && has(state.cells.B1)", True),
        ("state.things.all(t, t == 1)", None),
        ("state.things[0] == 1", None),
    ],
)
def test_only_what_depends_on_an_unreadable_value_is_unknown(source, value):
    state = {"cells": {"A1": "flag", "B1": UNREADABLE}, "things": UNREADABLE}
    variables = {"state": state, "truth": {"cells": {"A1": "flag", "B1": "1"}}, "action": {"cell": "A1"}}
    assert evaluate(source, variables) is value


formulas = st.recursive(
    st.sampled_from(["state.a", "state.b", "state.c"]),
    lambda inner: (
        inner.map("!({})".format) | st.builds("({} {} {})".format, inner, st.sampled_from(["&&", "||"]), inner)
    ),
    max_leaves=6,
)


@given(formulas, st.fixed_dictionaries(dict.fromkeys("abc", st.sampled_from([True, False, UNREADABLE]))))
def test_a_known_result_holds_whatever_the_unreadable_values_were(source, state):
    result = evaluate(source, {"state": state})
    fillings = itertools.product(*([True, False] if value is UNREADABLE else [value] for value in state.values()))
    possible = {evaluate(source, {"state": dict(zip(state, values, strict=True))}) for values in fillings}
    assert possible == {result} or (result is None and UNREADABLE in state.values())


def test_whole_numbers_and_decimals_compare():
    assert evaluate("double(state.n) / 2.0 < 1 && state.n == 1.0", {"state": {"n": 1}}) is True


def test_any_other_error_is_not_unknown():
    with pytest.raises(ConditionError, match="Z9"):
        evaluate("state.cells.Z9 == 'flag'", {"state": {"cells": {"B1": UNREADABLE}}})
