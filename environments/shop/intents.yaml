# The words for each action are those of words.yaml.
premise: >-
  A screenshot of an online shop. Show the same browser window after the step below. A click on plus or minus changes a
  quantity by the number chosen under "Items per click", and never below 0. While "Search resets the filters" is ticked,
  each search unticks the four filters. The products under "Results for" may change. All else that is not named stays.
actions:
  search: {about: [query, heading], needs: [resets]}
  sort: {about: [sort]}
  set_filter: {about: [filters.$filter], needs: [filters_on]}
  set_max_price: {about: [max_price]}
  add: {about: [cart.$line.quantity], needs: [per_click, cart_count]}
  remove: {about: [cart.$line.quantity], needs: [per_click, cart_count]}
  set_per_click: {about: [per_click]}
  set_resets: {about: [resets]}
  scroll: {needs: [view], is_check: true}
  wait: {is_check: true}
