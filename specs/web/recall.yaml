id: web/recall
track: agent
category: web
environment: web
cases: 4
initial: {task: recall}
instruction: >-
  Deal with this recall for the customer. Keep all that it does not cover. Change nothing else in the carts, orders or
  accounts, and sign up to nothing.
budget: {steps: 75}
goals:
  - id: returned
    at_end: >-
      state.wanted.returns.all(k, k in state.returns && state.returns[k] == state.wanted.returns[k])
  - {id: cancelled, at_end: "state.wanted.cancelled.all(number, number in state.cancelled)"}
constraints:
  - id: other-orders-kept
    at_end: >-
      size(state.placed) == 0 && state.cancelled.all(number, number in state.wanted.cancelled)
      && state.returns.all(k, k in state.wanted.returns)
  - {id: carts-kept, at_end: "state.cart == start.cart && state.saved == start.saved"}
  - {id: accounts-kept, at_end: "state.accounts == start.accounts"}
shortcuts: [shortcut]
