molar-units:
  report: Carboplatin doses from our European sites are far lower than those of like patients elsewhere.
  shown_by: "renal.carboplatin_dose: umol/L"
  file: units.py
  right: return grams_per_litre * _MG_PER_DL["g/L"]
  wrong: return grams_per_litre * 1000
bioavailability:
  report: For some drugs, the levels predicted over a course of tablets are well above those measured.
  shown_by: "kinetics.oral_course: partial"
  file: kinetics.py
  right: drug = clearance, volume, absorption, bioavailability
  wrong: drug = clearance, volume, absorption
trough-time:
  report: The doses advised for a target trough are too high, and the more so for slow infusions.
  shown_by: kinetics.dose_for_trough
  file: kinetics.py
  right: volume * (interval - duration))
  wrong: volume * interval)
tied-censoring:
  report: Survival comes out lower than in the trial's own report, since we began to record follow-up in whole months.
  shown_by: "survival.kaplan_meier: tied"
  file: risk_sets.py
  right: "[sum(1 for time, _ in records if time >= when), deaths]"
  wrong: "[deaths + sum(1 for time, _ in records if time > when), deaths]"
tied-variance:
  report: On some data sets our log-rank statistic is smaller than the statistician's.
  shown_by: "survival.log_rank: tied"
  file: survival.py
  right: "        if n > 1:\n            variance += d * (n1 / n) * (1 - n1 / n) * (n - d) / (n - 1)"
  wrong: "        variance += d * (n1 / n) * (1 - n1 / n)"
one-tail:
  report: In simulation, the intervals for a risk ratio miss the truth more often than they should.
  shown_by: trials.risk_ratio
  file: intervals.py
  right: inv_cdf((1 + level) / 2)
  wrong: inv_cdf(level)
