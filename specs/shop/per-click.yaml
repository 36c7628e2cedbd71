# The number of items per click changes twice. That moves nothing, but later clicks must follow it.
id: shop/per-click
track: wm
category: web
environment: shop
cases: 7
initial: {per_click: null}
instruction: >-
  A screenshot of an online shop. Show the same browser window after the step below.
  The products under "Results for" may change. Everything else that is not named stays exactly as it is.
script: {recipe: per-click, steps: 7, up_to: 12}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: clicks-follow-the-rule
    kind: rule
    always: >-
      state.cart_count == prev.cart_count
      + (action.name == 'add' ? 1 : action.name == 'remove' ? -1 : 0) * int(truth.per_click)
    question: >-
      Did the number beside "Cart" change by the number chosen under "Items per click" if plus or minus was clicked,
      and stay the same otherwise?
