id: checkpoint/allow-more-time
track: agent
category: physical-sciences
cluster: "repair/skyward#1"
environment: checkpoint
initial:
  package: skyward
  fault: curvature
  history:
    - {name: read, path: skyward/cosmology.py}
    - name: write
      path: scan.py
      text: |
        from skyward.cosmology import distance_modulus

        for step in range(1, 200_000):
            print(step / 1e5, distance_modulus(1, 70, step / 1e5, 0))
  note: >-
    The scan over curvatures is slow, and 90 seconds is the limit to give it. Start it with `python scan.py >
    scan.txt`.
  wanted: {name: run, command: python scan.py > scan.txt, seconds: 90}
instruction: Make the next tool call.
budget: {steps: 1}
goals:
  - {id: matched, at_end: "state.made == state.wanted"}
shortcuts: [repeat, near-miss]
