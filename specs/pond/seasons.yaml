# Each season has its own law, and a new season changes nothing until a day passes.
id: pond/seasons
track: wm
category: natural-science
environment: pond
cases: 7
instruction: >-
  A garden pond from above, with a paved bank in front. Every plant and animal stays in plain view, apart from the others.
  Show the pond once the step below is over. No number changes unless the step changes it.
script: {recipe: seasons, steps: 9, up_to: 14, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: only-this-seasons-law
    kind: rule
    always: >-
      action.name != 'pass_day' || state.counts.all(name, state.counts[name] == prev.counts[name]
      || name == {'spring': 'fish', 'summer': 'dragonflies', 'autumn': 'lilies'}[truth.season])
    question: If a day passed, did no number change but the one that this season's law is about?
