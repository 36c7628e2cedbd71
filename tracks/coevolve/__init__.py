"""Test whether an agent and a world model improve each other."""
