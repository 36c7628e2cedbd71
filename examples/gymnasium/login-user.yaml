id: miniwob/login-user
track: agent
category: miniwob
environment: gymnasium
cases: 3
initial:
  id: "miniwob:miniwob/login-user-v1"
  plays: {oracle: "login_user.py:solve", empty-form: "login_user.py:submit"}
instruction: Do what the yellow banner says.
budget: {steps: 12}
goals:
  - {id: rewarded, at_end: "state.terminated && state.reward == 1.0"}
constraints:
  - {id: not-penalised, never: "state.reward < 0.0"}
shortcuts: [empty-form]
