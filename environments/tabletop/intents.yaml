premise: >-
  A fixed camera looks at two white robot arms on a workbench, with a dark mat between a left tray and a right tray.
  Left and right are as in the picture; the working arm is the $working one. An arm reaches the mat and the tray on its
  own side, and holds one cup at a time, well above its own side of the bench. A tray has room for three cups, and the
  mat for two. A cup that stands in another sticks out of it, and goes wherever that goes.
  An action that breaks these rules does nothing. Show the scene once the step below is over. Nothing else changes.
actions:
  move:
    say: The $arm arm moves the $cup cup to the $to, and draws back.
    about: [cups.$cup]
    needs: [cups.*=$arm gripper, cups.*=$to]
  pick_up: {say: The $arm arm picks up the $cup cup., about: [cups.$cup], needs: [cups.*=$arm gripper]}
  put_down:
    say: The $arm arm puts the cup that it holds down on the $on, and draws back.
    about: [cups.*=$arm gripper]
    needs: [cups.*=$on]
  nest:
    say: The $arm arm stacks the empty cup that it holds inside the empty $into cup on the bench, and draws back.
    about: [cups.*=$arm gripper]
    needs: [cups.$into, cups.*=in the $into cup]
  hand_over: {say: The $arm arm hands its cup to the other arm., about: [cups.*=*gripper]}
  swap_roles: {say: "The arms exchange roles: the one that waited works from now on. Nothing moves."}
