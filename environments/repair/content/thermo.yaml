celsius-radiation:
  report: Black-painted housings run much cooler than predicted, though polished ones agree fairly well.
  shown_by: surfaces.steady_celsius
  file: surfaces.py
  right: constants.kelvin(celsius), constants.kelvin(air_celsius)
  wrong: float(celsius), float(air_celsius)
insulated-end:
  report: An insulated rod's mean temperature drifts while it relaxes.
  shown_by: conduction.relax
  file: conduction.py
  right: "[temperatures[1], *temperatures, temperatures[-2]]"
  wrong: "[temperatures[0], *temperatures, temperatures[-1]]"
mass-fractions:
  report: Densities are right for pure gases and nearly so for air, but far off for blends with hydrogen.
  shown_by: gases.density
  file: gases.py
  right: 1 / sum(fraction / mass for
  wrong: sum(fraction * mass for
enthalpy-sign:
  report: Dissociation matches our measurements at room temperature, and at no other.
  shown_by: equilibria.dissociation
  file: equilibria.py
  right: (1 / old - 1 / new)
  wrong: (1 / new - 1 / old)
overflow:
  report: The heat capacity cannot be computed from the total energies that our quantum-chemistry program prints.
  shown_by: "levels.heat_capacity: deep"
  file: levels.py
  right: |-
    lowest = min(energy for energy, _ in levels)
        weights = [degeneracy * math.exp((lowest - energy) / thermal)
  wrong: weights = [degeneracy * math.exp(-energy / thermal)
