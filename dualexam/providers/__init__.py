"""Agents, generators and judges: one file per provider, and what they share."""
