"""Runs an operator's unedited host code, and launches its kernel as that code decides."""
