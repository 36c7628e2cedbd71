rules: >-
  Every value must be right, and there is no partial credit. In the workbook, keep all other cells, the formulas and the
  number formats as they are, even where you find a mistake. You may sort whole rows, and you may do your working in new
  sheets or in empty columns to the right of a table. Your answers may be values or formulas. Steps are few. Gnumeric shows 21
  rows at a time, a notch of the wheel moves 5 rows, and one action can type many cells, with tabs and newlines.
own_files: {}

lists:
  houses: [Ashby, Birkett, Colvin, Dorland, Elwood, Farley, Gresham, Holt, Kendal, Lowther]
  trades: [Foods, Farms, Hotels, Homes, Motors, Metals]
  agents: [Arden Factoring, Bexley Finance, Crane Payments, Dale Holdings, Esk Treasury, Firth Trust, Glebe Group, Hythe Capital]
  managers: [Ruth Ames, Owen Pike, Vera Stroud, Colin Webb]
  groups: [Fixings, Fittings, Paint, Packaging, Tools, Timber, Lighting]
  Meal vendors: [Blue Heron Cafe, Blue Heron Grill, The Copper Pot, Osteria Lume]
  Meal items: [Soup, Salad, Risotto, Fish, Curry, Dessert]
  Meal private: [Wine, Beer, Cocktail]
  Taxi vendors: [Amber Cabs, Amber Cars, Swift Taxis]
  Taxi items: [Fare, Luggage, Toll, Waiting]
  Taxi private: [Cleaning fee]
  Hotel vendors: [Linden Hotel, Linden Lodge, Quay Inn]
  Hotel items: [Room, Parking, Desk hire]
  Hotel private: [Minibar, Spa, Film]

tasks:
  receivables:
    brief: |
      You keep the sales ledger. Fill in the sheet Report of Accounts/Receivables.xlsx. The other files are in the same folder. The sheet Ledger does not yet include the credit notes or anything on the two bank statements.

      1. Some orders were invoiced more than once. Of the invoices with the same customer and Order, only the lowest number exists. Ignore the others.
      2. First take each credit note off its invoice, unless it is stamped VOID.
      3. Then apply the payments in order of transaction number. The statements overlap, and a transaction counts once. A payment that was later returned counts as never made. Payers.txt says who pays on behalf of a customer.
      4. A payment goes first to the invoice in its reference, if that is one of this customer's invoices. If it is not, but swapping two neighbouring digits gives one of this customer's invoices, it goes first to that one.
      5. Whatever is left of a payment, or all of it if no invoice was found, pays off the customer's open invoices from the oldest on. The oldest is the one with the earliest Due date, and among equals the lowest number.

      For each customer, Oldest open is the number of the oldest invoice with anything left to pay, and Left on it is that amount. Overdue is the sum left on the invoices that were due before 31 March 2025, or 0.
    no_reference: [On account, Thank you, March]
    returned: Return of {code}
    agent:
      - "{agent} pays on behalf of {customer}."
      - "{customer} tells us that some of its payments now come from {agent}."
  payroll:
    brief: |
      You prepare the payroll. Fill in Basic, Overtime and Night on the sheet Hours of Payroll/March.xlsx, as decimal hours for the whole log (7.25 is seven and a quarter hours), with 0 for none. The other files are in the same folder.

      1. Each row of the sheet Clock is a shift. An Out that is earlier than its In is on the next day. The whole shift belongs to its Date, and to the week of that date, from Monday to Sunday.
      2. Staff.pdf says whose badge is whose. A shift on a spare badge belongs to the person who had borrowed it on that day, as the scanned slips show.
      3. Some shifts were sent again later. Of the rows with the same badge and date, only the highest Entry counts.
      4. Then apply Messages.txt, from top to bottom. A message counts only if it is from that person's own manager. It names a shift by its Date.
      5. A shift of more than 6 hours has an unpaid break of 30 minutes. For a shift of more than 9 hours, the break is 45 minutes instead.
      6. In each week, the paid hours up to the person's contract hours for that week are Basic, and the rest are Overtime.
      7. Night is counted besides. It is all the time of the shifts between 22:00 and 06:00, with no breaks taken off.
    in:
      - "{name} started at {time} on {day}."
      - "For the shift of {day}, please put {name} in at {time}."
    out:
      - "The shift of {name} that began on {day} ended at {time}."
      - "For the shift of {day}, please put {name} out at {time}."
    change: "{hours} from {day}"
  expenses:
    brief: |
      You audit travel expenses. Fill in Allowed, in euros, for every line of the sheet Claims in Expenses/Claims.xlsx. The other files are in the same folder. Take the lines in order of their numbers.

      1. A receipt is identified by its vendor and its number together. Allow 0 if it is not among the scans, if it is on an earlier line of Claims, or if the sheet Earlier has it with the status paid, whoever claimed it.
      2. Otherwise add up the items on the receipt that Policy.pdf repays. Add the tip, but no more than 10% of that sum.
      3. Convert the result to euros at the rate for the week of the receipt's date, and round to the cent, with halves going up.
      4. Never allow more than was claimed on the line.
      5. Each person has a limit for each kind of expense on each day, by the receipt's date. A line gets no more than what that person's earlier lines have left of the limit. The sheet Earlier does not count towards limits.
      6. Only {boss} can change a limit. Messages.txt has the oldest message first, and a later decision replaces an earlier one.
    policy: |
      Daily limits for each person, in EUR: meal {Meal}, taxi {Taxi}, hotel {Hotel}.

      We do not repay alcoholic drinks, the minibar, the spa, films or cleaning fees.
      We repay all other items. Everything on a receipt counts as the kind on its claim line.
    raise:
      - The {kind} limit of {name} for {day} is {limit} euros.
      - For {day}, I agree to a {kind} limit of {limit} euros for {name}.
  repricing:
    brief: |
      You work in a buying office. Fill in New cost for every item in Buying/Catalogue.xlsx: the cost of a pack on 1 April 2025. The other files are in the same folder. Pack is the number of pieces in a pack, and Cost is the cost of a pack before any of the notices. Some suppliers' names are mistyped or shortened, and some costs were typed with a decimal comma.

      1. Messages.txt has the oldest message first. What a supplier writes there corrects its notice, as if the notice had always said so. Clauses keep their numbers.
      2. Apply the notices in Notices.pdf that take effect on or before 1 April 2025, in the order of those dates. A notice covers only its own supplier's items.
      3. In each notice, an item takes only the first clause that fits it, or stays as it is if none does. A clause looks at the cost as the earlier notices have left it.
      4. After each notice, round the cost of the pack to the cent, with halves going up.
      5. Finally, an item with a scanned agreement whose last day is 1 April 2025 or later costs no more than the agreed price for each of its pieces.
    heading: Notice {number} from {supplier}, in effect from {day}
    in_group: Items in {group}
    group: "{items}"
    pack: "{items} with {count} or more pieces in a pack"
    dear: "{items} that cost {amount} or more a pack"
    cheap: "{items} that cost less than {amount} a pack"
    piece: "{items} that cost more than {amount} a piece"
    rest: All other items
    up: up by {percent}%
    down: down by {percent}%
    by_piece: up by {amount} a piece
    moved: "From {supplier}: Notice {number} takes effect on {day}, and not on any date that we gave before."
    amended: "From {supplier}: In notice {number}, clause {clause}, the change should read: {change}."
    dropped: "From {supplier}: In notice {number}, clause {clause} is deleted. The other clauses stand."
    asked:
      - "From our buyer: I asked {supplier} to delete clause {clause} of notice {number}, but they refused."
      - "From our buyer: I wanted clause {clause} of notice {number} to read {change}. {supplier} did not agree."
  dispatch:
    brief: |
      You plan this week's dispatch, and stock is short. Add the orders that go out to Dispatch/Picking list.txt, below its heading. Write one line for each, in the order in which they are served, with the order's number and the product that is sent, such as "W1234 P5678". The orders are in Dispatch/Orders.xlsx, and the other files are in the same folder.

      1. Some orders were entered more than once. Of the rows with the same customer and Their ref, only the lowest order number exists, whatever its status. Ignore the others.
      2. Messages.txt has the oldest message first. The workbook does not include these changes yet. Take them into account, but do not enter them.
      3. Consider the open orders that are wanted by 4 April 2025 or earlier. Serve them by the customer's priority in Terms.pdf (1 is first), then by the earliest date wanted, then by the lowest order number.
      4. The stock of a product is on its latest scanned card. All cards are from this morning. The damaged pieces are among those counted in the boxes and loose, and cannot be sent.
      5. An order goes out whole or not at all. If too little of its product is left, and the customer takes substitutes, send the whole quantity in that product's substitute, if enough of that is left. A substitute's own substitute is never used.
      6. An order is worth its quantity times its Price, whichever product is sent. It does not go out if its worth, what the customer owes now, and the customer's orders already on the list would together exceed the credit limit.
      7. An order that does not go out uses no stock and no credit. Go on to the next one.
    heading: Picking list for 4 April
    cancel: ["Please cancel our order {reference}.", "We no longer need {reference}. Please strike it off."]
    restore: We do need {reference} after all. Please reopen it as it stood before we cancelled.
    quantity: ["Please change {reference} to {quantity} pieces.", "The quantity on {reference} should be {quantity}."]
    date: ["We now want {reference} by {day}.", "Please move the date of {reference} to {day}."]
    ask:
      - What would {quantity} pieces cost on {reference}? Do not change it for now.
      - We thought of cancelling {reference}, but have decided to keep it.
