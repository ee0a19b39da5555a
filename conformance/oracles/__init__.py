"""Judges of the model. They take the plain call record from it, and nothing else."""
