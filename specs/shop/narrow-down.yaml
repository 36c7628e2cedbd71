# A search unticks the filters, so the order matters.
id: shop/narrow-down
track: pilot
category: web
environment: shop
cases: 5
allowed: [search, sort, set_filter, set_max_price, add, remove, wait]
initial: {resets: "on", errand: [query, sort, filters]}
instruction: Do what is asked above, and never change the price. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: query, at_end: "state.query == truth.errand.query"}
  - {id: sort, at_end: "state.sort == truth.errand.sort"}
  - {id: filters, at_end: "state.filters == truth.errand.filters"}
  - {id: cart, at_end: "state.cart.all(line, state.cart[line].quantity == truth.errand.quantities[line])"}
constraints:
  - {id: price-kept, always: "state.max_price == start.max_price"}
