"""Judges the results of a run against a golden file, and reports on them."""
