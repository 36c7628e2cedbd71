"""Test a model's actions in fixed environments."""
