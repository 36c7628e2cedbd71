"""The simulations of the studies, one module for each."""
