"""Providers of generators."""
