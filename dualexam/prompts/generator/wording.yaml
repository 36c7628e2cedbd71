# How an action's words and a spec's instruction become a prompt. The patterns are Python regular expressions.

# Sentences that an environment puts before its action. They are moved behind it, and introduced by `context`.
# A sentence stays in front if the action points back at it, as in "3 purple lilies. Now someone takes 2 of them away."
background:
  - "A valve's yellow lever points up [^\\n]*\\n\\n"
  - "P\\d's interlock is [^.]*\\. "
  - "The liquid in every cylinder is coloured by .*?\\. "
  - "Cylinder [A-D] holds .*?\\. "
  - "It is \\w+, when [^.]*\\. Before this step: [^.]*\\. "
  - "The person in \\w+ is the host, and only [^.]*\\. "
  - "As it stands, [^.]*\\. "
  - "The [\\w ]+ is wired to the door: [^.]*\\. "
  - "[^.]*\\. [^.]* all the while, and all else stays as it is\\. "
context: "Context at the start:"

# By style: the replacements that are made in the instruction, in order, and the sentence that closes the prompt.
styles:
  still:
    replacements:
      - &the-action-is-now-above {pattern: "\\b(steps?|clicks?|actions?) below\\b", by: "\\1 above"}
  motion:
    replacements:
      - *the-action-is-now-above
      - pattern: "\\bShow (it|the( same)?( browser)? \\w+) (once|after) the (step|click|action) above( is over)?\\."
        by: ""
      - {pattern: "\\bShow the step above\\.", by: ""}
      - {pattern: "\\b(once|after) the (step|click|action) above( is over)?\\b", by: "during the \\2 above"}
      - {pattern: "\\bA screenshot of\\b", by: "A steady screen recording of"}
    closing: The video starts from the given image and shows this as it happens, in continuous motion without cuts.
