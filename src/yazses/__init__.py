"""Offline dictation: hold a key, speak, release."""

__version__ = "0.1.0"
