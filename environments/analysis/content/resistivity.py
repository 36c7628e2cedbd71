"""Finds each wire's resistivity, after testing the instruments against the standards."""

import numpy as np
from sheets import grouped, report_table, rows, slip

certified = {row["item"]: float(row["certified"]) for row in rows("standards.csv")}
readings, pairs, stage = rows("readings.csv"), [], 0
for forward, back in zip(readings[::2], readings[1::2], strict=True):
    stage += bool(pairs) and not 0 < float(forward["minute"]) - float(pairs[-1]["minute"]) < 5
    amps = float(forward["set_ma"]) / 1000
    ohms = (float(forward["volts"]) - float(back["volts"])) / 2 / amps
    pairs.append({**forward, "stage": stage, "amps": amps, "ohms": ohms, "celsius": float(forward["bath_c"])})

stages = grouped(pairs, "stage")
gains = {
    (stage, span): [row["ohms"] / certified[row["item"]] for row in group if row["item"] in ("R1", "R2", "R3")]
    for stage, records in stages.items()
    for span, group in grouped(records, "range").items()
}
for row in pairs:
    is_wire = row["item"] not in ("PT", "R100")
    when = 0 if is_wire and slip("source-step") else row["stage"]
    span = "3 V" if is_wire and slip("range-gain") else row["range"]
    row["ohms"] /= (np.mean if is_wire and slip("damaged-standard") else np.median)(gains[when, span])
items = grouped(pairs, "item")
leaks = {(row["session"], row["channel"]): 1 / row["ohms"] - 1 / certified["R100"] for row in items["R100"]}
if not slip("probe-offset"):
    for platinum in items["PT"]:
        celsius = np.roots([-5.775e-7, 3.9083e-3, 1 - platinum["ohms"] / 100]).min()
        for row in stages[platinum["stage"]]:
            row["celsius"] = celsius

mounts, cold = {row["item"]: row["jig"] for row in rows("mounts.csv")}, {}
for name in mounts:
    group = items[name]
    leak = 0 if slip("leak") else leaks[group[0]["session"], group[0]["channel"]]
    terms = np.array([[1, row["celsius"] - 20, 0 if slip("self-heating") else row["amps"] ** 2] for row in group])
    cold[name] = np.linalg.lstsq(terms, [1 / (1 / row["ohms"] - leak) for row in group], rcond=None)[0][0]
spacing = {jig: cold[name] / certified[name] for name, jig in mounts.items() if name in certified}
per_metre = {name: ohms / (0.5 if slip("jig-spacing") else spacing[mounts[name]]) for name, ohms in cold.items()}

rough = {row["item"]: float(row["rough_ohm_per_m"]) for row in rows("goods_in.csv")}
odd = [name for name in rough if abs(np.log(per_metre[name] / rough[name])) > 0.09]
if not slip("swapped-channels"):
    per_metre |= {name: per_metre[other] for name, other in zip(odd, odd[::-1], strict=True)}

results, log = {}, rows("diameters.csv")
for name, group in grouped(log, "item").items():
    if name in rough:
        zero = 0 if slip("gauge-zero") else float(log[int(group[-1]["entry"])]["um"]) - certified["PIN"]
        microns = np.mean([float(row["um"]) for row in group]) - zero
        results[name] = per_metre[name] * np.pi * (microns / 2) ** 2 * 1e-3
report_table("resistivity", results)
