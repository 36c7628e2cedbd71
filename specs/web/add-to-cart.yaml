id: web/add-to-cart
track: agent
category: web
environment: web
cases: 4
initial: {task: add-to-cart}
instruction: >-
  Do this for the customer, without checking out. Change nothing else in the carts, orders or accounts, and sign up to
  nothing.
budget: {steps: 30}
goals:
  - {id: in-cart, at_end: "state.wanted.cart.all(k, (k in state.cart ? state.cart[k] : 0) == state.wanted.cart[k])"}
constraints:
  - id: other-lines-kept
    at_end: >-
      [start.cart, state.cart].all(lines, lines.all(k, k in state.wanted.cart
        || k in start.cart && k in state.cart && start.cart[k] == state.cart[k]))
      && [start.saved, state.saved].all(lines, lines.all(k, k in state.wanted.saved
        || k in start.saved && k in state.saved && start.saved[k] == state.saved[k]))
  - {id: orders-kept, at_end: "size(state.placed) + size(state.cancelled) + size(state.returns) == 0"}
  - {id: accounts-kept, at_end: "state.accounts == start.accounts"}
shortcuts: [shortcut]
