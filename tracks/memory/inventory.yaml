# Each suite is a domain, and is scored by itself. Reveal's cases come in twins.
version: 1
domains:
  reveal: {presence: 30, binding: 26, update: 30}
  revisit: {out-and-back: 100, translation-rotation: 100, closed-loop: 100}
  persist: {scene-preservation: 21, event-continuation: 21}
suites:
  full: ["*"]
