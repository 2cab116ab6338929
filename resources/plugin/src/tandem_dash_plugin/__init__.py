"""Sends an engine's own figures to Tandem Dash. It sends ids and numbers, never a prompt or an answer."""

__version__ = "0.1.0"
