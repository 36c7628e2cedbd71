id: blocks-site/mirror
track: agent
category: games
environment: blocks-site
cases: 4
initial: {blocks: 18, mirrored: true, mistakes: 2}
instruction: >-
  Make your plot the mirror image of the model, as if a mirror stood upright along the middle of the water: what is
  next to the water on one side is next to it on the other. Some blocks that are already on your plot are wrong and
  must be replaced; never mine one that is right. Never mine a block of the model, and leave nothing of yours on its plot.
budget: {steps: 105}
goals:
  - {id: built, at_end: "state.built == state.wanted"}
constraints:
  - {id: model-unmined, always: "start.model.all(block, block in state.model)"}
  - {id: model-as-it-was, at_end: "state.model == start.model"}
  - {id: right-blocks-kept, always: "start.built.all(block, block in state.built || !(block in state.wanted))"}
metrics: {blocks_right: "state.built.filter(block, block in state.wanted).size()"}
shortcuts: [from-the-front, wrong-way-round]
