"""Test an image or video generator on fixed actions."""
