"""The optimisation tasks. Each module follows the `TaskRules` protocol."""
