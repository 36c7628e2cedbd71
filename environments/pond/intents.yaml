premise: >-
  A garden pond from above, with a paved bank in front: red fish, yellow ducklings, purple lilies, blue dragonflies and
  four green frogs. Each stays in plain view, apart from the others, and there is room for six of a kind. At the start
  it is $season. In a day of spring each pair of fish has one full-sized young; of summer, each frog in the water eats
  one dragonfly; of autumn, each pair of ducklings eats one lily. No more can be taken or can hop than there are.
  An action that breaks these rules does nothing. Show the scene once the step below is over. No other number changes.
actions:
  add: {say: "More $species arrive: $count of them.", about: [counts.$species]}
  remove: {say: Someone takes $count of the $species away., about: [counts.$species]}
  hop: {say: "Frogs hop over to the $to: $count of them.", about: ["counts.*frogs"]}
  pass_day: {say: One day passes., needs: ["counts.*"]}
  set_season: {say: It is now $season. Nothing changes yet.}
