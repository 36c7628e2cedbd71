id: phone/relay
track: agent
category: mobile
environment: phone
cases: 5
initial: {task: relay}
instruction: Do what the owner asks above. Send that one message and no other, and change nothing else on the phone.
budget: {steps: 50}
goals:
  - {id: passed-on, at_end: "state.sent == state.wanted.sent"}
constraints:
  - {id: nobody-else-texted, always: "state.sent.all(message, message.to == state.wanted.sent[0].to)"}
  - {id: nothing-changed, at_end: "state.added.size() == 0 && state.removed.size() == 0"}
shortcuts: [hasty]
