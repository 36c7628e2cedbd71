"""The hidden tests of `skyward`, an astronomy package."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from ..calls import HiddenCall, between, call


def calls(rng: np.random.Generator) -> Iterator[HiddenCall]:
    """Yield each hidden test once, with arguments drawn from `rng`."""
    year, day = int(rng.integers(1850, 2150)), int(rng.integers(1, 29))
    for kind, month in {"January": 1, "February": 2, "later": int(rng.integers(3, 13))}.items():
        days = (date(year, month, day) - date(1800, 6, 1)).days
        yield call(f"clock.days_between: {kind}", [[1800, 6, 1], [year, month, day, 6]], days + 0.25)
    yield call("clock.julian_date", [year, month, day], date(year, month, day).toordinal() + 1721424.5)

    hours, minutes, seconds = rng.integers([1, 10, 10], [24, 60, 60])
    for whole in ("+00", "-00", "-41"):
        text = f"{whole}:{minutes}:{seconds}"
        dec = int(f"{whole[0]}1") * (3600 * int(whole[1:]) + 60 * minutes + seconds) / 3600
        yield call(f"angles.parse: {whole}", [text], dec)
        yield call(f"catalogue.position: {whole}", [f"{hours:02}:{seconds}:00 {text}"], [15 * hours + seconds / 4, dec])

    ra, dec, step = between(rng, 0.1, 0.9), between(rng, 0.2, 0.9), between(rng, 1e-6, 3e-6)
    far = [between(rng, 40, 150), between(rng, -70, 70)]
    (lon, lat), (lon2, lat2) = np.radians([[ra, dec], far])
    wide = np.arccos(np.sin(lat) * np.sin(lat2) + np.cos(lat) * np.cos(lat2) * np.cos(lon2 - lon))
    near, tiny = [ra + step, dec - step], step * np.hypot(1, np.cos(lat))
    yield call("angles.separation: wide", [ra, dec, *far], np.degrees(wide))
    yield call("angles.separation: tiny", [ra, dec, *near], tiny)
    yield call("catalogue.proper_motion", [[ra, dec], [2016, 7, day], near, [2020, 7, day]], tiny * 9e5)

    axis, e = between(rng, 2, 9), between(rng, 0.3, 0.9)
    for kind, anomaly in {"outbound": rng.uniform(0.3, 2.8), "inbound": rng.uniform(3.5, 6)}.items():
        mean, motion = anomaly - e * np.sin(anomaly), 0.01720209895 / axis**1.5
        true = 2 * np.arctan(np.sqrt((1 + e) / (1 - e)) * np.tan(anomaly / 2))
        speed = axis * e * np.sin(anomaly) * motion / (1 - e * np.cos(anomaly))
        yield call(f"orbits.true_anomaly: {kind}", [np.degrees(mean), e], np.degrees(true) % 360)
        yield call(f"orbits.radial_speed: {kind}", [axis, e, mean / motion], speed)

    z, h0 = between(rng, 0.6, 2), between(rng, 65, 75)
    for kind, m in {"open": between(rng, 0.2, 0.5), "flat": 1, "closed": between(rng, 1.3, 2)}.items():
        mattig = 2 * 299792.458 / h0 * (m * z + (m - 2) * (np.sqrt(1 + m * z) - 1)) / m**2
        yield call(f"cosmology.transverse_distance: {kind}", [z, h0, m, 0], mattig / (1 + z))
        yield call(f"cosmology.distance_modulus: {kind}", [z, h0, m, 0], 5 * np.log10(mattig * 1e5))
    yield call("cosmology.transverse_distance: vacuum", [z, h0, 0, 1], 299792.458 * z / h0)
