"""Fuzz campaigns: steered trials against a backend, and the findings that they leave."""
