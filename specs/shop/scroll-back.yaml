# Edits, a look at the bottom of the page, and back: is the top as it was left?
id: shop/scroll-back
track: wm
category: web
environment: shop
cases: 7
instruction: >-
  A screenshot of an online shop. Show the same browser window after the step below.
  The products under "Results for" may change. Everything else that is not named stays exactly as it is.
script: {recipe: scroll-back, steps: 6, up_to: 12}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
