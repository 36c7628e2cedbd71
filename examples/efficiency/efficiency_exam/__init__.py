"""Test how few steps an agent needs to reach its goal."""
