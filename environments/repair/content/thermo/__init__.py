"""Heat, gases and equilibria. Units are SI unless a name or a docstring says otherwise."""
