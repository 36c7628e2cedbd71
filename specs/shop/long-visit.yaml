# Every kind of edit, under changing rules: do the early values last to the end?
id: shop/long-visit
track: wm
category: web
environment: shop
cases: 8
initial: {per_click: null, resets: null}
instruction: >-
  A screenshot of an online shop. Show the same browser window after the step below.
  The products under "Results for" may change. Everything else that is not named stays exactly as it is.
script: {recipe: long-visit, steps: 16, up_to: 20}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
