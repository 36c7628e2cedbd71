from pathlib import Path

import pytest


@pytest.fixture
def own():
    return lambda name: f"{Path(__file__).parents[2] / 'fixtures/spread.py'}:{name}"


@pytest.fixture
def comparable():
    def of(run):
        episodes = [{key: value for key, value in episode.items() if key != "id"} for episode in run["episodes"]]
        counted = {key: value for key, value in run["usage"].items() if not key.startswith("estimated")}
        usage = counted | {"usd": round(run["usage"]["usd"], 9)}
        return run["status"], run["coverage"], run["indices"], run["categories"], usage, episodes

    return of
