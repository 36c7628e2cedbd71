"""Measures a grader on frames and clips whose verdicts the simulator knows."""
