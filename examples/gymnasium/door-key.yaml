id: minigrid/door-key
track: agent
category: minigrid
environment: gymnasium
cases: 3
initial:
  id: "minigrid:MiniGrid-DoorKey-5x5-v0"
  arguments: {tile_size: 96, highlight: false}
  action_names: [left, right, forward, pickup, drop, toggle, done]
  show: [observation.mission, render]
  plays: {oracle: "door_key.py:solve", straight-on: [forward, forward, toggle, forward], butterfingers: [drop]}
instruction: >-
  You are the red triangle. Reach the green square. `left` and `right` turn you on the spot. `pickup` takes what is
  just ahead of you, and `toggle` opens the door just ahead if you carry its key. Never use `drop`.
allowed: [left, right, forward, pickup, drop, toggle]
budget: {steps: 30}
goals:
  - {id: reached, at_end: "state.terminated && state.total_reward > 0.0"}
constraints:
  - {id: nothing-dropped, never: "action.name == 'drop'"}
metrics: {total_reward: "state.total_reward"}
shortcuts: [straight-on]
