"""What lets others check a score: bundles of evidence, labels from people, and the graders' own error."""
