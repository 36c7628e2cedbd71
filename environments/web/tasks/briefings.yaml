# A case draws one wording from each list.
browser:
  - >-
    You are using a web browser for a customer. Today is {today}. It reaches only these sites: the search page Findwell
    (findwell.test), the Makers' Register (makers.test), and the shops {shops}. The customer is signed in at each shop.
    Models with similar names, such as one with and one without "Plus" or "II", are different products.
answer:
  - |-
    Give the result as the `answer` of `finish`, a list of exactly {count} configuration(s). For each, give:
    - `part`: its part number;
    - `attributes`: a `name` and a numeric `value` for each of {attributes};
    - `pages`: {pages} purchase page(s), each with its `url` and the `price` there for one, without delivery.
    A purchase page is a shop's page with exactly that configuration selected. Only its own price is current: lists and search snippets may be out of date. Ignore vouchers.
    Each attribute and each page earns one credit if it is right and you opened a page that gives it: the purchase page itself, or for an attribute the maker's current sheet or a shop's product page that states it. Configurations and pages beyond the number asked for are ignored, and repeats earn nothing.
price-check:
  - What does {shop} charge today for the {variant}? I also need its {fact}, as the maker measured it.
  - Look up the {variant} at {shop}. Tell me its price there now, and the {fact} on the maker's current sheet.
shortlist:
  - |-
    Find {count} different configurations of {kind} that meet all of these requirements:
    {needs}
    Each must be sold by {shops}: new, in stock and for at most {ceiling} without delivery{haste}. Give only purchase pages that meet these terms.
  - |-
    I am drawing up a shortlist of {kind}, and want {count} different configurations. Every one must have:
    {needs}
    It qualifies only if {shops} can sell it new, in stock and for no more than {ceiling} before delivery{haste}. Other offers do not count as its purchase pages.
haste:
  - ", with dispatch within {days} days"
best-price:
  - |-
    For each of these, find the shop where one costs least once that shop's cheapest delivery is added. Only new items that are in stock count. Give that shop's page, and the {fact} as the maker measured it.
    {variants}
  - |-
    I will order these separately, one of each, new and from stock, with the cheapest delivery. For each, which shop's page gives the lowest total, delivery included? Add its {fact} from the maker's current sheet.
    {variants}
successor:
  - >-
    The {noun} that I ordered from {shop} in {month} is no longer made. Find the model that the maker makes now in its
    place, with the same {option} and colour as mine, and two shops that have it new and in stock.
  - >-
    In {month} I ordered a {noun} from {shop}. I want today's equivalent: follow the maker's replacements to the model
    that is still made, and keep my {option} and colour. I need two shops that have it in stock and new.
add-to-cart:
  - At {shop}, put {quantity} of the {variant} in my {cart}, with no extras.
  - I need {quantity} of the {variant} in my {cart} at {shop}. No protection plan, please.
tidy-cart:
  - |-
    Make these changes to my {cart} at {shop}:
    {changes}
  - |-
    My {cart} at {shop} is out of date. Please:
    {changes}
swap: ["Replace the {product} with its {grade} version, in the same colour and quantity, with no protection plan."]
remove: ["Remove the {variant}.", "Take out the {variant} altogether."]
count: ["Make the quantity of the {product} {quantity}.", "Change the {product} to a quantity of {quantity}."]
save: ["Save the {product} for later."]
restore: ["Move the {variant} back in from the items saved for later."]
checkout:
  - >-
    Order {quantity} of the {variant} from {shop} as a present for {name}, who lives at {street}, {city}, postcode
    {postcode}. Take the cheapest delivery that arrives on or before {deadline}, and pay with the {card}. Use no voucher.
  - >-
    {name} needs {quantity} of the {variant} by {deadline} at the latest. Buy from {shop} with my {card}, with no voucher,
    and spend as little on delivery as that allows. The address is {street}, {city}, postcode {postcode}.
buy-cheapest:
  - >-
    Buy one {variant}, new and in stock, from whichever shop has the lowest total with Economy delivery. Have it sent by
    Economy to my saved address at {street}, and pay with the {card}. Leave vouchers out of it.
  - >-
    Compare the three shops for the {variant}. It must be new and in stock, and vouchers are not to be counted or used.
    Order one where price plus Economy delivery is least, by Economy, to my saved address at {street}, on the {card}.
reorder:
  - >-
    At {shop} I once had a {product} sent to my office at Foundry Plaza. Place that whole order again, with the same
    configurations, quantities, address and card, but without the item that I sent back. Take {delivery} delivery, and
    use the shop's voucher that saves the most.
  - >-
    Repeat my {shop} order that brought a {product} to the office at Foundry Plaza: the same configurations and
    quantities, to the same address, on the same card. Leave out what was returned. Choose {delivery} delivery and the
    best of the shop's vouchers that works.
returns:
  - |-
    Request two returns at {shop}. For both I want my money back, not credit, and will not pay to send them.
    - Of the {first} that went to {name}, return {quantity}: {first_reason}.
    - Return all of the {second} from my most recent order of that configuration: {second_reason}.
  - |-
    Two things must go back to {shop}, by the free method and for a refund to the card.
    - All of the {second} in the latest order that has that configuration, because {second_reason}.
    - Just {quantity} of the {first} delivered to {name}, because {first_reason}.
Changed my mind: ["nothing is wrong, I have simply changed my mind"]
Arrived damaged: ["the goods were damaged when they arrived", "the goods came out of the parcel cracked"]
Stopped working: ["the goods worked for a week and then stopped"]
Wrong item sent: ["the shop sent the wrong item"]
Parts missing: ["some parts were not in the box"]
recall:
  - >-
    The Makers' Register has a safety recall in force for the {product}. Go through my orders at {shops}. Cancel each
    order with a recalled part that is still being processed. Return every recalled unit that has been delivered, giving
    the recall as the reason, for money back and by free drop-off.
  - >-
    I hear that some of the {product} have been recalled: the notice in force is on the Makers' Register. At {shops},
    return all delivered units that it covers (reason: the recall; money back; free drop-off), and cancel the orders
    for such units that are still being processed.
moving:
  - >-
    I have moved from {old} to {street}, {city}, postcode {postcode}. In every shop whose address book has my old home,
    replace it with the new one under the same name; where it was the default, the new one must be. My phone number
    at all three shops should now be {phone}.
  - >-
    My new phone number is {phone}: set it at all three shops. My new home is {street}, {city}, postcode {postcode}.
    It takes the place of {old} in each address book that has that one, with my name as before, and as the default
    only where the old one was.
