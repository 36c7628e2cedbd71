"""Calculations for clinical research. Not for the care of patients."""
