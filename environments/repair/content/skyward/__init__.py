"""Positional astronomy, orbits and distances. Angles are in degrees unless said otherwise."""
