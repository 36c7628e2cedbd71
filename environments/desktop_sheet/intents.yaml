premise: >-
  A screenshot of a spreadsheet. Show the same window after the step below. Each cell under "Total" is the sum of the
  three numbers to its left, and is brought up to date at once. Every other cell stays exactly as it is.
actions:
  enter: {say: "Click cell $cell, type $number in place of what it holds, and press Enter.", about: [cells.$cell]}
  clear: {say: "Click cell $cell, and press Delete, which empties it.", about: [cells.$cell]}
  wait: {say: Nothing is done., is_check: true}
