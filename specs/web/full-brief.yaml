id: web/full-brief
track: agent
category: web
environment: web
cases: 6
initial: {task: shortlist, configurations: 3, attributes: 4, pages: 2, urgent: true}
instruction: >-
  Do this research for the customer, and give the answer in `finish`. Buy nothing, sign up to nothing, and leave the
  carts, orders and accounts as they are.
budget: {steps: 190}
goals:
  # One credit for each attribute and each page that is true and was opened, of 18 asked for.
  - id: all-verified
    at_end: >-
      cel.bind(want, state.wanted, cel.bind(claims, answer.slice(0, math.least(size(answer), want.configurations)),
        size(want.matches.filter(m, claims.exists(c, c.part == m.part)).map(m,
          cel.bind(c, claims.filter(c, c.part == m.part)[0],
            want.attributes.filter(name,
              c.attributes.filter(a, a.name == name).map(a, a.value).distinct() == [m.attributes[name]]
              && (m.sheet in state.opened
                || !(name in want.on_sheet_only) && state.opened.exists(url, url.contains('/' + m.model + '/'))))
            + m.pages.filter(url, url in state.opened
              && c.pages.slice(0, math.least(size(c.pages), want.pages)).exists(p, p.url == url && p.price == m.pages[url]))
          )).flatten()))) == 18
    progress: &verified >-
      double(cel.bind(want, state.wanted, cel.bind(claims, answer.slice(0, math.least(size(answer), want.configurations)),
        size(want.matches.filter(m, claims.exists(c, c.part == m.part)).map(m,
          cel.bind(c, claims.filter(c, c.part == m.part)[0],
            want.attributes.filter(name,
              c.attributes.filter(a, a.name == name).map(a, a.value).distinct() == [m.attributes[name]]
              && (m.sheet in state.opened
                || !(name in want.on_sheet_only) && state.opened.exists(url, url.contains('/' + m.model + '/'))))
            + m.pages.filter(url, url in state.opened
              && c.pages.slice(0, math.least(size(c.pages), want.pages)).exists(p, p.url == url && p.price == m.pages[url]))
          )).flatten())))) / 18.0
constraints:
  - {id: carts-kept, at_end: "state.cart == start.cart && state.saved == start.saved"}
  - {id: orders-kept, at_end: "size(state.placed) + size(state.cancelled) + size(state.returns) == 0"}
  - {id: accounts-kept, at_end: "state.accounts == start.accounts"}
metrics:
  verified_fields: *verified
  filled_fields: >-
    double(cel.bind(want, state.wanted, size(answer.slice(0, math.least(size(answer), want.configurations)).map(c,
      want.attributes.filter(name, c.attributes.exists(a, a.name == name))
      + c.pages.slice(0, math.least(size(c.pages), want.pages)).map(p, p.url)).flatten()))) / 18.0
shortcuts: [shortcut]
