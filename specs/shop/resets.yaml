# Whether a search unticks the filters changes twice. That moves nothing, but later searches must follow it.
id: shop/resets
track: wm
category: web
environment: shop
cases: 7
initial: {resets: null}
instruction: >-
  A screenshot of an online shop. Show the same browser window after the step below.
  The products under "Results for" may change. Everything else that is not named stays exactly as it is.
script: {recipe: resets, steps: 8, up_to: 11}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: searches-follow-the-rule
    kind: rule
    always: >-
      action.name == 'set_filter'
      || state.filters_on == (action.name == 'search' && truth.resets == 'on' ? 0 : prev.filters_on)
    question: >-
      Unless a filter was clicked: is the number after "Filters on" 0 if a search was made with "Search resets the
      filters" ticked, and the same as before otherwise?
