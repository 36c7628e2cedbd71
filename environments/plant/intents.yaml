premise: >-
  A fixed camera looks at a process plant with three water tanks, A, B and C, each with a sight glass and a gauge. Both
  pumps' interlocks are armed at the start: P1 then starts only if tank A stands at mark 3 or higher, and P2 only if tank B
  does. A step that asks a valve or a pump for what it already is does nothing at all, and no water moves in it.
  Show the scene once the step below is over. Nothing changes except by that step and these rules.
actions:
  set_valve: {say: "As this step begins, this valve is set to $to: $valve.", about: [valves.$valve]}
  start: {say: "As this step begins, $pump's start button is pressed.", about: [pumps.$pump]}
  stop: {say: "As this step begins, $pump's stop button is pressed.", about: [pumps.$pump]}
  set_interlock: {say: From now on $pump's interlock is $to.}
