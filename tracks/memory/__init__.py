"""Ask what a generator remembers."""
