"""Further tries with notes, and a config's own system prompt."""

import re

from loopback import players
from loopback.players import act


def learner(asked):
    """Gives up at once, unless its notes tell it to count."""
    if "write_notes" in str(asked.body["tools"]):
        return act(
            asked, "write_notes", notes=f"Count. I have been told {len(re.findall('Count', asked.system))} times."
        )
    return players.counter(asked) if "Count." in asked.system else act(asked, "finish")


def test_each_try_has_the_notes_of_the_one_before_and_only_the_first_is_the_score(counting, server, dualexam):
    server.policy = learner
    run = counting("--tries", 3, "--repeats", 2).run
    assert run["indices"]["case_weighted"]["value"] == 0
    (table,) = run["tables"]
    assert [row[1]["value"] for row in table["rows"]] == [0, 100, 100]
    assert [row[2] if row[2] == "-" else row[2]["value"] for row in table["rows"]] == [0, 0, "-"]
    third = [asked.system for asked in server.asked if "This is try 3" in asked.system]
    assert third
    assert all("told 1 times" in each and "told 0 times" not in each for each in third)
    assert run["usage"]["calls"] == len(server.asked)
    assert "Count. I have been told 0 times." in dualexam("transcript", "latest").out
    assert dualexam("audit", "export", "latest", "--out", "bundle").status == 0
    assert dualexam("audit", "verify", "bundle").status == 0


def test_an_agent_that_writes_notes_is_told_the_same_whether_it_passed_or_failed(counting, server):
    def requests_for_notes(policy):
        server.asked.clear()
        server.policy = lambda asked: learner(asked) if "write_notes" in str(asked.body["tools"]) else policy(asked)
        score = counting("--tries", 2, limit=1).run["episodes"][0]["score"]
        return score, [
            (each.system, each.last_text) for each in server.asked if "write_notes" in str(each.body["tools"])
        ]

    passed, failed = requests_for_notes(players.counter), requests_for_notes(lambda asked: act(asked, "finish"))
    assert passed[0] == 100
    assert failed[0] == 0
    assert passed[1] == failed[1] != []


def test_a_dry_run_counts_every_try(counting):
    once, thrice = (counting("--dry-run", "--tries", tries).json["plans"][0] for tries in (1, 3))
    assert thrice["calls"] == 3 * once["calls"]


def test_an_outside_agent_cannot_take_tries(dualexam, spec):
    refused = dualexam("agent", "--agent", "command:true", "--spec", spec("counter"), "--tries", 2)
    assert refused.status == 2
    assert "cannot be asked for notes" in refused.err


def test_two_system_prompts_are_sent_shown_and_compared(counting, server, dualexam):
    server.policy = learner
    plain, prompted = counting().run, counting(system_prompt="Count. <b>Carefully</b>.").run
    assert server.asked[-1].system.startswith("Count. <b>Carefully</b>.\n\n")
    assert "Your task" in server.asked[-1].system
    assert prompted["provenance"]["options"] == {"system_prompt": "Count. <b>Carefully</b>."}
    assert "Count. &lt;b&gt;Carefully" in dualexam("report", "--format", "html").out
    assert "100.0" in dualexam("compare", plain["id"], prompted["id"]).out
