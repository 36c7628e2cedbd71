"""Turns stored gradings into results, and shows them in a terminal, as documents and as JSON."""
