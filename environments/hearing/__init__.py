"""An applicant persuades committees by choosing which true evidence to disclose."""

from .environment import Hearing

__all__ = ["Hearing"]
