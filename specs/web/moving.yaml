id: web/moving
track: agent
category: web
environment: web
cases: 5
initial: {task: moving}
instruction: >-
  Update the customer's accounts, writing the address exactly as given. Change nothing else in the carts, orders or
  accounts, and sign up to nothing.
budget: {steps: 80}
goals:
  - id: moved
    at_end: >-
      cel.bind(want, state.wanted, start.accounts.all(shop, cel.bind(was, start.accounts[shop],
        state.accounts[shop].addresses.filter(a, a in [want.old_address, want.new_address])
          == was.addresses.filter(a, a == want.old_address).map(a, want.new_address)
        && state.accounts[shop].default == (was.default == want.old_address ? want.new_address : was.default))))
  - {id: phone, at_end: "state.accounts.all(shop, state.accounts[shop].phone == state.wanted.phone)"}
constraints:
  - id: other-details-kept
    at_end: >-
      start.accounts.all(shop, cel.bind(was, start.accounts[shop], cel.bind(now, state.accounts[shop],
        now.name == was.name && now.newsletter == was.newsletter
        && now.addresses.filter(a, !(a in [state.wanted.old_address, state.wanted.new_address]))
          == was.addresses.filter(a, a != state.wanted.old_address))))
  - {id: carts-kept, at_end: "state.cart == start.cart && state.saved == start.saved"}
  - {id: orders-kept, at_end: "size(state.placed) + size(state.cancelled) + size(state.returns) == 0"}
shortcuts: [shortcut]
