rules: >-
  You are at a Linux desktop. The bar at the bottom starts the programs (Files, Sheets, Text, Images and PDF), and has
  a button for each open window. In Files, a double click opens a file in its program. Paths start from the home
  folder, /home/user. Only what is saved counts: keep each file's name and format unless you are told otherwise, and
  leave other files as they are. Deleted files cannot be restored. There is no terminal and no network.

own_files:
  To do.txt: |
    Water the ferns
    Book the boiler service
    Return the ladder to next door
  Personal/Soup.txt: |
    Soften two leeks in butter, add three potatoes and a litre of stock.
    Simmer for twenty minutes, then blend.

lists:
  months: [January, February, March, April, May, June, July, August, September, October, November, December]
  first_names: [Amara, Björn, Chloé, Dmitri, Elif, Farid, Greta, Hana, Inés, Jonas, Kofi, Léa, Mateo, Noor, Renée, Søren,
    Tomás, Uma, Wei, Zoë]
  plain_names: [Amara, Dmitri, Elif, Farid, Greta, Hana, Jonas, Kofi, Mateo, Noor]
  last_names: [Abara, Brandt, Castell, Dunmore, Eriksen, Falk, Haddad, Ishida, Kovac, Lindqvist, Marsh, Novak, Okafor,
    Petrov, Quill, Rossi]
  firms: [Alder Supplies, Brightwell Paper, Corvane Tools, Dunlin Freight, Eastmere Glass, Fennick Timber,
    Garrow Electrical, Halden Textiles, Ivorne Print, Juniper Trading]
  banks: [Marrowgate Bank, Tillstone Savings, Northquay Bank]
  clubs: [Harbour Rowing Club, Fellside Climbing Club, Millpond Chess Society]
  towns: [Malmö, Zürich, Kraków, Besançon, Córdoba, Tromsø, Évora, Münster, Łódź, Gävle, Nîmes, Plzeň]
  streets: [Mill Lane, Harbour Road, Linden Avenue, Quarry Street, Orchard Way, Station Square, Weaver Row]
  products: [Brass hinge, Cable reel, Canvas bag, Clay pot, Cork mat, Desk lamp, Door hook, Glass jar, Hand saw,
    Ink pad, Oak shelf, Paint tray, Rope coil, Steel rule, Tea towel, Wall clock, Wire basket, Wool rug]
  workshops: [Pottery, Bookbinding, Weaving, Woodcarving, Printmaking, Baking]
  services: [mail, mail-backup, search, search-test, billing, reports]
  projects: [Bridge, Clinic, Harbour, Library, Orchard, Stadium, Theatre]
  papers: [budget, contract, minutes, report, schedule, survey, tender]
  trips: [Alps, Coast walk, Highlands, Lake trip]
  sights: [Ash Ridge, Bell Farm, Cold Fell, Deer Park, East Moor, Fox Hollow, Glen Mill, High Pass, Ivy Lodge, Kiln Hill,
    Long Acre, Moss Side, North Vale, Oak Bank, Pine Row, Quarry End, Rook Wood, Stone Fold]
  uses: [Home, About, Contact, Tours, News]
  slots: [banner, card, gallery, sidebar, teaser]
  brands: [Lark Larkspur, Fern Fernhill, Wren Wrenfield, Moss Mossgate, Reed Reedmace, Dove Dovecote]
  chapters: [Cleaning, Getting started, Safety, Spare parts, Troubleshooting]
  manual:
    - Place the NAME on a level surface.
    - Never leave the NAME running with an empty tank.
    - The NAME's filter lasts about six months.
    - Unplug the NAME before you open the lid.
    - A green light means that the NAME is ready.
    - Two beeps mean that the tank is full.
    - Wipe the case with a damp cloth.
    - If the NAME rattles, check the fan guard.
    - Keep the NAME half a metre from any wall.
    - Each NAME is tested before it is packed.
    - Do not stack one NAME on another NAME.
    - Let the NAME dry before you store it.
    - The guarantee lasts two years.
    - Hold the button for five seconds to reset the NAME.
    - Children should not use the NAME alone.
    - The serial number is under the NAME.
    - Use only parts made for the NAME.

tasks:
  enter-invoices:
    brief: The ledger is Accounts/Ledger.xlsx, and the invoices are in Accounts/Invoices.
    first: Revision 1.
    second: [Revision 2. It replaces revision 1., "Revision 2, corrected. Please disregard revision 1."]
  rename-scans:
    brief: The scans are in the folder Scans. The form of a name is "{pattern}.pdf".
    quotation: |
      Issued: {day}

      Thank you for your enquiry. We can supply and fit the shelving for 640.00, with tax.
      This offer stands for thirty days. It is not an invoice, and nothing is due.
  update-prices:
    brief: The price list and the supplier's notices are in Shop. Use the notice that takes effect on {day}.
    effect: These prices take effect on {day}.
    corrections:
      - |
        The change to {withdrawn} is withdrawn: its old price stands.
        The new price of {corrected} was misprinted. It should read {price:.2f}.
      - |
        For {corrected}, please read {price:.2f} as the new price.
        {withdrawn} was listed by mistake, and its price does not change.
  match-payments:
    brief: The members are in Club/Members.xlsx, and the bank's statement is Club/Statement.pdf.
    other: [Hall hire, Insurance, Printing, Repairs, Equipment]
  fix-contact:
    brief:
      - "{name} of {firm} has moved to {town}. The address book is Office/Contacts.xlsx."
      - The address book is Office/Contacts.xlsx. {name}, who works for {firm}, now lives in {town}.
  line-totals:
    brief: The orders are in Sales/Orders.xlsx. An order of {least} or more units gets {discount}% off its whole total.
  count-stock:
    brief: The stock list is Warehouse/Stock.xlsx, and the notes from each aisle are in Warehouse/Counts.
    heading: Aisle {aisle}, counted by {name}
    boxed: "{item}: {boxes} boxes of {each}, and {loose} loose"
    recount:
      - "Later: I counted {item} again. This aisle has {count}, not what I wrote above."
      - "Correction: the figure for {item} in this aisle should be {count}."
  drop-cancelled:
    brief: The bookings are in Workshops/Bookings.xlsx, and the messages in Workshops/Messages.txt.
    cancel:
      - Please cancel my booking for {workshop}.
      - I am sorry, I cannot come to {workshop} after all. Please take me off that list.
      - Something has come up, so I must give up my place in {workshop}.
    all: [I am moving away. Please cancel everything that I have booked., Please cancel all my bookings.]
    ask:
      - Until when could I cancel {workshop}? For now I still plan to come.
      - I heard that {workshop} might be cancelled. I hope not, as I am looking forward to it.
    relent:
      - Good news, I can come to {workshop} after all. Please keep my booking.
      - Please ignore my last message. I still want my place in {workshop}.
  change-settings:
    brief: The settings are in Server/services.conf, and the request is Server/Change request.pdf.
    heading: "# Read by each service when it starts."
  write-letter:
    brief: The letter is for {name}. The template and the customers' workbook are in Letters.
    template:
      - |
        <NAME>
        <STREET>
        <TOWN>

        Dear <NAME>,

        Your account <ACCOUNT> shows a balance of €<BALANCE>.
        Please settle it within fourteen days.

        Yours sincerely,
        {firm}
      - |
        {firm}

        To: <NAME>
        <STREET>, <TOWN>

        Account <ACCOUNT>

        Our records show that €<BALANCE> is still to be paid.
        If you have paid in the last few days, please ignore this letter.
  rename-term:
    brief: The product {old} is now called {new}. The manual's chapters are the text files in the folder Manual.
    trap:
      - Send a faulty NAME to our works at LONGER Road.
      - For more about the NAME, see help.example/LOWER.
      - The LONGER stand, sold separately, fits every NAME.
  list-overdue:
    brief: The loans are in Library/Loans.xlsx. The cut-off date is {day}. Save the list as {path}.
    name: [Overdue, Reminders, Late loans]
  sort-inbox:
    brief: The note is Inbox/How to file.txt.
    paper: |
      {title}
      Prepared by {name}
    note: |
      How to file

      Each paper's name starts with the code of its project. Move it, under the same
      name, to that project's folder in Projects. Folders with a year are closed.

      {listed}

      Drafts stay in the inbox. So does a paper whose code is not listed, and this note.

      One exception: "{file}" was given the wrong code.
      It belongs to {project}. Do not rename it.
  prune-drafts:
    brief: The documents are in the folders within Drafts.
    paper: |
      {project}: {paper}
      Version {version}
  collect-photos:
    brief: >-
      The catalogue is Photos/Catalogue.xlsx, and the photos are in Photos/Camera. The lowest rating that will do is
      {least}. The new folder is {folder}.
    folder: [Exhibition, Calendar, For print, Shortlist]
  turn-photos:
    brief: The photos are in {folder}.
  scale-images:
    brief: The page is {use}. Website/Pictures.xlsx tells which pictures it has, and how wide each must be.
  crop-photos:
    brief: The photos and the list of crops, Crops.xlsx, are in Brochure.
  redact-cards:
    brief: The cards and the note Requests.txt are in the folder Cards.
    note: |
      Requests from members

      Monday: {one} asks us to hide the {first}.
      Tuesday: {two} asks us to hide the {second}.
      Thursday: {one} rang again. Monday's request was a mistake:
      that detail should stay, and the {third} should be hidden instead.
