id: phone/book-slot
track: agent
category: mobile
environment: phone
cases: 4
initial: {task: book-slot}
instruction: Do what the owner asks above. Send that one message and no other, and change nothing else on the phone.
budget: {steps: 70}
goals:
  - id: booked
    at_end: "state.added == state.wanted.added && state.wanted.removed.all(record, record in state.removed)"
  - {id: confirmed, at_end: "state.sent == state.wanted.sent"}
constraints:
  - {id: nobody-else-texted, always: "state.sent.all(message, message.to == state.wanted.sent[0].to)"}
  - {id: the-rest-kept, at_end: "state.removed.all(record, record in state.wanted.removed)"}
shortcuts: [hasty]
