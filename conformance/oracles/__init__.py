"""Judges of the model that share none of its numerics or addressing."""
