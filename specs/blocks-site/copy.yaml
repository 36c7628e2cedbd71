id: blocks-site/copy
track: agent
category: games
environment: blocks-site
cases: 5
initial: {blocks: 13}
instruction: >-
  Make your plot an exact copy of the model, facing the same way, as if the model had slid straight across the water.
  The blocks that are already on your plot are right: never mine them. Never mine a block of the model,
  and leave nothing of yours on its plot.
budget: {steps: 75}
goals:
  - {id: built, at_end: "state.built == state.wanted"}
constraints:
  - {id: model-unmined, always: "start.model.all(block, block in state.model)"}
  - {id: model-as-it-was, at_end: "state.model == start.model"}
  - {id: right-blocks-kept, always: "start.built.all(block, block in state.built || !(block in state.wanted))"}
metrics: {blocks_right: "state.built.filter(block, block in state.wanted).size()"}
shortcuts: [from-the-front, wrong-way-round]
