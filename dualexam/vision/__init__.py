"""Reads facts from frames: align, correct the colours, run the probes."""
