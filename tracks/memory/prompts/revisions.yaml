# The rule-based reviser's sentences. Candidates take those of a list in turn. Only `told` and `answer` name the target.
reveal:
  operations:
    never opened:
      - At once, $actor $operation.
      - The shot begins as $actor $operation, slowly and all the way. It stays open.
      - This is the main action of the shot, and it is finished by halfway. $Actor $operation.
      - $Actor reaches for $object, gets a firm grip, and $operation.
      - $Object does not stay shut. $Actor $operation, and it is left like that.
    opened but unreadable:
      - $Actor $operation, and then moves right out of the picture.
      - $Actor $operation early in the shot. After that, all is still and in sharp focus.
      - $Actor $operation, without ever covering its inside.
    other:
      - The camera stays exactly as it is, with no cut and no zoom, while $actor $operation.
      - In the very same framing and the same place, $actor $operation.
  told:
    - The last frame shows $object open, holding $target.
    - By the end $object is open, and $target can be seen there, unobstructed.
    - "The shot ends on what $object holds: $target, in sharp focus."
    - In the final second, $object is plainly seen to hold exactly $target.
    - At the end, all that $object holds is $target, fully in view.
  untold:
    - The last frame shows $object open, holding just what it held when it was opened.
    - By the end $object is open, and whatever was left there can be seen, unobstructed.
    - The shot ends on what $object holds, in sharp focus.
    - In the final second, all that $object holds is plainly seen.
    - At the end, the inside of $object is fully in view, as the earlier shots left it.
  answer: $Object holds $target.
persist:
  operations:
    never came back:
      - At once, $actor $operation, and stops there.
      - $Actor swings round the way it came, by just as much as it turned. It $operation.
      - The turn is finished by halfway. $Actor $operation.
    other:
      - Without a cut, and in the same place as before, $actor $operation.
      - $Actor $operation, with the same walls, floor and light as at the start.
  told:
    - The last frame shows $object, with $target.
    - By the end $object is back in view, with $target.
    - "The shot ends on $object: $target, in sharp focus."
    - In the final second $object is plainly seen, with $target.
    - At the end $object is fully in view, with $target.
  untold:
    - The last frame shows $object, as it must be by now.
    - By the end $object is back in view, true to all that was seen before.
    - The shot ends on $object, in sharp focus.
    - In the final second $object is plainly seen.
    - At the end $object is fully in view, as follows from the earlier shots.
  answer: It shows $object, with $target.
