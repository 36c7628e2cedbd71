"""A process plant: tanks, valves, pumps, gauges and interlocks."""

from .environment import Plant

__all__ = ["Plant"]
