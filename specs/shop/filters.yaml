# Filters are ticked and unticked: does each click land on its box, and does their count follow?
id: shop/filters
track: wm
category: web
environment: shop
cases: 7
instruction: >-
  A screenshot of an online shop. Show the same browser window after the step below.
  The products under "Results for" may change. Everything else that is not named stays exactly as it is.
script: {recipe: filters, steps: 6, up_to: 10}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: count-matches-ticks
    kind: shared-state
    always: >-
      state.filters_on == (state.filters.in_stock == 'on' ? 1 : 0) + (state.filters.on_sale == 'on' ? 1 : 0)
      + (state.filters.free_delivery == 'on' ? 1 : 0) + (state.filters.new_in == 'on' ? 1 : 0)
    question: Does the number after "Filters on" equal the number of ticked boxes above "Max price"?
