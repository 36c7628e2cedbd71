premise: >-
  A fixed camera looks at a chemistry bench with four graduated cylinders of 60 mL, lettered A to D and marked every
  10 mL. Liquids mix fully, and none is spilt. Nothing is poured that is not there or does not fit, and neither water
  nor titrant goes into an empty cylinder.
  An action that breaks these rules does nothing. Show the scene once the step below is over. Nothing else changes.
actions:
  pour:
    say: $ml mL is poured from $source into $into, and $source is put back.
    about: ["*.$source", "*.$into"]
  dilute: {say: $ml mL of pure water is added to $into., about: ["*.$into"]}
  titrate: {say: "The burette runs $ml mL of the titrant into $into, and is moved back.", about: ["*.$into"]}
  switch_titrant: {say: "From now on the titrant is HCl if it was NaOH, and NaOH if it was HCl. Nothing moves."}
