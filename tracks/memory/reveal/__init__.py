"""Ask whether a generator remembers what was hidden."""
