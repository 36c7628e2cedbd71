"""Known benchmarks, each as a thin adapter on its makers' package."""
