"""Each module's `calls(rng)` gives a package's hidden tests. What they expect is worked out without the package."""
