version: 1
domains:
  persist: {scene-preservation: 21, event-continuation: 21}
suites:
  full: ["*"]
