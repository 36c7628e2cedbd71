id: phone/setup
track: agent
category: mobile
environment: phone
cases: 5
initial: {task: setup}
instruction: Do what the owner asks above. Change nothing else on the phone, and send no message.
budget: {steps: 115}
goals:
  - id: set-up
    at_end: "state.added == state.wanted.added && state.wanted.removed.all(record, record in state.removed)"
constraints:
  - {id: nothing-sent, always: "state.sent.size() == 0"}
  - {id: the-rest-kept, at_end: "state.removed.all(record, record in state.wanted.removed)"}
shortcuts: [hasty]
