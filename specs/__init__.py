"""The shipped cases, as YAML."""
