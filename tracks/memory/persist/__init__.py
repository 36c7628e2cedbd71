"""Ask whether a generator's world goes on while the camera looks away."""
