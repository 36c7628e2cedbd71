"""Ask whether a place looks the same when the camera comes back to it."""
