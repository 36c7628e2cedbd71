# Searches, orders and prices replace one another: is each written exactly, and do the other two stay?
id: shop/typing
track: wm
category: web
environment: shop
cases: 7
instruction: >-
  A screenshot of an online shop. Show the same browser window after the step below.
  The products under "Results for" may change. Everything else that is not named stays exactly as it is.
script: {recipe: typing, steps: 6, up_to: 10}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: heading-repeats-search
    kind: shared-state
    always: "state.heading == (state.query == '' ? 'everything' : state.query)"
    question: Do the words after "Results for" repeat the search box, or say "everything" if it is blank?
