"""Each module is the `Rules` of one task."""
