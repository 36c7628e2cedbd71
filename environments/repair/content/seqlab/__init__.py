"""DNA sequences, as upper-case strings."""
