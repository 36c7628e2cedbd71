missing-calls:
  report: Diversity is biased in our low-coverage samples.
  shown_by: "diversity.pairwise: missing"
  file: alleles.py
  right: 2 * len(called)]
  wrong: 2 * len(site)]
harmonic-number:
  report: Effective sizes estimated from neutral simulations are a few percent too small, and more so for small samples.
  shown_by: "diversity.effective_size: whole"
  file: diversity.py
  right: range(1, chromosomes))
  wrong: range(1, chromosomes + 1))
mean-of-ratios:
  report: Estimates of migration swing widely with the number of rare variants that are included.
  shown_by: structure.migrants
  file: structure.py
  right: sum(excess for excess, _ in parts) / sum(total for _, total in parts)
  wrong: sum(excess / total for excess, total in parts) / len(parts)
weak-selection:
  report: The relative rate of substitution should go smoothly to 1 near neutrality, but jumps about.
  shown_by: "selection.relative_rate: weak"
  file: selection.py
  right: math.expm1(-2 * size * s * p) / math.expm1(-2 * size * s)
  wrong: (1 - math.exp(-2 * size * s * p)) / (1 - math.exp(-2 * size * s))
map-function:
  report: Dates of admixture from simulated data come out about twice too old.
  shown_by: linkage.admixture_age
  file: linkage.py
  right: -math.expm1(-2 * distance / 100) / 2
  wrong: -math.expm1(-distance / 100) / 2
