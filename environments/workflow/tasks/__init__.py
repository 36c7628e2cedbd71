"""The workflow tasks. Each module's `make(rng)` returns a `Problem`."""
