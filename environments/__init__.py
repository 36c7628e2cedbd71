"""The reference environments. The engine finds them only through entry points."""
