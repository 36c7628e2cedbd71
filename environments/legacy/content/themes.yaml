queuenet:
  about: >-
    The package is a fluid model of a network of queues. A level is a station's mean number of jobs. Jobs arrive from
    outside, move along the links, and abandon every station at a rate in proportion to its level.
  node: station
  parts: [intake, triage, review, billing, appeals, audit, dispatch, records]
  laws:
    - {name: unlimited servers, shape: linear, code: here}
    - {name: one server with exponential times, shape: saturating, code: 4 * here / (1 + here)}
    - {name: one server with fixed times, shape: fixed-service, code: 4 * (here + 1 - (here**2 + 1) ** 0.5)}
    - {name: load balancing, shape: linear, two_way: true, code: here - there}
bodysim:
  about: >-
    The package is a whole-body model of a drug under constant infusion. A level is a compartment's concentration at
    steady state. The drug is infused, moves along the links, and is cleared from every compartment at first order.
  node: compartment
  parts: [liver, kidney, gut, lung, brain, muscle, adipose, marrow]
  laws:
    - {name: perfusion, shape: linear, code: here}
    - {name: passive diffusion, shape: linear, two_way: true, code: here - there}
    - {name: a saturable pump, shape: saturating, code: 4 * here / (1 + here)}
    - name: a carrier that works both ways
      shape: saturating
      two_way: true
      code: 4 * here / (1 + here) - 4 * there / (1 + there)
fluxome:
  about: >-
    The package is a kinetic model of a cell's metabolism in a chemostat. A level is a metabolite's concentration at
    steady state. Metabolites are taken up, are converted along the links, and are all diluted by growth.
  node: metabolite
  parts: [glycolysis, pentose, citrate, purine, pyrimidine, lipid, folate, sterol]
  laws:
    - {name: Michaelis-Menten kinetics, shape: saturating, code: 4 * here / (1 + here)}
    - {name: Hill kinetics, shape: sigmoid, code: 4 * here**2 / (4 + here**2)}
    - {name: a reversible isomerisation, shape: linear, two_way: true, code: here - there}
    - {name: autocatalysis, shape: square, code: here**2 / 4}
thermnet:
  about: >-
    The package is a thermal model of an instrument. A level is a component's steady temperature above a housing at
    293.15 K. Heat is dissipated in some components, moves along the links, and leaks from each to the housing.
  node: component
  parts: [optics, detector, cooler, power, baffle, bench, radio, harness]
  laws:
    - {name: conduction, shape: linear, two_way: true, code: here - there}
    - name: radiation
      shape: radiant
      two_way: true
      code: 0.2 * 5.670374e-8 * ((here + 293.15) ** 4 - (there + 293.15) ** 4)
    - {name: a pumped coolant, shape: linear, code: here}
    - {name: a heat pipe near its limit, shape: saturating, code: 4 * here / (1 + here)}
