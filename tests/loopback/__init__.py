"""A server on 127.0.0.1 that stands in for the hosted APIs, and refuses the requests that they would refuse."""

from .server import KEY, RUNNING, Raw, Server, error
from .wire import Answer, Asked

__all__ = ["KEY", "RUNNING", "Answer", "Asked", "Raw", "Server", "error"]
