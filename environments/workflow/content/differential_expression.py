"""By centring within batches, and the beta distribution of a partial correlation."""

import numpy as np
from scipy.special import betainc
from sheets import grouped, report, report_table, rows, slip

genes = [row for row in rows("counts.csv") if not row["gene"].startswith("__")]
samples = list(grouped(rows("runs.csv"), "sample").values())
counts = np.array([[sum(int(gene[run["run"]]) for run in runs) for runs in samples] for gene in genes])
sound = (counts.sum(axis=0) >= np.median(counts.sum(axis=0)) / 10) | slip("keep-the-failed-sample")
treated = np.array([runs[0]["condition"] == "treated" for runs in samples], float)[sound]
batch = np.array([runs[0]["batch"] * (not slip("no-batch")) for runs in samples])[sound]
kept = np.sort(counts[:, sound], axis=1)[:, -4] >= 10
names, counts = np.array([gene["gene"] for gene in genes])[kept], counts[kept][:, sound]

logs = np.log(counts[counts.min(axis=1) > 0])
factors = np.median(np.exp(logs - logs.mean(axis=1)[:, None]), axis=0)
if slip("scale-by-totals"):
    factors = counts.sum(axis=0) / counts.sum(axis=0).mean()
y = np.log2(counts / factors + 1)
for each in set(batch):
    treated[batch == each] -= treated[batch == each].mean()
    y[:, batch == each] -= y[:, batch == each].mean(axis=1)[:, None]
change = y @ treated / (treated @ treated)
p = betainc((len(batch) - len(set(batch)) - 1) / 2, 0.5, 1 - change**2 * (treated @ treated) / (y * y).sum(axis=1))
falling = np.argsort(-p)
adjusted = np.minimum.accumulate(p[falling] * len(p) / np.arange(len(p), 0, -1))
report_table("fold_changes", dict(zip(names, change, strict=True)))
report(significant=names[falling][adjusted < 0.05].tolist())
