"""Builds the results of a run of the revisit suite.

`audit verify` compares a bundle's report with this one word for word, so the report of stored grades must not change.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from dualexam.core import Analysis, Frozen, GradedRun
from dualexam.core.results import EpisodeResult, Figure, Table

from .scoring import EPSILON, by_family
from .spec import JUDGE, METRICS, RevisitOptions

_SOURCE_NOTE = (
    "Adapted from R2M-Bench (arXiv 2608.27328), not official. Overall is the gated NMR × 100, which is ours. The "
    "published NMR is not clipped, and leaves dropped videos out; only the full set has the paper's metrics."
)


class _Gain(Frozen):
    """One metric of one episode, as its grade stores it."""

    gated: float
    revisit: float | None = None
    """This and the two below are on the paper's pairs, so an episode without poses has none."""
    mg: float | None = None
    dr: float | None = None


class _Row(NamedTuple):
    """The figures of one metric, on one trajectory or averaged over all of them."""

    gated: float
    nmr: float | None
    mg: float | None
    dr: float | None
    revisit: float | None
    dropped: int


def analyse(run: GradedRun) -> Analysis:
    """Return the overall index, with tables by trajectory and by metric, and notes on any missing metric."""
    scores, cases = run.scores, run.categories
    played = {name: [each for case in own for each in run.scored(case) if each] for name, own in cases.items()}
    played = {name: own for name, own in played.items() if own}
    indices = {"overall": run.index(scores)}
    if not played:
        return Analysis(indices)
    rows = {name: _rows(own) for name, own in played.items()}
    every = [each for own in played.values() for each in own]
    names = dict.fromkeys(metric for own in rows.values() for metric in own)
    whole = {metric: _averaged([own[metric] for own in rows.values() if metric in own]) for metric in names}
    trajectories = [_trajectory(name, run.figure(scores, cases[name]), rows[name], own) for name, own in played.items()]
    if len(played) > 1:
        trajectories.append(_trajectory("all", run.figure(scores), whole, every))
    missing = list(dict.fromkeys(str(name) for each in every for name in _listed(each, "missing")))
    return Analysis(
        indices,
        [
            Table(
                title="Trajectories",
                columns=(
                    "trajectory",
                    "gated NMR × 100",
                    "published NMR",
                    "revisit SSIM",
                    "flow",
                    "travel",
                    "diagnoses",
                ),
                rows=tuple(trajectories),
                note="Flow is in pixels a frame, at a width of 832. Travel is the share of the commanded motion made.",
            ),
            _by_metric("Metrics", {"": whole}),
            *([_by_metric("Metrics by trajectory", rows)] if len(rows) > 1 else []),
        ],
        metrics=dict(_numbers(whole, rows)),
        notes=list(_notes(run, every, missing)),
        partial=f"without {', '.join(missing)}" if missing else "",
    )


def _rows(episodes: Sequence[EpisodeResult]) -> dict[str, _Row]:
    gains: dict[str, list[_Gain]] = {}
    for each in episodes:
        measured = each.details["metrics"]
        assert isinstance(measured, dict)
        for name in (name for name in METRICS if name in measured):
            gains.setdefault(name, []).append(_Gain.model_validate(measured[name]))
    rows = {}
    for name, own in gains.items():
        kept = [each for each in own if (each.dr or 0) > EPSILON]
        mg, dr = _mean([each.mg for each in kept]), _mean([each.dr for each in kept])
        nmr = None if mg is None or dr is None else mg / (dr + EPSILON)
        gated, revisit = fmean(each.gated for each in own), _mean([each.revisit for each in own])
        rows[name] = _Row(gated, nmr, mg, dr, revisit, sum(each.dr is not None for each in own) - len(kept))
    return rows


def _averaged(rows: Sequence[_Row]) -> _Row:
    gated, nmr, mg, dr, revisit, dropped = zip(*rows, strict=True)
    return _Row(fmean(gated), _mean(nmr), _mean(mg), _mean(dr), _mean(revisit), sum(dropped))


def _published(rows: dict[str, _Row]) -> float | None:
    return _mean(list(by_family({name: row.nmr for name, row in rows.items() if row.nmr is not None}).values()))


def _trajectory(
    name: str, gated: Figure, rows: dict[str, _Row], episodes: Sequence[EpisodeResult]
) -> tuple[str | Figure, ...]:
    diagnoses = Counter(each.labels["diagnosis"] for each in episodes).most_common()
    return (
        name,
        gated,
        Figure(value=_published(rows), digits=2),
        Figure(value=rows["ssim"].revisit if "ssim" in rows else None, digits=2),
        *(Figure(value=fmean(each.metrics[key] for each in episodes), digits=2) for key in ("flow", "travel")),
        ", ".join(f"{count} {diagnosis}" for diagnosis, count in diagnoses),
    )


def _by_metric(title: str, rows: dict[str, dict[str, _Row]]) -> Table:
    return Table(
        title=title,
        columns=("metric", "family" if "" in rows else "trajectory", "gated", "NMR", "MG", "DR", "revisit", "dropped"),
        rows=tuple(
            (
                name,
                trajectory or METRICS[name].family,
                *(Figure(value=value, digits=2 if place < 2 else 3) for place, value in enumerate(own[name][:-1])),
                Figure(value=own[name].dropped, digits=0),
            )
            for name in METRICS
            for trajectory, own in rows.items()
            if name in own
        ),
    )


def _numbers(whole: dict[str, _Row], by_trajectory: dict[str, dict[str, _Row]]) -> Iterator[tuple[str, float]]:
    for prefix, rows in {"": whole, **{f"{name}/": own for name, own in by_trajectory.items()}}.items():
        families = by_family({name: row.gated for name, row in rows.items()})
        named = {"gated_nmr": fmean(families.values()), "published_nmr": _published(rows), "families": len(families)}
        named |= {f"{family.replace(' ', '_')}/gated": value for family, value in families.items()}
        named |= {f"{name}/{key}": value for name, row in rows.items() for key, value in row._asdict().items()}
        yield from ((prefix + key, value) for key, value in named.items() if value is not None)


def _notes(run: GradedRun, episodes: Sequence[EpisodeResult], missing: Sequence[str]) -> Iterator[str]:
    options = RevisitOptions.of(run.info.options).revisit
    sample = f" PSNR and SSIM take every pair, and the others up to {options.pairs} of each type."
    diagnoses = Counter(each.labels["diagnosis"] for each in episodes if each.details.get("credit") == 0)
    yield _SOURCE_NOTE
    yield f"Metric set: {options.metrics}.{sample if options.pairs and not options.without_poses else ''}"
    if options.without_poses:
        yield (
            "No poses were given, so the camera's path was estimated from the pixels. Such runs are ranked apart, and "
            "have no published NMR. Travel is 1 if 40% of the first view left the frame."
        )
    if lost := diagnoses["does not return"]:
        yield f"{run.info.name}: {lost} of {len(episodes)} videos never come back to the first view, and score 0."
    if diagnoses["wrong way"]:
        yield (
            f"{run.info.name}: {diagnoses['wrong way']} of {len(episodes)} videos go the opposite way, and score 0. "
            "If you gave the poses, check `--convention`."
        )
    for name in missing:
        why = options.missing.get(name) or ("give --judge NAME" if name == JUDGE else "its weights were not loaded")
        yield f"{name} ({METRICS[name].family}) is missing, so the Overall is partial: {why.rstrip('.')}."
    if chained := sum(each.labels["rollout"].startswith("chained") for each in episodes):
        yield (
            f"{run.info.name}: {chained} of {len(episodes)} rollouts were chained from last frames only, "
            "so nothing that was out of view at a seam could be remembered."
        )
    if any(each.details["thinned"] for each in episodes):
        yield "In short rollouts, some revisit pairs were given up to leave frames for the baseline (ours)."


def _listed(episode: EpisodeResult, key: str) -> Sequence[object]:
    listed = episode.details[key]
    return listed if isinstance(listed, list) else ()


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
