import csv
from pathlib import Path

import pytest

import dualexam as api

DATA = Path(__file__).parents[1] / "data"
CLEAN = """\
config,domain,category,cases,score
A,digital,web,74,29.5
A,digital,games,51,47
B,digital,web,74,1.25
B,digital,games,51,
"""


def paper(dualexam, track):
    runs = dualexam("report", "--scores", DATA / f"{track}-scores.csv", "--format", "json").json["runs"]
    expected = list(csv.DictReader((DATA / f"{track}-expected.csv").read_text().splitlines()))
    assert [run["config"] for run in runs] == [row["config"] for row in expected]
    assert {run["track"] for run in runs} == {track}
    return {run["config"]: (run, row) for run, row in zip(runs, expected, strict=True)}


def test_the_papers_agent_indices_and_ranks_come_out(dualexam):
    results = paper(dualexam, "agent")
    for run, row in results.values():
        for name in ("case_weighted", "equal_domain"):
            assert run["indices"][name]["value"] == pytest.approx(float(row[name]), abs=0.02)
    assert [index["rank"] for index in results["DeepSeek V4.1 Flash"][0]["indices"].values()] == [6, 2]


def test_the_papers_overall_comes_out_and_a_partial_model_is_not_ranked(dualexam):
    results = paper(dualexam, "wm")
    for run, row in results.values():
        assert run["indices"]["overall"]["value"] == pytest.approx(float(row["overall"]), abs=0.05)
        assert run["coverage"]["full"] == (row["coverage"] == "full")
    assert [run["indices"]["overall"]["rank"] for run, _ in results.values()] == [1, 2, 3, 4, 5, 6, None]
    assert not Path("results").exists()


def load(content, name="my scores.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return api.load_report(scores=name)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("29.5", '"29,5"'),
        "Table 3, as printed,,,,\n\n" + CLEAN + ",,,,\n\n",
        CLEAN.replace("config,domain", " Config , DOMAIN").replace("digital,web", "Digital, Web"),
        CLEAN.replace(",47\n", ",47%\n").replace(",\n", ",N/A\n").replace(",74,", ",74.0,"),
        "".join(f"note,{','.join(line.split(',')[::-1])}\n" for line in CLEAN.splitlines()),
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_result(content):
    assert load(content) == load(CLEAN)
    assert load(CLEAN).runs[0].indices["case_weighted"].value == pytest.approx((74 * 29.5 + 51 * 47) / 125)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("score", "scroe", 1, "Did you mean 'score'?"),
        ("29.5", "29,5", 2, "more cells than the header"),
        ("29.5", "129.5", 2, "from 0 to 100"),
        ("29.5", "inf", 2, "from 0 to 100"),
        ("A,digital,games,51", "A,digital,web,74", 3, "on line 2 too"),
        ("A,digital,games", "A,digital,gamess", 3, "Did you mean 'games'?"),
        ("A,digital,games", "A,digital,<b>games</b>", 3, "a row for every config"),
        ("A,digital,games", ",digital,games", 3, "has no config"),
        ("B,digital,web,74", "B,digital,web,75", 4, "has 74 cases"),
        ("A,digital,web,74", "A,digital,web,1.074", 2, "a thousand times"),
    ],
)
def test_a_wrong_table_names_the_line_and_the_cause(old, new, line, message):
    with pytest.raises(api.InputError) as raised:
        load(CLEAN.replace(old, new))
    assert raised.value.line == line
    assert message in raised.value.message


def test_a_path_may_start_at_home_and_names_stay_text(dualexam, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    load(CLEAN.replace("A,", "[/bold]\x1b[2JA,"))
    out = dualexam("report", "--scores", "~/my scores.csv").out
    assert "[/bold]" in out
    assert "\x1b" not in out


def test_an_empty_file_is_refused_as_having_no_header():
    with pytest.raises(api.InputError, match="found no header"):
        load("")
