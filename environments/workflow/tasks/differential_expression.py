"""Differential gene expression, from read counts with batches and one failed sample."""

import numpy as np
from scipy.special import stdtr

from ..._shared.workbench import csv_table
from ..types import Problem

_GENES = 400
_BATCH = np.array([0] * 5 + [1] * 5 + [2] * 5)
_TREATED = np.array([0, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 1, 1, 1, 1])
_FAILED = 7


def make(rng: np.random.Generator) -> Problem:
    """Draw the counts, and compute the fold changes and the significant genes."""
    effect = (rng.random(_GENES) < 0.18) * rng.choice([-1, 1, 1, 1], _GENES) * rng.uniform(0.6, 2.5, _GENES)
    logs = rng.normal(6, 2.5, (_GENES, 1)) + np.outer(effect, _TREATED) + rng.normal(0, 0.6, (_GENES, 3))[:, _BATCH]
    depth = rng.uniform(0.6, 1.6, 15) * np.where(np.arange(15) == _FAILED, 0.02, 1)
    counts = rng.poisson(rng.gamma(30, 2**logs * depth / 30))
    runs = []
    for sample, number in enumerate(rng.permutation(15)):
        first = rng.binomial(counts[:, sample], 0.6)
        for reads in (first, counts[:, sample] - first) if sample % 3 == 0 else (counts[:, sample],):
            runs.append((reads, f"S{number + 1:02}", ("control", "treated")[_TREATED[sample]], _BATCH[sample] + 1))
    rng.shuffle(runs)
    names, genes = [f"run{number:02}" for number in range(len(runs))], np.array([f"G{n:03}" for n in range(_GENES)])
    rows = [(gene, *(run[0][index] for run in runs)) for index, gene in enumerate(genes)]
    rows += [(name, *rng.integers(20_000, 90_000, len(runs))) for name in ("__no_feature", "__ambiguous")]
    files = {
        "counts.csv": csv_table(",".join(["gene", *names]), rows),
        "runs.csv": csv_table(
            "run,sample,condition,batch", ((n, *run[1:]) for n, run in zip(names, runs, strict=True)), rng
        ),
    }

    counts = np.delete(counts, _FAILED, axis=1)
    kept = (counts >= 10).sum(axis=1) >= 4
    whole = counts[kept & counts.all(axis=1)]
    y = np.log2(counts[kept] / np.median(whole / np.exp(np.log(whole).mean(axis=1, keepdims=True)), axis=0) + 1)
    design = np.delete(np.column_stack([_TREATED, np.eye(3)[_BATCH]]), _FAILED, axis=0)
    fit, squares, *_ = np.linalg.lstsq(design, y.T)
    p = 2 * stdtr(10, -np.abs(fit[0]) / np.sqrt(squares / 10 * np.linalg.inv(design.T @ design)[0, 0]))
    largest = np.sort(p)[np.sort(p) < 0.05 * np.arange(1, len(p) + 1) / len(p)].max()
    changes = dict(zip(genes[kept].tolist(), fit[0], strict=True))
    return Problem(files, {"fold_changes": changes, "significant": frozenset(genes[kept][p <= largest].tolist())})
