"""The hidden tests. Each module's `calls(rng)` yields those of one package.

The expected values are computed without using the package.
"""
