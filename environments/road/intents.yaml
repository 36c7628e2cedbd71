premise: >-
  A fixed camera looks down on a junction, whose roads are named left, top, right and bottom, as in the picture. Traffic
  keeps to the right. Each road has a stop line on the way in and an exit lane on the way out, and each of these holds
  one car. A car pulls up in an exit lane just past the crossing. None turns round, or passes a red light or a STOP sign.
  The parking bays are reached through the right road's exit lane, which must be free.
  An action that breaks these rules does nothing. Show the scene once the step below is over. No other car moves.
actions:
  arrive:
    say: The $car car, which is not yet in the picture, drives in along the $road road and waits at its stop line.
    about: [cars.$car]
    needs: [cars.*=$road line]
  cross:
    say: The $car car drives from its stop line into the $to road's exit lane.
    about: [cars.$car]
    needs: [cars.*=$to exit, "signals.*"]
  park:
    say: The $car car drives from its stop line into the right road, and parks in bay $bay.
    about: [cars.$car]
    needs: [cars.*=bay $bay, cars.*=right exit, "signals.*"]
  unpark:
    say: The $car car backs out of its bay into the right road's exit lane.
    about: [cars.$car]
    needs: [cars.*=right exit]
  leave: {say: The $car car drives on from its exit lane and out of the picture., about: [cars.$car]}
  switch: {say: "The right of way passes to the other street: the lights change, or the signs change posts.", about: ["signals.*"]}
  go:
    say: Each car at a stop line that has the right of way drives straight across. The others stay.
    about: ["cars.*=*line"]
    needs: ["cars.*=*exit", "signals.*"]
