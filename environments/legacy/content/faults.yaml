overwritten-supply:
  file: scenario.py
  right: "totals[node] = totals.get(node, 0.0) + in_base_units(amount, prefix)"
  wrong: "totals[node] = totals.get(prefix, 0.0) + in_base_units(amount, prefix)"
stale-links:
  file: scenario.py
  right: "    return [each for each in LINKS if each.name not in closed]"
  wrong: "    LINKS[:] = [each for each in LINKS if each.name not in closed]\n    return LINKS"
early-stop:
  file: steady.py
  right: "np.abs(step / levels).max() < TOLERANCE"
  wrong: "np.abs(step / levels).min() ** 4 < TOLERANCE"
rounded-loss:
  file: scenario.py
  right: 'return BASE_LOSS * float(scenario.get("loss_factor", 1.0))'
  wrong: 'return round(BASE_LOSS * float(scenario.get("loss_factor", 1.0)), 2)'
