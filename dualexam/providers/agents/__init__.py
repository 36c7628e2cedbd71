"""Providers of agents. Any of them can also be a judge."""
