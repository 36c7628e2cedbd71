"""Agents, generators and judges: one file for each provider, and the code that they share."""
