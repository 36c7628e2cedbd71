"""Reads facts from generated frames: it aligns them, corrects their colours, and runs the probes."""
