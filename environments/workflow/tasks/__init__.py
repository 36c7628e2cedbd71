"""Each module's `make(rng)` gives a `Problem`."""
