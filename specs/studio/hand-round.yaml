# Things pass between neighbours.
id: studio/hand-round
track: pilot
category: social-interaction
environment: studio
cases: 5
allowed: &means [take, put_back, sit, raise_hand, lower_hand, wait]
initial: {errand: 7, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: props, at_end: "state.props == truth.wanted.props"}
  - {id: seats, at_end: "state.seats == truth.wanted.seats"}
  - {id: hands, at_end: "state.hands == truth.wanted.hands"}
