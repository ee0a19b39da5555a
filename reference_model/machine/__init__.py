"""Memories, cores and pipes: everything that a call runs on."""
