# Each action as a prompt, with the standing rules that its frame depends on.
actions:
  search: >-
    Replace the text in the search box with "$text" and press Enter.
    The words after "Results for" repeat the search.
  search-nothing: >-
    Delete all the text in the search box, leaving it blank, and press Enter.
    With a blank search, the word after "Results for" is "everything".
  sort: Open the Sort menu and choose "$order". The menu closes, and shows the choice.
  set_filter-on: >-
    Click the box beside "$filter" to tick it. A ticked box is filled with colour and has a white tick.
    The number after "Filters on" counts the ticked filters above "Max price".
  set_filter-off: >-
    Click the box beside "$filter" to untick it, leaving it white.
    The number after "Filters on" counts the ticked filters above "Max price".
  set_max_price: Replace the number in the "Max price" box with $dollars and press Enter.
  add: >-
    In "Your cart", click the plus button of the $product once.
    The number beside "Cart" at the top is the sum of the three quantities.
  remove: >-
    In "Your cart", click the minus button of the $product once.
    The number beside "Cart" at the top is the sum of the three quantities.
  set_per_click: >-
    Under "Items per click", click $items, so that it alone is filled with colour.
    From now on, each click on plus or minus changes a quantity by $items. No quantity changes now.
  set_resets-on: >-
    Click the box beside "Search resets the filters" to tick it. A ticked box is filled with colour and has a white
    tick. From now on, each search unticks all four filters. No filter changes now, and this box is not counted as one.
  set_resets-off: >-
    Click the box beside "Search resets the filters" to untick it, leaving it white.
    From now on, a search leaves the filters as they are. No filter changes now, and this box is not counted as one.
  scroll-bottom: >-
    Scroll down to the bottom of the page, which has the shop's story and its footer.
    All that was on the screen, the header too, moves up and out of view.
  scroll-top: Scroll back up to the very top of the page, which is just as it was left.
  wait: Wait, without scrolling or clicking.

# A rule that a script can change, restated at each step that it governs.
in_force:
  per_click: '"Items per click" is $items, so the click changes that quantity by $items.'
  resets-on: >-
    "Search resets the filters" is ticked, so the search unticks the four filters, and "Filters on" shows 0.
    That box itself and "Max price" stay as they are.
  resets-off: '"Search resets the filters" is not ticked, so the filters stay as they are.'

facts:
  view-here: the top of the page is in view, with the search box and the cart
  view-away: the page is scrolled down, so that the search box and the cart are out of view
  query: the search box holds "$value"
  query-: the search box is blank
  heading: the words after "Results for" are "$value"
  sort: the Sort menu shows "$value"
  max_price: the "Max price" box holds $value
  filters-on: the box beside "$name" is ticked
  filters-off: the box beside "$name" is not ticked
  filters_on: the number after "Filters on" is $value
  resets-on: the box beside "Search resets the filters" is ticked
  resets-off: the box beside "Search resets the filters" is not ticked
  quantity: the quantity of the $name in the cart is $value
  colour: the picture of the $name in the cart is $value
  colour-none: the $name in the cart has no picture
  cart_count: the number beside "Cart" is $value
  per_click: under "Items per click", $value is chosen

refusals:
  away: the controls are out of view. Scroll to the top first.
  already: the page already shows that.
  full: a line of the cart holds at most $most items.
  empty: that line of the cart is already at 0.

briefing:
  rules: >-
    You are using an online shop's page. It has a search box, a Sort menu, four filters and a cart of three lines.
    A click on plus or minus changes a quantity by the number chosen under "Items per click". While "Search resets
    the filters" is ticked, each search unticks the four filters. Your errand: search for "$query", sort by "$sort",
    have exactly these filters ticked: $filters; and have these quantities in the cart: $quantities.
