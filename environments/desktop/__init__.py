from .environment import Desktop

__all__ = ["Desktop"]
