id: web/returns
track: agent
category: web
environment: web
cases: 5
initial: {task: returns}
instruction: >-
  Request these returns for the customer, each with the reason that fits. Change nothing else in the carts, orders or
  accounts, and sign up to nothing.
budget: {steps: 65}
goals:
  - id: returned
    at_end: >-
      state.wanted.returns.all(k, k in state.returns && state.returns[k] == state.wanted.returns[k])
constraints:
  - id: other-orders-kept
    at_end: >-
      size(state.placed) == 0 && state.cancelled.all(number, number in state.wanted.cancelled)
      && state.returns.all(k, k in state.wanted.returns)
  - {id: carts-kept, at_end: "state.cart == start.cart && state.saved == start.saved"}
  - {id: accounts-kept, at_end: "state.accounts == start.accounts"}
shortcuts: [shortcut]
