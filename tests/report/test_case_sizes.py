"""The recorded sizes of the shipped cases, which spare a dry run from playing them."""

import json
from pathlib import Path

import numpy as np
import pytest

from dualexam import list_cases
from dualexam.core.screen import Viewing
from dualexam.media import images, video
from dualexam.providers.context import Context, as_sent, estimate_tokens
from dualexam.report import estimate
from dualexam.report.estimate import measured_size, recorded_sizes, size_key


def test_every_spec_of_the_default_exam_has_a_recorded_size():
    """If this fails, run benchmarks/case_sizes.py."""
    firsts = [case for case in list_cases("agent") if case.index == 1]
    assert [case.id for case in firsts if size_key(case) not in recorded_sizes("agent")] == []


@pytest.mark.parametrize("category", ["minesweeper", "commons", "crates"])
def test_a_recorded_size_is_what_playing_gives(category):
    (case,) = list_cases("agent", category=category, limit=1)
    assert recorded_sizes("agent")[size_key(case)] == measured_size(case, Viewing())


@pytest.mark.parametrize("limits", [Context(), Context(images=6), Context(image_side=200, clip_fps=2, images=500)])
def test_a_size_gives_the_tokens_that_would_be_sent_under_any_limits(limits, write):
    frames = [np.full((280, 560, 3), shade, np.uint8) for shade in range(48)]
    Path("a.png").write_bytes(images.encode(frames[0]).read())
    Path("b.mp4").write_bytes(video.encode(frames, 4).read())
    write("rows.jsonl", json.dumps({"shown": ["a.png", "b.mp4"]}))
    spec = {"id": "quiz/rows", "track": "agent", "category": "quiz", "instruction": "What is shown?"}
    spec |= {
        "dataset": {"file": "rows.jsonl", "attachments": "shown"},
        "goals": [{"id": "a", "at_end": "answer == ''"}],
    }
    (case,) = list_cases(spec=write("quiz.yaml", spec))
    sent = estimate_tokens(as_sent(case.row.attachments, limits))
    assert measured_size(case, Viewing()).observation_tokens(limits, None) == pytest.approx(sent, abs=25)


def test_a_dry_run_of_shipped_cases_plays_none_and_prices_them_all(dualexam, write, server, monkeypatch):
    monkeypatch.setattr(estimate, "measured_size", None)
    write("model.yaml", {"agent": server.model(price={"input": 1, "output": 1})})
    (plan,) = dualexam("agent", "--config", "model.yaml", "--suite", "quick", "--dry-run", "--json").json["plans"]
    assert (plan["episodes"], plan["left_out"]) == (100, [])
    assert 100 < plan["calls"] < plan["most_calls"]
    assert plan["usd"] > 0
