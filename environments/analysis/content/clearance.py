"""Finds each patient's clearance, after testing the records against their controls."""

from datetime import datetime
from itertools import pairwise

import numpy as np
from sheets import grouped, report_table, rows, slip


def hours(text):
    return (datetime.fromisoformat(text) - datetime(2025, 1, 1)).total_seconds() / 3600


materials = {row["sample"]: row for row in rows("materials.csv")}
plates = grouped(rows("injections.csv"), "plate").values()
blanks = [
    float(row["drug_area"]) / float(before["drug_area"])
    for plate in plates
    for before, row in pairwise(plate)
    if materials.get(row["sample"], {}).get("kind") == "blank" and float(before["drug_area"]) > 2e4
]
carried = 0 if slip("carry-over") else np.median(blanks)
level = {}
for plate in plates:
    areas = np.array([float(row["drug_area"]) for row in plate])
    ratios = (areas - carried * np.r_[0, areas[:-1]]) / [float(row["standard_area"]) for row in plate]
    ratio = dict(zip((row["sample"] for row in plate), ratios, strict=True))
    controls = [materials[name] for name in ratio if materials.get(name, {}).get("kind") == "control"]
    trusted = [row for row in controls if (row["source"] == "certified") != slip("weak-stock")]
    response = np.mean([ratio[row["sample"]] / float(row["nominal_mg_per_l"]) for row in trusted])
    level |= {name: value / response for name, value in ratio.items()}

warm = [row for row in rows("freezer_log.csv") if float(row["celsius"]) > -40]


def warm_days(freezer, since):
    return sum(row["freezer"] == freezer and row["date"] >= since[:10] for row in warm)


def recovery(row):
    return level[row["sample"]] / float(row["nominal_mg_per_l"])


stored = grouped(materials.values(), "kind")["stability"]
days = np.array([warm_days(row["freezer"], row["made"]) for row in stored])
loss = 0 if slip("warm-freezer") else -days @ np.log([recovery(row) for row in stored]) / max(days @ days, 1)
lots = grouped(materials.values(), "source")

patients = {row["patient"]: row for row in rows("patients.csv")}
tubes, events = grouped(rows("tubes.csv"), "patient"), grouped(rows("pump_log.csv"), "patient")
owner = {name: name for name in patients}
odd = [
    name
    for name, row in patients.items()
    if abs(np.log(np.mean([float(tube["creatinine"]) for tube in tubes[name]]) / float(row["creatinine"]))) > 0.15
]
if odd and not slip("swapped-tubes"):
    owner |= dict(zip(odd, odd[::-1], strict=True))

clearances = {}
for dose in rows("pharmacy.csv"):
    name = dose["patient"]
    weight = float(patients[name]["weight"])
    if weight / (float(patients[name]["height"]) / 100) ** 2 > 40 and not slip("pounds"):
        weight /= 2.20462
    given = 10 * (float(dose["syringe_out_g"]) - float(dose["syringe_back_g"]))
    given = float(dose["prescribed_mg"]) if slip("short-dose") else given
    given *= 1 if slip("weak-lot") else np.mean([recovery(row) for row in lots[dose["lot"]]])
    logged = grouped(events[name], "event")
    drawn = np.sort([hours(tube["drawn"]) for tube in tubes[name]])
    ahead = 0 if slip("pump-clock") else np.median([hours(row["time"]) for row in logged["flush"]] - drawn) - 0.0125
    times = drawn - hours(logged["bolus"][0]["time"]) + ahead
    own = sorted(tubes[owner[name]], key=lambda tube: tube["drawn"])
    found = np.array([level[row["tube"]] * np.exp(loss * warm_days(row["freezer"], row["drawn"])) for row in own])
    slope, intercept = np.polyfit(times[1:], np.log(found[1:]), 1)
    earlier = 0 if slip("earlier-dose") else found[0] * np.exp(-slope * times[0])
    clearances[name] = 1000 * given * -slope / (np.exp(intercept) - earlier) / weight
report_table("clearance", clearances)
