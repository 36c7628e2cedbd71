version: 1
domains:
  revisit: {out-and-back: 100, translation-rotation: 100, closed-loop: 100}
suites:
  full: ["*"]
