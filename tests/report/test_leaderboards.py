import csv
import io
from html.parser import HTMLParser
from pathlib import Path

import pytest
from loopback import Answer, error, players
from markdown_it import MarkdownIt

import dualexam as api

pytestmark = pytest.mark.usefixtures("reuse_frame_readings")

SCORES = Path(__file__).parents[1] / "data" / "agent-scores.csv"
NASTY = '=1+1 | <script>x</script> [a](b) *"c"*'


def quits(asked):
    return Answer([("finish", {})])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.texts.append(data.strip())


def test_compare_pairs_the_cases_that_both_scored_and_lists_those_that_flipped(server, counting, dualexam, spec):
    both = ["--spec", spec("flashes")]
    server.policy = lambda asked: quits(asked) if asked.images else players.counter(asked)
    partly = counting(*both, limit=6).run["id"]
    oracle, noop = (counting(*both, "--agent", name, limit=7).run["id"] for name in ("oracle", "noop"))
    pairs = dualexam("compare", oracle, partly, noop, "--json").json["pairs"]
    assert [pair["configs"] for pair in pairs] == [["oracle", "model"], ["oracle", "noop"], ["model", "noop"]]
    first = pairs[0]
    assert first["cases"] == 6
    assert first["left_out"] == 1
    assert {name: each["value"] for name, each in first["categories"].items()} == {"mathematics": 0, "sequencing": 100}
    assert [each["value"] for each in first["indices"].values()] == pytest.approx([100 * 3 / 13, 50])
    assert [flip["case"] for flip in first["flipped"]] == [f"flashes/count/0{n}" for n in (1, 2, 3)]
    widest = pairs[1]["indices"]["equal_domain"]
    assert widest["p_holm"] == pytest.approx(min(1, 3 * widest["p"]))
    assert "100% vs 0%" in dualexam("compare", oracle, partly).out


def test_compare_refuses_runs_that_have_nothing_in_common(dualexam):
    commands = (
        ["agent", "--agent", "noop", "--case", "minesweeper/*/01"],
        ["agent", "--agent", "noop", "--case", "minesweeper/*/02"],
        ["wm", "--generator", "frozen", "--scenario", "minesweeper"],
    )
    one, other, drawn = (dualexam(*command, "--limit", 1, "--json").run["id"] for command in commands)
    for runs, message in (
        ([one, other], "no case in common"),
        ([one, drawn], "different kinds"),
        ([one, one], "two or more"),
    ):
        done = dualexam("compare", *runs)
        assert done.status == 2
        assert message in done.err


def test_repeats_give_pass_k_and_the_spread_between_them(server, counting, dualexam):
    def policy(asked):
        is_first_episode = asked.body["prompt_cache_key"] == server.asked[0].body["prompt_cache_key"]
        return quits(asked) if is_first_episode else players.counter(asked)

    server.policy = policy
    repeats = counting("--repeats", 2).run["repeats"]
    assert repeats["pass_k"] == [0.75, 0.5]
    assert repeats["spread"]["case_weighted"] == pytest.approx(50 / 2**0.5)
    assert "pass^2 50%" in dualexam("report").out


def test_refusals_blocks_and_episodes_with_no_valid_action_are_shown_together(server, counting, dualexam):
    answers = [
        Answer(text="No.", stop="refusal"),
        error(400, code="content_policy_violation"),
        Answer(text="Hm."),
        Answer([("finish", {})]),
    ]
    server.policy = lambda asked: answers[len(server.asked) - 1]
    counting(limit=4, concurrency=1, episode_budget={"steps": 1})
    for form in ("table", "html"):
        assert "1 blocked, 1 no_valid_action, 1 refusal" in dualexam("report", "--format", form).out


def test_rank_changes_are_shown_and_score_rows_stand_apart_from_runs(dualexam):
    dualexam("agent", "--agent", "noop", "--category", "minesweeper", "--limit", 1)
    lines = dualexam("report", "latest", "--scores", SCORES, "--format", "md").out.splitlines()
    assert "| DeepSeek V4.1 Flash | 18.3 | 6 | 23.2 | 2 (+4) | 1088/1088 |" in lines
    assert sum(line.startswith("## Agent track") for line in lines) == 2
    assert any("no score is comparable with a paper's" in line for line in lines)


def test_markdown_gives_each_category_with_the_runs_side_by_side(dualexam):
    cases = ("--case", "minesweeper/small-field/*", "--case", "haggle/deadline/01")
    dualexam("agent", "--agent", "oracle", "--agent", "noop", *cases)
    assert dualexam("report", "--format", "md").out.split("### Categories\n\n")[1].splitlines()[:4] == [
        "| domain | category | cases | oracle | noop |",
        "|---|---|---:|---:|---:|",
        "| digital | games | 2 | 100.0 | 0.0 |",
        "| social | coordination | 1 | 100.0 | 0.0 |",
    ]


def test_a_name_in_brackets_is_no_markup_in_a_printed_reports_headers():
    config = {"name": "[/mine]", "agent": "noop"}
    report = api.run("agent", config=config, case=["minesweeper/small-field/01", "haggle/deadline/01"])
    assert ["domain", "category", "cases", "[/mine]"] in map(str.split, str(report).splitlines())


def test_names_stay_text_in_every_format(server, counting, dualexam):
    server.policy = quits
    run = counting("--tag", f"step={NASTY}", name=NASTY).run
    counting("--agent", "oracle")
    outputs = {form: dualexam("report", "--format", form, "--trend", "step").out for form in ("csv", "md", "html")}
    row, control = csv.DictReader(io.StringIO(outputs["csv"]))
    assert row["config"] == f"'{NASTY}"
    assert row["tag_step"] == f"'{NASTY}"
    assert control["control"] == "True"
    assert float(row["case_weighted_high"]) == run["indices"]["case_weighted"]["high"]
    for html in (outputs["html"], MarkdownIt().enable("table").render(outputs["md"])):
        page = Page(html)
        assert NASTY in page.texts
        assert "Controls" in page.texts
        assert not {"script", "a", "em", "link", "img"} & set(page.tags)
        assert not {"src", "href"} & page.attributes


def test_a_trend_follows_a_tag_in_numeric_order(server, counting, dualexam):
    for step, policy in ((1000, players.counter), (200, quits), (0, quits)):
        server.policy = policy
        counting("--tag", f"step={step}")
    (trend,) = dualexam("report", "--trend", "step", "--json").json["trends"]
    assert [(point["position"], point["index"]["value"]) for point in trend["points"]] == [(0, 0), (0.2, 0), (1, 100)]
    assert Page(dualexam("report", "--trend", "step", "--format", "html").out).tags.count("circle") == 3
    assert dualexam("report", "--trend", "step").out.count("---o") == 1
    assert "Did you mean 'step'?" in dualexam("report", "--trend", "steps").err
