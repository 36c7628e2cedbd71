"""Atari 2600 games in the Arcade Learning Environment, under the protocol of the DQN papers."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean, median, stdev
from typing import Any

import gymnasium
from pydantic import Field, PositiveInt

from dualexam.core import Benchmark, Frozen, GradedRun, Observation, Text
from dualexam.core.base import JsonObject
from dualexam.core.errors import install_hint
from dualexam.core.results import Figure, Table
from dualexam.loading.yaml_file import read_yaml

from .adapters import Game, enlarged

_EPISODES, _FRAMES, _NO_OPS = 30, 108_000, 30


class Cartridge(Frozen):
    """Which game to play, and how."""

    game: str = Field(default="Pong", pattern=r"^[A-Za-z0-9]+$")
    frames: PositiveInt = Field(default=4, description="The number of frames for which each action is held.")
    worst: float | None = Field(default=None, description="What an unfinished game counts as, if points can be lost.")


class Points(Frozen):
    """The state of a game."""

    points: float = 0.0
    counted: float = 0.0
    """The points that count if play stops here."""


class Atari(Game):
    """One whole game, with all its lives."""

    version = 1
    Initial, State = Cartridge, Points
    package, extra = "ale-py", "atari"
    initial: Cartridge
    _game: Any = None

    def begin(self) -> None:
        import ale_py

        self.close()
        ale_py.ALEInterface.setLoggerMode(ale_py.LoggerMode.Error)
        plain = {"frameskip": 1, "repeat_action_probability": 0.0, "max_num_frames_per_episode": _FRAMES}
        console: Any = gymnasium.make(f"ALE/{self.initial.game}-v5", **plain)  # type: ignore[arg-type]
        height, width = console.observation_space.shape[:2]
        self._game = gymnasium.wrappers.AtariPreprocessing(
            console, noop_max=_NO_OPS, frame_skip=self.initial.frames, screen_size=(width, height), grayscale_obs=False
        )
        self._pixels, _ = self._game.reset(seed=self.np_random_seed)
        self.names, self._points = [name.lower() for name in console.unwrapped.get_action_meanings()], 0.0

    def rules(self, seat: str) -> str:
        held = f"Each action is held for {self.initial.frames} frames, of 60 in a second."
        return f"You play {self.initial.game} on an Atari 2600. The actions are: {', '.join(self.names)}. {held}"

    def observe(self, seat: str) -> Observation:
        return Text(text=f"Points: {self._points:g}"), enlarged(self._pixels, 3)

    def advance(self, index: int) -> None:
        self._pixels, reward, terminated, truncated, _ = self._game.step(index)
        self._points, self.terminated = self._points + float(reward), bool(terminated or truncated)

    def state(self) -> Points:
        worst = None if self.terminated else self.initial.worst
        return Points(points=self._points, counted=self._points if worst is None else worst)

    def close(self) -> None:
        game, self._game = self._game, None
        if game:
            game.close()


@cache
def _games() -> dict[str, dict[str, float]]:
    return dict(read_yaml(Path(__file__).with_name("atari.yaml")).data)


def mean_with_interval(values: list[float]) -> Figure:
    """Return a mean with Student's 95% interval."""
    from scipy.special import stdtrit

    if (count := len(values)) < 2:
        return Figure(value=values[0], count=1, digits=2)
    mean, half = fmean(values), float(stdtrit(count - 1, 0.975)) * stdev(values) / math.sqrt(count)
    return Figure(value=mean, low=mean - half, high=mean + half, count=count, digits=2)


class AtariBenchmark(Benchmark):
    """The 26 games of Atari 100k, with 30 episodes each."""

    title = "The Arcade Learning Environment"
    makers = "Bellemare and others, and is kept by the Farama Foundation"
    source = "https://github.com/Farama-Foundation/Arcade-Learning-Environment"
    licence = "GPL-2.0"
    package, version = Atari.package, "0.12.1"
    install = install_hint("atari")
    differences = (
        "It has the 26 games of Atari 100k, with up to 30 no-op frames at the start and no sticky actions. The agent "
        "sees the enlarged screen in colour, and is told the game's name and its points."
    )

    def specs(self) -> Iterator[JsonObject]:
        for game, known in _games().items():
            share = f"(state.counted - ({known['random']})) / {known['human'] - known['random']:.1f}"
            yield {
                "id": f"atari/{game.lower()}",
                "track": "agent",
                "category": "atari",
                "environment": "atari",
                "cases": _EPISODES,
                "per_cluster": 1,
                "initial": {"game": game, "worst": known.get("worst")},
                "instruction": "Play the game to its end, and score as many points as you can.",
                "budget": {"steps": _FRAMES // Cartridge().frames},
                "goals": [{"id": "human", "at_end": f"{share} >= 1.0", "progress": f"step == 0 ? 0.0 : {share}"}],
                "metrics": {"points": "state.counted"},
            }

    def official(self, run: GradedRun) -> Table:
        points: dict[str, list[float]] = {}
        for case in run.cases:
            for episode in filter(None, run.scored(case)):
                points.setdefault(str(case.spec.initial["game"]), []).append(episode.metrics["points"])
        known = _games()
        shares = {
            game: 100 * (fmean(own) - known[game]["random"]) / (known[game]["human"] - known[game]["random"])
            for game, own in points.items()
        }
        rows: list[tuple[str | Figure, ...]] = [
            (game, mean_with_interval(points[game]), Figure(value=shares[game])) for game in sorted(points)
        ]
        for name, average in (("mean", fmean), ("median", median)):
            rows.append((name, "", Figure(value=average(shares.values()) if shares else None)))
        note = "0 is random play and 100 a person's. The index above keeps each episode between the two."
        return Table(title="Atari", columns=("game", "points", "human-normalised"), rows=tuple(rows), note=note)
