"""Test an agent inside a generator's world."""
