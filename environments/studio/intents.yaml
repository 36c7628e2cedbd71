premise: >-
  A fixed camera looks at people in yellow-peaked caps, who sit on a row of four chairs behind a low table. Each goes by
  the colour of their shirt, and the host is $host. Left and right are as in the picture. The ball is purple and the book
  turquoise. A person holds one of them at a time, in front of their chest, and can take it from the table or from the
  person on the next chair. A chair takes one person.
  An action that breaks these rules does nothing. Show the scene once the step below is over. Only the person who is named moves.
actions:
  look: {say: "Person $who turns their head, and the cap's peak with it, to look $toward.", about: [gazes.$who]}
  raise_hand: {say: "Person $who raises their free hand high above their head, and keeps it there.", about: [hands.$who]}
  lower_hand: {say: Person $who lowers their raised hand., about: [hands.$who]}
  sit:
    say: Person $who moves to the $chair chair from the left, and sits there just as they sat before.
    about: [seats.$who]
    needs: [seats.*=$chair]
  take: {say: Person $who takes the $prop., about: [props.$prop], needs: [props.*=$who, "seats.*"]}
  put_back: {say: Person $who puts what they hold on the table., about: [props.*=$who]}
  make_host: {say: From now on $person is the host. Nobody moves.}
