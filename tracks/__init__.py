"""Per track: its inventory, its prompts and example configs."""
