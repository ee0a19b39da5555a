"""Whole programs of queues, pools, tiles and cores: what they compute, how they are written, and their mistakes."""
