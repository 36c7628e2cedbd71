"""Indices, intervals and ranks: pure functions of scores."""
