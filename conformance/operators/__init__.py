"""Property tests for a user's own operator: its host code and its kernel, against a NumPy reference."""
