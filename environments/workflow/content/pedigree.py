"""By Henderson's decomposition of the relationship matrix, which needs no order of birth."""

import numpy as np
from sheets import report, report_table, rows, slip

renamed = {row["old"]: row["new"] for row in rows("retags.csv")}


def latest(tag):
    return renamed.get(tag, tag) if slip("one-retag") or tag not in renamed else latest(renamed[tag])


book = {latest(row["tag"]): row for row in rows("studbook.csv")}
if slip("unknown-as-one-animal"):
    book |= {tag: {"sire": "", "dam": "", "status": "dead"} for tag in ("UNK", "WILD")}
tags = list(book)
halves = np.array([[(tag in (latest(row["sire"]), latest(row["dam"]))) / 2 for tag in tags] for row in book.values()])
descent, inbreeding = np.linalg.inv(np.eye(len(tags)) - halves), np.zeros(len(tags))
for _ in range(20):
    related = descent * (1 - halves**2 @ (1 + inbreeding)) @ descent.T
    inbreeding = related.diagonal() - 1
living = [index for index, row in enumerate(book.values()) if row["status"] == "living"]
report_table("inbreeding", {tags[index]: inbreeding[index] for index in living})
report(mean_kinship=related[np.ix_(living, living)].mean() / 2)
