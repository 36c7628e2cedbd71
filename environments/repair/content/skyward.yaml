february:
  report: The time between two observations is sometimes wrong by a day or more.
  shown_by: "clock.days_between: February"
  file: clock.py
  right: "if month <= 2:"
  wrong: "if month < 2:"
negative-zero:
  report: A few catalogue sources, all in one narrow band of the sky, match nothing in other surveys.
  shown_by: "catalogue.position: -00"
  file: angles.py
  right: -1 if text.strip().startswith("-") else 1
  wrong: -1 if whole < 0 else 1
small-angles:
  report: Proper motions of distant stars come out as zero, or in coarse steps.
  shown_by: catalogue.proper_motion
  file: angles.py
  right: |-
    half = math.sin((b - a) / 2) ** 2 + math.cos(a) * math.cos(b) * math.sin(across / 2) ** 2
        return math.degrees(2 * math.asin(math.sqrt(half)))
  wrong: |-
    cosine = math.sin(a) * math.sin(b) + math.cos(a) * math.cos(b) * math.cos(across)
        return math.degrees(math.acos(min(1.0, cosine)))
half-plane:
  report: Predicted Doppler shifts of comets disagree with the spectra for part of each orbit.
  shown_by: "orbits.radial_speed: inbound"
  file: orbits.py
  right: math.degrees(math.atan2(y, x)) % 360
  wrong: math.degrees(math.acos(x / math.hypot(x, y)))
curvature:
  report: Our fit to supernovae agrees with the published one only for flat models.
  shown_by: "cosmology.distance_modulus: open"
  file: cosmology.py
  right: math.sinh if curvature > 0 else math.sin)
  wrong: math.sin if curvature > 0 else math.sinh)
