"""Finds each gene's change per cell, after testing the libraries against their controls."""

import numpy as np
from sheets import report_table, rows, slip


def column(records, name):
    return np.array([row[name] for row in records])


def numbers(records, name):
    return np.array([float(row[name] or "nan") for row in records])


def matrix(name):
    return {first: np.array(rest, float) for first, *rest in (row.values() for row in rows(name))}


sheet, features = rows("libraries.csv"), rows("features.csv")
names, content, kind = column(sheet, "library").tolist(), column(sheet, "content"), column(features, "kind")
counts = np.array(list(matrix("counts.csv").values())).T
bias = numbers(sheet, "three_prime_bias")

genotypes, usable, strangers = matrix("genotypes.csv"), content == "culture", []
for name, shares in matrix("alleles.csv").items():
    row = names.index(name)
    misfit = {donor: np.abs(shares - copies / 2).mean() for donor, copies in genotypes.items()}
    if min(misfit.values()) > 0.035:
        usable[row] = slip("mixed-libraries")
    elif misfit[sheet[row]["donor"]] > 0.035:
        strangers.append(row)
if not slip("swapped-libraries"):
    counts[strangers], bias[strangers] = counts[strangers[::-1]], bias[strangers[::-1]]

length, gc, spikes = numbers(features, "kilobases"), numbers(features, "gc"), kind == "spike-in"
recovered = np.log(counts[:, spikes] / numbers(features, "amount_per_ul")[spikes])
if not slip("gc-bias"):
    counts = counts / np.exp(np.outer(np.polyfit(gc[spikes], recovered.T, 1)[0], gc))
amounts = counts * (numbers(sheet, "spike_ul") / counts[:, spikes].sum(axis=1))[:, None]
lots = column(sheet, "spike_lot")
if not slip("weak-spike"):
    for lot in set(lots):
        amounts[lots == lot] /= amounts[(lots == lot) & (content == "reference RNA")][:, kind == "gene"].mean()
if not slip("ambient-rna"):
    amounts -= amounts[content == "water"].mean(axis=0)
if not slip("genomic-dna"):
    between = kind == "intergenic"
    amounts -= np.outer(amounts[:, between].sum(axis=1) / length[between].sum(), length * (kind == "gene"))
cells, counters = numbers(sheet, "cells"), column(sheet, "counter")
if not slip("cell-counter"):
    beads = rows("beads.csv")
    for counter in set(column(beads, "counter")):
        cells[counters == counter] /= numbers(beads, "counted")[column(beads, "counter") == counter].mean() / 1e5
amounts /= cells[:, None]

where = {(row["donor"], row["condition"]): index for index, row in enumerate(sheet) if usable[index]}
pairs = [(where.get((donor, "control")), where.get((donor, "treated"))) for donor in genotypes]
control, treated = np.array([pair for pair in pairs if None not in pair]).T


def changes(decay, feeder):
    """Return each donor's log ratios, given the loss per kilobase and unit of bias, and the feeders' share."""
    whole = amounts * np.exp(decay * np.outer(bias - 1, length))
    human = whole[:, kind == "gene"] - np.outer(whole[:, kind == "mouse gene"].sum(axis=1), feeder)
    return np.log(np.maximum(human[treated], 1e-12) / np.maximum(human[control], 1e-12))


decay = 0
if np.ptp(bias[usable]) > 0.2 and not slip("degraded"):
    decay = min(np.linspace(0, 0.25, 101), key=lambda value: np.median(changes(value, 0).var(axis=0)))
feeder = 0
mouse = amounts[usable][:, kind == "mouse gene"].sum(axis=1)
if mouse.max() > 0.01 * amounts[usable][:, kind == "gene"].sum(axis=1).mean() and not slip("feeder-cells"):
    grid = np.r_[0, np.geomspace(1e-4, 3, 500)]
    plain = changes(decay, 0)
    common = np.median(plain - plain.mean(axis=0), axis=1, keepdims=True)
    spreads = np.array([(changes(decay, share) - common).var(axis=0) for share in grid])
    spreads[spreads < 1e-6] = np.inf
    feeder = np.where(spreads.min(axis=0) < spreads[0] / 3, grid[spreads.argmin(axis=0)], 0)
found = changes(decay, feeder).mean(axis=0) / np.log(2)
report_table("changes", dict(zip(column(features, "feature")[kind == "gene"], found, strict=True)))
