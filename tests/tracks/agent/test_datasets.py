"""A file of questions as cases: reading it, asking it, and checking the answers."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
from loopback.players import act
from loopback.wire import Answer

import dualexam as api
from dualexam.media import images, video

ROWS = [
    {"question": "What is 2 + 2?", "answer": 4},
    {"question": 'Say "café",\nand no more.', "answer": "café"},
    {"question": "Half of 5; in decimals", "answer": 2.5},
]
SPEC = {
    "id": "quiz/mixed",
    "track": "agent",
    "category": "quiz",
    "dataset": "rows.jsonl",
    "instruction": "{{ row.question }}",
    "goals": [{"id": "right", "at_end": "answer == row.answer"}],
}


def as_jsonl(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def as_csv(rows, **dialect):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def knows(rows):
    return lambda asked: Answer(text=next(f"{row['answer']}\n" for row in rows if row["question"] == asked.last_text))


@pytest.fixture
def quiz(write):
    def make(rows=ROWS, **keys):
        write("rows.jsonl", rows if isinstance(rows, str) else as_jsonl(rows))
        return write("quiz.yaml", SPEC | keys)

    return make


@pytest.fixture
def ask(server, dualexam, write):
    def run(*flags, provider="openai", model=None, **config):
        write("model.yaml", {"name": "model", "agent": server.model(provider, **model or {}), **config})
        return dualexam("agent", "--config", "model.yaml", "--spec", "quiz.yaml", "--json", *flags)

    return run


def scores(finished):
    return [episode["score"] for episode in finished.run["episodes"]]


def test_forty_right_answers_from_a_csv_have_an_interval_above_90(write, ask, server, dualexam):
    rows = [{"question": f"What is {number} + 1?", "answer": number + 1} for number in range(40)]
    write("rows.csv", as_csv(rows))
    write("quiz.yaml", SPEC | {"dataset": "rows.csv"})
    server.policy = knows(rows)
    index = ask().run["indices"]["case_weighted"]
    assert index["value"] == 100
    assert index["low"] == pytest.approx(91.24, abs=0.01)  # Wilson's lower bound for 40 of 40.
    assert "dualexam's own" not in dualexam("report").out
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle", "--replay").status == 0


@pytest.mark.parametrize(
    ("provider", "model"),
    [("openai", {}), ("anthropic", {}), ("google", {}), ("openai-compatible", {}), ("openai", {"actions": "json"})],
)
def test_a_model_is_sent_the_question_and_nothing_else(quiz, ask, server, provider, model):
    quiz()
    server.policy = knows(ROWS)
    assert scores(ask(provider=provider, model=model)) == [100, 100, 100]
    assert sorted(asked.texts for asked in server.asked) == sorted([row["question"]] for row in ROWS)
    assert not any(asked.system or asked.body.get("tools") for asked in server.asked)


FORMS = {
    "rows.json": json.dumps(ROWS).encode(),
    "windows.jsonl": (as_jsonl(ROWS) + "\n\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "rows.csv": as_csv(ROWS).encode(),
    "excel.CSV": f"sep=;\r\n{as_csv(ROWS, delimiter=';')};\r\n".encode("utf-8-sig"),
    "titled.csv": f"My quiz,\n\n{as_csv(ROWS, quoting=csv.QUOTE_ALL)}".encode(),
    "spaced.csv": as_csv(ROWS).replace("question,answer", "question , answer").replace("?,4", "?, 4 ").encode(),
    "unicode.txt": as_csv(ROWS, delimiter="\t").replace("é", "e\u0301").encode("utf-16"),
}


@pytest.mark.parametrize("name", [*FORMS, "rows.parquet"])
def test_every_form_of_a_file_gives_the_same_cases(quiz, name):
    clean = [case.hash for case in api.list_cases(spec=quiz())]
    if name in FORMS:
        Path(name).write_bytes(FORMS[name])
    else:
        texts = [row | {"answer": str(row["answer"])} for row in ROWS]
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(texts), name)
    assert [case.hash for case in api.list_cases(spec=quiz(dataset=name))] == clean


NUMBER = {"goals": [{"id": "right", "at_end": "same_number(answer, row.answer)"}]}


@pytest.mark.parametrize(
    ("name", "text", "keys", "message"),
    [
        ("a.jsonl", '{"question": "a", "answer": 1}\n\n{"question": "b",\n', {}, "a.jsonl:3: not valid JSON"),
        ("a.jsonl", '{"question": "a", "answer": 1}\n{"question": "b"}', {}, "a.jsonl:2: its 'answer' is blank"),
        ("a.jsonl", '{"question": "a", "answer": 1}\n["b", 2]', {}, "a.jsonl:2: a row must be an object"),
        ("a.csv", 'question,answer\n"two\nlines",1\n,2\n', {}, "a.csv:4: its 'question' is blank"),
        ("a.csv", "question,answer\nred, or blue?,red\n", {}, "a.csv:2: this row has 3 cells"),
        ("a.csv", 'question,answer\n"open,1\nb,2\n', {}, "a.csv:2: not valid CSV"),
        ("a.csv", "question,answer\na,1\nb,n/a\n", NUMBER, "'n/a' holds no number"),
        ("a.csv", "question,answer,answer\na,1,2\n", {}, "a.csv:1: the column 'answer' is there twice"),
        ("a.csv", "question,answer\n", {}, "a.csv: has no rows"),
        ("a.csv", "Question,answer\na,1\n", {}, "unknown column 'question'. Did you mean 'Question'?"),
        ("a.csv", "question,answers\na,1\n", {}, "unknown field 'answer'. Did you mean 'answers'?"),
        ("a.csv", "question,answer\na,1\n", {"instruction": "{{ row.question"}, "not a valid template"),
        ("a.csv", "question,answer\na,1\n", {"instruction": "{{ ''.__class__ }}"}, "unsafe"),
        ("a.csv", "question,answer\na,1\n", {"cases": 5}, "For fewer, use --limit"),
        ("a.xlsx", "", {}, "is not a JSONL, JSON, CSV, TSV or Parquet file"),
        ("a.parquet", "text", {}, "cannot be read as Parquet"),
    ],
)
def test_a_bad_row_is_named_before_anything_is_spent(quiz, write, ask, server, name, text, keys, message):
    write(name, text)
    quiz(dataset=name, **keys)
    refused = ask()
    assert refused.status == 2
    assert message in refused.err
    assert server.asked == []


def test_a_row_is_text_and_never_a_template(quiz):
    rows = [{"question": "{{ 7 * 7 }} $x", "answer": "a", "items": ["one", "two"], "hint": ""}]
    template = "{{ row.question }}\n{{ row.items | lettered }}{% if row.hint %} Hint: {{ row.hint }}{% endif %}"
    (case,) = api.list_cases(spec=quiz(rows, instruction=template))
    assert case.instruction == "{{ 7 * 7 }} $x\nA) one\nB) two"


def test_related_rows_are_one_cluster(quiz):
    rows = [row | {"topic": topic} for row, topic in zip(ROWS, "aba", strict=True)]
    apart = api.list_cases(spec=quiz(rows))
    together = api.list_cases(spec=quiz(rows, dataset={"file": "rows.jsonl", "cluster": "topic"}))
    assert len({case.cluster for case in apart}) == 3
    assert together[0].cluster == together[2].cluster != together[1].cluster


def test_pictures_and_videos_are_sent_and_are_part_of_the_hash(quiz, ask, server, dualexam):
    red, blue = (np.full((64, 64, 3), colour, np.uint8) for colour in ((255, 0, 0), (0, 0, 255)))
    Path("media").mkdir()
    Path("media/a.png").write_bytes(images.encode(red).read())
    Path("media/b.mp4").write_bytes(video.encode([red, blue], 1).read())
    rows = [ROWS[0] | {"shown": "media\\a.png"}, ROWS[1] | {"shown": ["media/b.mp4"]}, ROWS[2]]
    spec = quiz(rows, dataset={"file": "rows.jsonl", "attachments": "shown"})
    server.policy = knows(ROWS)
    assert scores(ask()) == [100, 100, 100]
    assert sorted(len(asked.images) for asked in server.asked) == [0, 1, 2]
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle", "--replay").status == 0
    before = [case.hash for case in api.list_cases(spec=spec)]
    Path("media/a.png").write_bytes(images.encode(blue).read())
    assert [case.hash in before for case in api.list_cases(spec=spec)] == [False, True, True]
    Path("media/a.png").unlink()
    assert "rows.jsonl:1: cannot read" in ask().err


def test_the_controls_score_100_and_0(quiz, dualexam):
    assert dualexam("cases", "check", "--spec", quiz()).status == 0
    runs = dualexam("agent", "--spec", "quiz.yaml", "--agent", "oracle", "--agent", "noop", "--json").json["runs"]
    assert [run["indices"]["case_weighted"]["value"] for run in runs] == [100, 0]
    assert "What is 2 + 2?" in dualexam("cases", "show", "quiz/mixed/01", "--spec", "quiz.yaml").out


def test_a_run_resumes_over_the_same_rows_and_no_others(quiz, ask, server, dualexam):
    quiz()
    server.policy = knows(ROWS)
    assert ask("--budget-tokens", 1, "--concurrency", 1).run["status"] == "stopped"
    quiz([*ROWS[:2], ROWS[2] | {"answer": 3}])
    assert "1 of its rows, from row 3 on" in dualexam("resume", "latest", "--budget-tokens", 10**6).err
    quiz()
    assert scores(dualexam("resume", "latest", "--budget-tokens", 10**6, "--json")) == [100, 100, 100]
    assert len(server.asked) == 3


def test_a_function_gives_partial_credit_and_is_never_run_by_a_bundle(quiz, write, ask, server, dualexam):
    body = "    open('called', 'w').close()\n    return answer == row['answer'] or 0.25 * (answer == 'near')\n"
    write("check.py", f"def close(answer, row):\n{body}")
    quiz(goals=[{"id": "right", "evidence": "function", "at_end": "check.py:close"}])
    replies = dict(zip((row["question"] for row in ROWS), ("4", "near", "far"), strict=True))
    server.policy = lambda asked: Answer(text=replies[asked.last_text])
    assert scores(ask()) == [100, 25, 0]
    Path("called").unlink()
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle", "--replay").status == 0
    assert not Path("called").exists()


@pytest.mark.parametrize("body", ["return 'yes'", "return 7", "return None", "raise KeyError('x')"])
def test_a_broken_function_gives_no_score(quiz, write, dualexam, body):
    write("check.py", f"def broken(answer, row):\n    {body}\n")
    spec = quiz(goals=[{"id": "right", "evidence": "function", "at_end": "check.py:broken"}])
    run = dualexam("agent", "--agent", "oracle", "--spec", spec, "--json").run
    assert run["coverage"]["invalid"] == 3


def test_a_judge_is_shown_the_task_the_answer_and_the_question(quiz, ask, server, dualexam):
    quiz(goals=[{"id": "right", "evidence": "judge", "at_end": "Does it come to {{ row.answer }}?"}])

    def policy(asked):
        if not asked.form:
            return Answer(text="Four.")
        is_right = all(words in asked.last_text for words in ("2 + 2", "<given>\nFour.\n</given>", "come to 4?"))
        return act(asked, "verdict", reason="so", answer="yes" if is_right else "no")

    server.policy = policy
    assert "is graded by a judge" in ask().err
    assert ask("--dry-run", judge=server.model()).json["plans"][0]["calls"] == 6
    finished = ask(judge=server.model())
    assert scores(finished) == [100, 0, 0]
    assert finished.run["usage"]["calls"] == 6
    assert scores(dualexam("rescore", "latest", "--json")) == [100, 0, 0]
    assert len(server.asked) == 6
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle").status == 0


def test_a_corrected_spec_adds_a_grading_that_says_so(quiz, ask, server, dualexam):
    quiz()
    server.policy = lambda asked: Answer(text="The answer is 4.")
    assert scores(ask()) == [0, 0, 0]
    assert "left as it is" in dualexam("rescore", "latest", "--spec", "quiz.yaml").err
    goals = [{"id": "right", "at_end": "same_text(answer, row.answer)"}]
    refused = dualexam("rescore", "latest", "--spec", quiz(goals=goals, instruction="Quick: {{ row.question }}"))
    assert "only its grading can be corrected" in refused.err
    corrected = dualexam(
        "rescore", "latest", "--spec", quiz([*ROWS[:2], ROWS[2] | {"answer": 4}], goals=goals), "--json"
    )
    assert scores(corrected) == [100, 0, 100]
    assert corrected.run["episodes"][0]["labels"] == {"spec": "corrected after the run"}
    assert "corrected after the run, in 3 cases" in dualexam("report").out
    assert len(server.asked) == 3
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle").status == 0
    (ledger,) = Path("bundle").glob("runs/*/cases.json")
    entry = json.loads(ledger.read_text())["cases"][2]
    assert [each["grade"]["score"] for each in entry["attempts"][0]["gradings"]] == [0, 100]
    assert entry["case"]["corrects"]["row"]["values"]["answer"] == "2.5"
    assert ask().run["inventory"]["hash"] == corrected.run["inventory"]["hash"]
    assert "add --spec FILE" in dualexam("rescore", "latest").out


def test_recorded_answers_are_graded_and_ranked_apart(quiz, write, dualexam):
    write("answers.csv", "case,answer,model\n1,4,mine\nquiz/mixed/02,,mine\n")
    finished = dualexam("agent", "--spec", quiz(), "--agent", "replay:answers.csv", "--json")
    assert scores(finished) == [100, 0, None]
    assert "not-observed" in finished.run["group"]
    assert "have no row to replay" in finished.err
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert "origin not observed" in dualexam("audit", "verify", "bundle").out


def test_recorded_actions_are_taken_in_the_environment(spec, write, dualexam):
    (case,) = api.list_cases(spec=spec("counter"), limit=1)
    with case.start() as environment:
        actions = [{"name": "add", "amount": 1}] * environment.state().target
    write("played.jsonl", as_jsonl([{"case": case.id, "actions": actions}, {"case": case.id, "repeat": 2}]))
    flags = "--spec", spec("counter"), "--limit", 1, "--repeats", 2, "--json"
    assert scores(dualexam("agent", "--agent", "replay:played.jsonl", *flags)) == [100, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("case,answer\n1,4\n01,5\n", "answers.csv:3: quiz/mixed/01 is here twice"),
        ("case,answer\n0,4\n", "answers.csv:2: '0' is not a case's id"),
        ("case,answer\nother/quiz/01,4\n", "has no row for any of these cases"),
        ("id,answer\n1,4\n", "needs the column `case`"),
        ("case,actions\n1,flag\n", "answers.csv:2: actions"),
    ],
)
def test_a_bad_file_of_answers_is_refused(quiz, write, dualexam, text, message):
    write("answers.csv", text)
    refused = dualexam("agent", "--spec", quiz(), "--agent", "replay:answers.csv")
    assert refused.status == 2
    assert message in refused.err


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl", "task.py", "notes.md"])
def test_a_file_that_is_no_spec_is_told_what_is_taken(write, dualexam, name):
    write(name, as_jsonl(ROWS[:1]) if "json" in name else "question,answer\n")
    refused = dualexam("agent", "--agent", "noop", "--spec", name)
    assert "--spec takes a YAML spec" in refused.err
    assert (f"dataset: {name}" in refused.err) == name.startswith("rows")
