"""Reads and writes images, video and camera paths."""
