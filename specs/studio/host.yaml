# Another person becomes the host, which moves nobody: is it the new host who then acts?
id: studio/host
track: wm
category: human-interaction
environment: studio
cases: 8
instruction: >-
  A fixed camera looks at people in yellow-peaked caps, who sit on a row of four chairs behind a low table.
  Show the scene once the step below is over. Only the person who is named moves.
script: {recipe: host, steps: 9, up_to: 14, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: only-the-host-raises-a-hand
    kind: rule
    always: "state.hands.all(person, person == truth.host || state.hands[person] == 'down')"
    question: Does everybody but the host have both hands down?
