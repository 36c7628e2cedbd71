# Items are added and taken away one at a time: does the count in the header agree with the cart?
id: shop/cart
track: wm
category: web
environment: shop
cases: 7
instruction: >-
  A screenshot of an online shop. Show the same browser window after the step below.
  The products under "Results for" may change. Everything else that is not named stays exactly as it is.
script: {recipe: cart, steps: 6, up_to: 10}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: count-matches-cart
    kind: shared-state
    always: "state.cart_count == state.cart.top.quantity + state.cart.middle.quantity + state.cart.bottom.quantity"
    question: Does the number beside "Cart" equal the sum of the three quantities under "Your cart"?
