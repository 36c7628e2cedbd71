import copy
import json
import unicodedata
from pathlib import Path

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import dualexam as api
from dualexam.core.plugins import shipped
from dualexam.loading.config import spec_schema
from dualexam.loading.specs import shipped_headings
from dualexam.loading.yaml_file import read_yaml

AGENT = (shipped("specs") / "minesweeper" / "clear-field.yaml").read_text()
WM = (shipped("specs") / "minesweeper" / "flags.yaml").read_text()
in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def load(text):
    Path("my.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return api.list_cases(spec="my.yaml")


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (AGENT, "instruction:", "instrucion:", "unknown key 'instrucion'. Did you mean 'instruction'?"),
        (AGENT, "track: agent", "track: Agent", "Did you mean 'agent'?"),
        (AGENT, "environment: minesweeper", "environment: minesweper", "Did you mean 'minesweeper'?"),
        (AGENT, "environment: minesweeper", "environment: none.py:World", "there is no file"),
        (AGENT, "category: games", "category: gmaes", "Did you mean 'games'?"),
        (AGENT, '"!state.exploded"', "!state.exploded", "in quotes"),
        (AGENT, "width: 9", "widht: 9", "Did you mean 'width'?"),
        (AGENT, "mines: 10", "mines: 80", "at most 16 mines"),
        (AGENT, "[reveal, flag,", "[reveal, flagg,", "Did you mean 'flag'?"),
        (AGENT, "steps: 80", "steps: 0", "greater than 0"),
        (AGENT, "steps: 80", "step: 80", "Did you mean 'steps'?"),
        (AGENT, "state.hidden_safe", "state.hiden_safe", "Did you mean 'hidden_safe'?"),
        (AGENT, "state.cleared_share", "state.cleared_share * 2", "Write 1.0 for 1"),
        (AGENT, "at_end:", "always:", "belongs under `constraints`"),
        (AGENT, "at_end:", "at_ned:", "Did you mean 'at_end'?"),
        (AGENT, '{id: no-blast, always: "!state.exploded"}', "{id: no-blast}", "exactly one of"),
        (AGENT, '"!state.exploded"', "!state.exploded ", "in quotes"),
        (AGENT, '"!state.exploded"', "\"action.name != 'flg'\"", "Did you mean 'flag'?"),
        (AGENT, "id: no-blast", "id: cleared", "two checks have the id"),
        (AGENT, "evidence: state", "evidence: probes", "can be state or files"),
        (AGENT, "evidence: state", "cases: 6", "given twice"),
        (AGENT, "[sweep]", "[swep]", "Did you mean 'sweep'?"),
        (WM, "recipe: flags", "recipe: flag", "Did you mean 'flags'?"),
        (WM, "recipe: flags", "recipee: flags", "Did you mean 'recipe'?"),
        (WM, "{recipe: flags, steps: 12}", "[{action: {name: flag, cel: A1}}]", "wrong arguments for flag"),
        (WM, "{recipe: flags, steps: 12}", "[{acton: {name: flag}}]", "Did you mean 'action'?"),
        (WM, "facts: stay", 'always: "!state.exploded"', "unknown field 'exploded'"),
        (WM, "facts: change", 'at_step: {step: 13, holds: "true"}', "past the last step"),
    ],
)
def test_a_wrong_spec_gives_file_line_and_what_to_do(text, old, new, message):
    line = text[: text.index(old)].count("\n") + 1
    with pytest.raises(api.InputError) as raised:
        load(text.replace(old, new))
    assert message in raised.value.message
    assert raised.value.file == "my.yaml"
    assert raised.value.line == line


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_how_a_file_was_saved_changes_no_case(encoding, newline):
    assert [case.hash for case in load(WM.replace("\n", newline).encode(encoding))] == [case.hash for case in load(WM)]


def test_spaces_and_accents_that_look_alike_change_no_case():
    composed = AGENT.replace("Reveal every", "R\u00e9v\u00e8le every")
    pasted = unicodedata.normalize("NFD", composed).replace(" ", "\u00a0")
    assert [case.hash for case in load(pasted)] == [case.hash for case in load(composed)]


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20))
MERGES = "m0: &m0 {x: 1}\n" + "".join(f"m{n + 1}: &m{n + 1} {{<<: [{f'*m{n}, ' * 9}]}}\n" for n in range(20))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BOMB, "limit of 50,000 values"),
        (MERGES, "limit of 50,000 values"),
        ("a: " + "[" * 100_000, "limit of 32"),
        ("a: &a [*a]", "limit of 32"),
        ("# padding\n" * 200_000, "limit of 1,000,000 bytes"),
        ("id: caf\xe9".encode("cp1252"), "Save it as UTF-8"),
        ("a:\n\tb: 1", "not tabs"),
        ("a: !!python/object/apply:os.getcwd []", "unknown tag"),
        ("a: 1\n---\nb: 2", "single document"),
        ("", "is empty"),
        ("- a", "top level"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_past_a_limit_or_not_yaml_is_refused_with_the_cause(content, message):
    with pytest.raises(api.InputError, match=message):
        load(content)


def test_no_is_a_string_and_anchors_merge(write):
    data = read_yaml(write("a.yaml", "a: &a {x: no, y: 2026-01-02}\nb: {<<: *a, x: 010}")).data
    assert data["a"] == {"x": "no", "y": "2026-01-02"}
    assert data["b"] == {"x": 10, "y": "2026-01-02"}


def test_a_hash_covers_what_a_case_is_and_not_how_it_is_written():
    def first(text):
        return min(load(text), key=lambda case: case.index)

    original = first(AGENT)
    assert first(AGENT.replace("cases: 5", "cases: 9  # more\nactions: default")).hash == original.hash
    assert first(AGENT.replace("steps: 80", "steps: 81")).hash != original.hash
    assert first(AGENT.replace("steps: 80", "steps: 81")).seed == original.seed
    assert original.model_copy(update={"environment_version": 2}).hash != original.hash
    assert original.model_copy(update={"split": "private"}).seed != original.seed


def test_every_shipped_spec_fits_the_schema_and_a_misspelt_one_does_not():
    validator = jsonschema.Draft202012Validator(spec_schema())
    for heading in shipped_headings():
        validator.validate(data := heading.read()[1].data)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data | {"goal": []}, spec_schema())


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3),
    max_leaves=5,
)


def loads_or_names_a_place(content):
    try:
        return bool(load(content))
    except api.InputError as error:
        return error.file == "my.yaml" and bool(error.message)


@in_one_folder
@given(st.sampled_from([AGENT, WM]), st.data(), values)
def test_any_value_anywhere_loads_or_is_refused_with_its_place(write, text, data, value):
    document = read_yaml(write("base.yaml", text))
    *parents, last = data.draw(st.sampled_from([place for place in document.lines if place]))
    edited = level = copy.deepcopy(document.data)
    for key in parents:
        level = level[key]
    level[last] = value
    assert loads_or_names_a_place(json.dumps(edited))


@in_one_folder
@given(
    st.integers(0, len(AGENT)),
    st.integers(0, 8),
    st.binary(max_size=3) | st.sampled_from([c.encode() for c in "{}[]:,&*!|>'\"%-?\n "]),
)
def test_any_slip_of_the_keyboard_loads_or_is_refused_with_its_place(start, length, typed):
    assert loads_or_names_a_place(AGENT[:start].encode() + typed + AGENT[start + length :].encode())


@in_one_folder
@given(st.permutations(range(13)), st.booleans())
def test_the_order_and_style_of_keys_change_no_hash(write, order, indented):
    items = list(read_yaml(write("base.yaml", AGENT)).data.items())
    shuffled = json.dumps(dict(items[index] for index in order), indent=2 if indented else None)
    assert [case.hash for case in load(shuffled)] == [case.hash for case in load(AGENT)]
