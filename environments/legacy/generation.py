"""Draws a network, writes it as a package, and puts the faults into that package."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from string import Template
from typing import NamedTuple

import numpy as np

from dualexam.loading.yaml_file import read_yaml

from .._shared.workbench import TASK_FILE
from .solver import PREFIXES, steady_state
from .types import Initial, Link, Replacement, Scenario, Theme

_CONTENT = Path(__file__).with_name("content")
_HIDDEN_RUNS = 4
_LEAST_EFFECT = 3e-4
"""The least relative change that a mistyped constant makes, by itself, in a reading of the first archived run."""


class Checked(NamedTuple):
    """A scenario as the package takes it, and the readings that the correct package gives."""

    scenario: Mapping[str, object]
    readings: Mapping[str, float]


class Port(NamedTuple):
    """One case: the agent's files, the faults in them, and the hidden runs."""

    files: Mapping[str, str]
    readable: Sequence[Replacement]
    """The faults that a careful reader finds."""
    mistyped: Sequence[Replacement]
    """The faults that only the archive shows."""
    archive: Sequence[Checked]
    hidden: Sequence[Checked]
    bits: float
    """The base-2 logarithm of the number of places for the mistyped constants, for each archived reading."""


@cache
def content(name: str) -> str:
    """Return the text of a file in the `content` folder."""
    return (_CONTENT / name).read_text(encoding="utf-8")


@lru_cache(maxsize=16)
def draw_port(initial: Initial, seed: int) -> Port:
    """Return the case of a seed."""
    rng = np.random.default_rng(seed)
    network = _Network(rng, initial)
    scenarios = [network.draw_scenario(rng, closed=0) for _ in range(initial.runs)]
    archive = [network.check(scenario) for scenario in scenarios]
    hidden = [network.check(network.draw_scenario(rng, closed=3 * (run % 2))) for run in range(_HIDDEN_RUNS)]
    order = rng.permutation(initial.links).tolist()
    shared = [Replacement.model_validate(each) for each in read_yaml(_CONTENT / "faults.yaml").data.values()]
    readable = [shared[index] for index in rng.permutation(len(shared))[: initial.shared]]
    readable += [network.miswire(rng, order.pop()) for _ in range(initial.miswired)]
    mistyped: list[Replacement] = []
    while len(mistyped) < initial.constants:
        if fault := network.mistype(rng, order.pop(), scenarios[0]):
            mistyped.append(fault)
    sources = network.sources()
    for fault in (*readable, *mistyped):
        sources[fault.file] = sources[fault.file].replace(fault.right, fault.wrong)
    files = {
        TASK_FILE: network.fill("task.txt", constants=initial.constants),
        "archive.json": "[\n" + ",\n".join(json.dumps(run._asdict()) for run in archive) + "\n]\n",
        **{f"{initial.package}/{name}": text for name, text in sources.items()},
    }
    bits = math.log2(math.comb(initial.links, initial.constants)) / (initial.runs * initial.gauges)
    return Port(files, readable, mistyped, archive, hidden, bits)


class _Network:
    """A network of a ring through all nodes, and two more links from each."""

    def __init__(self, rng: np.random.Generator, initial: Initial) -> None:
        self.package, self.nodes = initial.package, initial.links // 3
        self.theme = theme = Theme.model_validate(read_yaml(_CONTENT / "themes.yaml").data[initial.package])
        self.parts = [theme.parts[node * len(theme.parts) // self.nodes] for node in range(self.nodes)]
        self.names = [f"{part}_{node:03}" for node, part in enumerate(self.parts)]
        ring = rng.permutation(self.nodes).tolist()
        pairs = list(zip(ring, ring[1:] + ring[:1], strict=True))
        self.ring = set(pairs)
        while len(pairs) < initial.links:
            source, target = len(pairs) % self.nodes, int(rng.integers(self.nodes))
            if source != target and (source, target) not in pairs and (target, source) not in pairs:
                pairs.append((source, target))
        self.links = [
            Link(*pair, theme.laws[rng.integers(len(theme.laws))], int(rng.integers(150, 1000)) / 1000)
            for pair in sorted(pairs)
        ]
        self.gauges = sorted(rng.choice(self.nodes, initial.gauges, replace=False).tolist())

    def draw_scenario(self, rng: np.random.Generator, closed: int) -> Scenario:
        fed = rng.choice(self.nodes, self.nodes // 3, replace=False).tolist()
        prefixes = [list(PREFIXES)[index % len(PREFIXES)] for index in range(len(fed) + 1)]
        supplies = [
            (node, float(f"{rng.uniform(0.3, 2) / PREFIXES[prefix]:.3g}"), prefix)
            for node, prefix in zip([*fed, fed[0]], prefixes, strict=True)
        ]
        # The ring stays open, so that every node is fed.
        spare = [number for number, link in enumerate(self.links) if (link.source, link.target) not in self.ring]
        shut = rng.choice(spare, closed, replace=False).tolist()
        return Scenario(supplies, round(rng.uniform(0.7, 1.6), 2), shut)

    def check(self, scenario: Scenario) -> Checked:
        levels = steady_state(self.nodes, self.links, scenario)
        given = {
            "supplies": [[self.names[node], amount, prefix] for node, amount, prefix in scenario.supplies],
            "loss_factor": scenario.loss_factor,
            "closed": [self._name(self.links[number]) for number in scenario.closed],
        }
        return Checked(given, {self.names[node]: float(f"{levels[node]:.10g}") for node in self.gauges})

    def mistype(self, rng: np.random.Generator, number: int, scenario: Scenario) -> Replacement | None:
        """Return a fault in a link's constant, or `None` if the readings would hardly show it.

        The wrong constant is in the range of the right ones, so that it does not stand out.
        """
        link = wrong = self.links[number]
        while not 1.2 < max(wrong.constant / link.constant, link.constant / wrong.constant) < 3:
            wrong = link._replace(constant=int(rng.integers(150, 1000)) / 1000)
        changed = [*self.links[:number], wrong, *self.links[number + 1 :]]
        before, after = (steady_state(self.nodes, links, scenario)[self.gauges] for links in (self.links, changed))
        if np.abs(after / before - 1).max() < _LEAST_EFFECT:
            return None
        return Replacement(file=self._file(link), right=self._code(link, link), wrong=self._code(link, wrong))

    def miswire(self, rng: np.random.Generator, number: int) -> Replacement:
        """Return a fault in which a link's code follows another law, or reads another node, than its docstring says."""
        link = self.links[number]
        if rng.random() < 0.5:
            others = [law for law in self.theme.laws if law != link.law]
            wrong = link._replace(law=others[rng.integers(len(others))])
        else:
            wrong = link._replace(source=link.source - 1 if link.source else 1)
        return Replacement(file=self._file(link), right=self._code(link, link), wrong=self._code(link, wrong))

    def sources(self) -> dict[str, str]:
        """Return the correct package's files, by their paths within it."""
        words = {
            "gauges": json.dumps([self.names[node] for node in self.gauges], indent=4),
            "parts": ", ".join(self.theme.parts),
        }
        names = sorted(file.name for file in (_CONTENT / "package").glob("*.txt"))
        sources = {name.replace(".txt", ".py"): self.fill(f"package/{name}", **words) for name in names}
        for link in self.links:
            sources.setdefault(self._file(link), self.fill("part.txt", part=self.parts[link.source]))
            sources[self._file(link)] += self._code(link, link)
        return sources

    def fill(self, name: str, /, **words: object) -> str:
        """Return a template from `content`, filled in with the theme's words and with `words`."""
        return Template(content(name)).substitute(
            words, package=self.package, about=self.theme.about, node=self.theme.node
        )

    def _name(self, link: Link) -> str:
        return f"{self.names[link.source]}_to_{self.names[link.target]}"

    def _file(self, link: Link) -> str:
        return f"{self.parts[link.source]}.py"

    def _code(self, documented: Link, coded: Link) -> str:
        return self.fill(
            "link.txt",
            name=self._name(documented),
            source=self.names[documented.source],
            target=self.names[documented.target],
            law=documented.law.name,
            read=self.names[coded.source],
            constant=f"{coded.constant:.3f}",
            code=coded.law.code,
        )
