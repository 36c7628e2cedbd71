"""Tools that let others check a score: bundles of evidence, labels from people, and checks of specs."""
