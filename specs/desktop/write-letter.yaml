id: desktop/write-letter
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: write-letter}
instruction: >-
  Write the letter from the template: replace each <FIELD>, brackets included, and change nothing else. Give the
  balance with two decimals, and the new address if the customer has moved. Save the letter in Letters/Outbox, named
  after the account, such as A1234.txt. Keep the template as it is.
budget: {steps: 55}
goals:
  - {id: written, at_end: "state.lines == state.wanted.lines"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
