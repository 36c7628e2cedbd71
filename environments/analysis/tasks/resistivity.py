"""Four-wire measurements of fine wires in a warmed bath, with the laboratory's standards among them."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ..._shared.workbench import csv_table
from ...workflow.types import Problem

DEFECTS = (
    "range-gain",
    "source-step",
    "leak",
    "probe-offset",
    "self-heating",
    "gauge-zero",
    "jig-spacing",
    "swapped-channels",
    "damaged-standard",
)
_SESSIONS, _CHANNELS = 6, 6
_METALS = {"copper": (17.2, 0.00393), "aluminium": (28.2, 0.00403), "gold": (24.4, 0.0034), "tungsten": (55, 0.0045)}
"""The resistivity in nΩ m and the temperature coefficient of each pure metal."""
_RESISTORS = {"R1": 1.00012, "R2": 0.99984, "R3": 1.00031}
_RANGES = ("0.3 V", "3 V")


class _Wire(NamedTuple):
    """What is true of one wire at 20 °C."""

    name: str
    metal: str
    resistivity: float
    ohms_per_m: float
    jig: int


def make(rng: np.random.Generator, defects: Collection[str]) -> Problem:
    """Return the laboratory's records, and each wire's true resistivity."""
    bench = _Bench(rng, defects)
    for session in range(_SESSIONS):
        bench.measure(session)
    specimens = [wire for wire in bench.wires if wire.name.startswith("W")]
    standards = [(name, "resistor", ohms, "ohm") for name, ohms in {**_RESISTORS, "R100": 100.002}.items()]
    standards += [("PT", "platinum resistor", 100, "ohm at 0 C"), ("PIN", "gauge pin", 80, "um")]
    standards += [
        (wire.name, "reference wire", round(wire.ohms_per_m, 4), "ohm/m at 20 C")
        for wire in bench.wires
        if wire not in specimens
    ]
    received = [
        (wire.name, wire.metal, rng.choice(["Norvik", "Halden"]), f"{wire.ohms_per_m * rng.normal(1, 0.01):.1f}")
        for wire in specimens
    ]
    mounts = [(wire.name, f"J{wire.jig + 1}", 500) for wire in bench.wires]
    files = {
        "readings.csv": csv_table("session,minute,channel,item,set_ma,range,volts,bath_c,room_rh", bench.readings),
        "standards.csv": csv_table("item,kind,certified,unit", standards),
        "goods_in.csv": csv_table("item,metal,supplier,rough_ohm_per_m", received),
        "mounts.csv": csv_table("item,jig,tap_spacing_mm", mounts),
        "diameters.csv": csv_table("entry,item,um", bench.gauge(specimens)),
    }
    return Problem(files, {"resistivity": {wire.name: wire.resistivity for wire in specimens}})


class _Bench:
    """The wires and the instruments, with the faults that they have."""

    def __init__(self, rng: np.random.Generator, defects: Collection[str]) -> None:
        self.rng, self.defects = rng, defects
        self.readings: list[tuple[object, ...]] = []
        count = _SESSIONS * _CHANNELS
        references = rng.choice(np.arange(_CHANNELS, count), 3, replace=False).tolist()
        self.wires = []
        for slot in range(count):
            metal = str(rng.choice(list(_METALS)))
            name, jig = f"W{slot + 1:02}", slot % 3
            if slot in references:
                name, jig = f"REF{references.index(slot) + 1}", references.index(slot)
            resistivity = float(_METALS[metal][0] * rng.uniform(1.01, 1.12))
            self.wires.append(_Wire(name, metal, resistivity, rng.uniform(3, 9), jig))
        first, second = rng.choice(_CHANNELS, 2, replace=False).tolist()
        self.wires[first] = self.wires[first]._replace(ohms_per_m=rng.uniform(3.6, 4))
        self.wires[second] = self.wires[second]._replace(ohms_per_m=rng.uniform(4.6, 5.2))
        self.mounted = list(self.wires)
        if "swapped-channels" in defects:
            self.mounted[first], self.mounted[second] = self.wires[second], self.wires[first]
        self.gains = dict(zip(_RANGES, (1 + self._size("range-gain", 0.008), 1), strict=True))
        self.step, self.stepped_from = self._size("source-step", 0.009), (int(rng.integers(2, 5)), 3)
        self.leak, self.leaky = self._size("leak", 0.005), int(rng.integers(_CHANNELS)) + 1
        self.offset, self.offset_sessions = self._size("probe-offset", 2.2), rng.choice(_SESSIONS, 2, replace=False)
        self.kelvin_per_watt = 2 + self._size("self-heating", 130)
        self.spacings = np.full(3, 0.5)
        self.spacings[rng.integers(3)] += self._size("jig-spacing", 0.005)
        self.damage, self.damaged = self._size("damaged-standard", 0.02), str(rng.choice(list(_RESISTORS)))

    def measure(self, session: int) -> None:
        """Check each channel, then read everything at seven temperatures."""
        rng = self.rng
        self.session, self.minute, self.humidity = session, 0.0, int(rng.integers(35, 65))
        for stage in range(7):
            self.source = 1 + self.step * ((session, stage) >= self.stepped_from)
            celsius = 24 + 4 * stage + rng.uniform(-0.5, 0.5)
            self.shown = celsius + self.offset * (session in self.offset_sessions)
            self.minute += 20
            if not stage:
                for channel in range(1, _CHANNELS + 1):
                    self._read(channel, "R100", 100.002, 2, _RANGES[0])
            for name, ohms in _RESISTORS.items():
                change = self.damage * (name == self.damaged and session >= 2)
                for span in _RANGES:
                    self._read(0, name, ohms * (1 + change), 100, span)
            self._read(0, "PT", 100 * (1 + 3.9083e-3 * celsius - 5.775e-7 * celsius**2), 2, _RANGES[0])
            for channel in range(_CHANNELS):
                slot = session * _CHANNELS + channel
                wire = self.mounted[slot]
                cold = wire.ohms_per_m * self.spacings[self.wires[slot].jig]
                coefficient = _METALS[wire.metal][1] * _METALS[wire.metal][0] / wire.resistivity
                for milliamps in (40, 70, 100):
                    heated = celsius + self.kelvin_per_watt * cold * (milliamps / 1000) ** 2
                    ohms = cold * (1 + coefficient * (heated - 20))
                    self._read(channel + 1, self.wires[slot].name, ohms, milliamps, _RANGES[int(cold > 2.4)])

    def gauge(self, specimens: list[_Wire]) -> list[tuple[object, ...]]:
        """Return the diameters in the order in which they were measured, with the pin after each wire."""
        rng, shift = self.rng, self._size("gauge-zero", 0.5)
        knocked = rng.integers(10, 24)
        rows: list[tuple[object, ...]] = []
        for place, index in enumerate(rng.permutation(len(specimens))):
            wire = specimens[index]
            microns = 2e6 * np.sqrt(wire.resistivity * 1e-9 / wire.ohms_per_m / np.pi)
            for name, true in [*[(wire.name, microns)] * 5, ("PIN", 80)]:
                rows.append((len(rows) + 1, name, f"{true + shift * (place >= knocked) + rng.normal(0, 0.008):.3f}"))
        return rows

    def _size(self, defect: str, typical: float) -> float:
        return typical * float(self.rng.uniform(0.85, 1.2)) if defect in self.defects else 0.0

    def _read(self, channel: int, item: str, ohms: float, milliamps: float, span: str) -> None:
        if channel == self.leaky and self.session >= 3:
            ohms = 1 / (1 / ohms + self.leak)
        thermal = self.rng.normal(2e-4, 1e-4)
        for current in (milliamps, -milliamps):
            volts = (ohms * self.source * current / 1000 + thermal) * self.gains[span] * self.rng.normal(1, 3e-5)
            self.minute += 0.1
            shown = (f"{volts:.7f}", f"{self.rng.normal(self.shown, 0.01):.2f}", self.humidity)
            self.readings.append((self.session + 1, f"{self.minute:.1f}", channel, item, current, span, *shown))
