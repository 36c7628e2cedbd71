"""Which of a run's episodes a list shows. The filter is in the address, so a link keeps it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from ...store import StoredEpisode
from .catalogue import Listed

Facet = Callable[[Listed, StoredEpisode], Iterable[str]]


def _outcomes(run: Listed, episode: StoredEpisode) -> Iterable[str]:
    grade = episode.grade
    if grade is None or grade.outcome != "scored":
        return (grade.outcome if grade else "unfinished",)
    return "scored", "succeeded" if grade.success else "failed"


FACETS: dict[str, Facet] = {
    "category": lambda run, episode: (run.cases[episode.key.case].spec.category,),
    "outcome": _outcomes,
    "ending": lambda run, episode: (episode.grade.ending,) if episode.grade else (),
    "check": lambda run, episode: [each.check for each in episode.grade.failed] if episode.grade else (),
}


@dataclass(frozen=True)
class Filter:
    chosen: dict[str, str]
    """By facet; `case` is a part of the case's id."""

    @classmethod
    def of(cls, query: Mapping[str, str]) -> "Filter":
        return cls({name: query[name] for name in (*FACETS, "case") if query.get(name)})

    def episodes(self, run: Listed) -> list[StoredEpisode]:
        part = self.chosen.get("case", "").strip().lower()
        episodes = [episode for episode in run.episodes.values() if part in episode.key.case]
        for name in self.chosen.keys() & FACETS:
            episodes = [episode for episode in episodes if self.chosen[name] in FACETS[name](run, episode)]
        return episodes

    def options(self, run: Listed) -> dict[str, dict[str, int]]:
        """Each facet's values, with how many episodes of the chosen category have each."""
        within = Filter({"category": self.chosen["category"]} if "category" in self.chosen else {}).episodes(run)
        options = {}
        for name in ("outcome", "ending", "check"):
            counts = Counter(value for episode in within for value in FACETS[name](run, episode))
            counts.update({self.chosen[name]: 0} if name in self.chosen else {})
            options[name] = dict(sorted(counts.items()))
        return options
