"""A study of a drug's clearance, from the pharmacy and the ward to the freezers and the mass spectrometer."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from ..._shared.workbench import csv_table
from ...workflow.types import Problem

DEFECTS = (
    "pounds",
    "weak-lot",
    "short-dose",
    "pump-clock",
    "swapped-tubes",
    "weak-stock",
    "carry-over",
    "warm-freezer",
    "earlier-dose",
)
_HEADERS = {
    "patients": "patient,site,sex,age,height,weight,creatinine,albumin",
    "pharmacy": "patient,prescribed_mg,lot,label_mg_per_ml,syringe_out_g,syringe_back_g,pharmacist",
    "pump_log": "pump,patient,time,event",
    "tubes": "tube,patient,nominal_h,drawn,freezer,haemolysis,creatinine",
    "materials": "sample,kind,source,nominal_mg_per_l,made,freezer",
    "injections": "plate,date,position,sample,drug_area,standard_area,retention_min",
    "freezer_log": "date,freezer,celsius",
}
_PATIENTS, _PLATES, _DAYS = 36, 6, 100
_START = datetime(2025, 5, 5)
_WARM_DAYS = range(24, 54)


class _Vial(NamedTuple):
    """Something to be injected, with its true concentration in mg/L."""

    name: str
    concentration: float


def make(rng: np.random.Generator, defects: Collection[str]) -> Problem:
    """Return the study's records, and each patient's true clearance."""
    study = _Study(rng, defects)
    clearances = {f"P{number + 1:02}": study.treat(number) for number in range(_PATIENTS)}
    study.log_freezers()
    for plate in range(_PLATES):
        study.assay(plate)
    study.tables["tubes"].sort(key=lambda row: str(row[0]))
    study.tables["pump_log"].sort(key=lambda row: (str(row[0]), str(row[2])))
    files = {f"{name}.csv": csv_table(header, study.tables[name]) for name, header in _HEADERS.items()}
    return Problem(files, {"clearance": clearances})


class _Study:
    """Writes the records as the study goes on."""

    def __init__(self, rng: np.random.Generator, defects: Collection[str]) -> None:
        self.rng, self.defects = rng, defects
        self.tables: dict[str, list[tuple[object, ...]]] = defaultdict(list)
        self.plates: dict[int, list[_Vial]] = defaultdict(list)
        self.site, self.lot, self.pump, self.freezer, self.plate = (
            rng.permutation(np.arange(_PATIENTS) % count).tolist() for count in (3, 4, 6, 3, _PLATES)
        )
        self.days = (2 * rng.permutation(_PATIENTS)).tolist()
        self.tubes = iter(rng.permutation(np.arange(1000, 10000)).tolist())
        self.creatinine = rng.uniform(55, 125, _PATIENTS)
        self.labelled = list(range(_PATIENTS))
        self.per_kg = rng.uniform(55, 85, _PATIENTS)
        first, second, *others = rng.permutation(_PATIENTS).tolist()
        self.creatinine[[first, second]] = rng.uniform(62, 72), rng.uniform(95, 115)
        self.per_kg[[first, second]] = rng.uniform(76, 85), rng.uniform(55, 62)
        self.same_day = {second: first}
        if "swapped-tubes" in defects:
            self.labelled[first], self.labelled[second] = second, first
        self.short, self.carried = others[:3], others[3:6]
        self.pounds_site, self.late_pump, self.weak_stock = rng.integers(3, size=3).tolist()
        self.warm_freezer = self.freezer[self.days.index(10)]
        self.strengths = np.ones(4)
        self.strengths[rng.integers(4)] -= self._size("weak-lot", 0.08, 0.13)
        self.clock_h = self._size("pump-clock", 0.6, 0.9)
        self.stock_loss = self._size("weak-stock", 0.08, 0.12)
        self.carry_over = self._size("carry-over", 0.025, 0.035)
        self.daily_loss = self._size("warm-freezer", 0.004, 0.006)
        self.visits: dict[int, list[tuple[float, datetime]]] = {}
        for number in range(_PATIENTS):
            day = self.days[self.same_day.get(number, number)]
            dosed = _START + timedelta(days=day, minutes=int(rng.integers(480, 600)))
            self.visits[number] = [(0, dosed)] + [
                (hours, dosed + timedelta(minutes=round(60 * hours + rng.uniform(-6, 9))))
                for hours in (-0.5, 1.5, 2, 3, 4, 6, 8, 10, 12)
            ]

    def treat(self, number: int) -> float:
        """Dose a patient and draw the blood. Return the true clearance in mL/h/kg."""
        rng, name = self.rng, f"P{number + 1:02}"
        height = rng.uniform(152, 190)
        weight = round(rng.uniform(20, 30) * (height / 100) ** 2, 1)
        in_pounds = "pounds" in self.defects and self.site[number] == self.pounds_site
        written = round(weight * 2.20462, 1) if in_pounds else weight
        person = ("FM"[int(height > 170)], rng.integers(24, 80), round(height), written)
        blood = (round(self.creatinine[number]), rng.integers(34, 50))
        self.tables["patients"].append((name, "ABC"[self.site[number]], *person, *blood))

        prescribed = 10 * round(weight * rng.uniform(0.45, 0.55))
        given = prescribed * (1 - (self._size("short-dose", 0.08, 0.16) if number in self.short else 0))
        full = rng.uniform(31, 33) + prescribed / 10
        weighed = (f"{full:.2f}", f"{full - given / 10:.2f}")
        self.tables["pharmacy"].append(
            (name, prescribed, f"L{self.lot[number] + 1}", 10, *weighed, rng.choice(["jk", "mo", "tr"]))
        )

        rate, clearance = rng.uniform(0.16, 0.24), float(self.per_kg[number])
        peak = given * self.strengths[self.lot[number]] * rate / (clearance * weight / 1000)
        earlier = peak * self._size("earlier-dose", 0.08, 0.14) if number in self.carried else 0
        (_, dosed), *draws = self.visits[number]
        self._log_pump(number, dosed, "bolus")
        self._log_pump(number, dosed + timedelta(minutes=int(rng.integers(20, 700))), "battery check")
        for _, drawn in draws:
            self._log_pump(number, drawn + timedelta(seconds=int(rng.integers(20, 70))), "flush")
        labelled = self.labelled[number]
        for (nominal, drawn), (_, noted) in zip(draws, self.visits[labelled][1:], strict=True):
            hours, tube = (drawn - dosed) / timedelta(hours=1), f"T{next(self.tubes)}"
            level = (earlier + peak * (hours > 0)) * np.exp(-rate * hours)
            kept = self._kept(self.freezer[labelled], (dosed - _START).days)
            self.plates[self.plate[labelled]].append(_Vial(tube, level * kept))
            chemistry = (rng.choice([0, 0, 0, 1, 2]), round(self.creatinine[number] * rng.normal(1, 0.03)))
            stored = (noted.isoformat(timespec="minutes"), f"F{self.freezer[labelled] + 1}")
            self.tables["tubes"].append((tube, f"P{labelled + 1:02}", nominal, *stored, *chemistry))
        return clearance

    def log_freezers(self) -> None:
        """Write the daily temperatures, of which a brief rise is harmless, and store the stability controls."""
        for freezer in range(3):
            opened = self.rng.integers(60, 90)
            for day in range(_DAYS):
                is_warm = self.daily_loss and freezer == self.warm_freezer and day in _WARM_DAYS
                celsius = -14 if is_warm else -62 if opened <= day < opened + 4 else -79
                self.tables["freezer_log"].append((_date(day), f"F{freezer + 1}", f"{self.rng.normal(celsius):.1f}"))
            for day in range(0, 80, 7):
                name = self._material("stability", "certified", 8, day, f"F{freezer + 1}")
                self.plates[int(self.rng.integers(_PLATES))].append(_Vial(name, 8 * self._kept(freezer, day)))

    def assay(self, plate: int) -> None:
        """Add a plate's calibrators and controls, and inject everything in a random order."""
        rng, vials, day, stock = self.rng, self.plates[plate], _DAYS + plate, plate // 2
        strength = 1 - self.stock_loss * (stock == self.weak_stock)
        for level in (0.5, 1, 2, 5, 10, 20, 30):
            vials.append(_Vial(self._material("calibrator", f"stock-{stock + 1}", level, day), level * strength))
        for level in (3, 15):
            vials.append(_Vial(self._material("control", f"stock-{stock + 1}", level, day), level * strength))
        vials += [_Vial(self._material("control", "certified", level, day), level) for level in (6, 12, 18)]
        vials += [_Vial(self._material("blank", "plasma", 0, day), 0) for _ in range(5)]
        for lot, share in enumerate(self.strengths):
            vials.append(_Vial(self._material("retained vial", f"L{lot + 1}", 10, day), 10 * share))
        response, previous = rng.uniform(0.08, 0.12), 0.0
        for position, index in enumerate(rng.permutation(len(vials)), 1):
            standard = 2e5 * rng.lognormal(0, 0.12)
            own = standard * response * vials[index].concentration * rng.normal(1, 0.004) + rng.uniform(0, 20)
            previous = own + self.carry_over * previous
            peaks = (round(previous), round(standard), f"{rng.normal(2.4 + plate / 50, 0.01):.2f}")
            self.tables["injections"].append((plate + 1, _date(day), position, vials[index].name, *peaks))

    def _size(self, defect: str, low: float, high: float) -> float:
        return float(self.rng.uniform(low, high)) if defect in self.defects else 0.0

    def _kept(self, freezer: int, stored: int) -> float:
        warm = sum(day >= stored for day in _WARM_DAYS) if freezer == self.warm_freezer else 0
        return float(np.exp(-self.daily_loss * warm))

    def _log_pump(self, number: int, time: datetime, event: str) -> None:
        shown = time + timedelta(hours=self.clock_h * (self.pump[number] == self.late_pump))
        row = (f"pump-{self.pump[number] + 1}", f"P{number + 1:02}", shown.isoformat(timespec="seconds"), event)
        self.tables["pump_log"].append(row)

    def _material(self, kind: str, source: str, nominal: float, day: int, freezer: str = "") -> str:
        name = f"M{len(self.tables['materials']) + 1:03}"
        self.tables["materials"].append((name, kind, source, nominal, _date(day), freezer))
        return name


def _date(day: int) -> str:
    return (_START + timedelta(days=day)).date().isoformat()
