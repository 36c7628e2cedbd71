"""Reads what users write: YAML files, specs, configs and conditions, and the selection of cases."""
