"""Goldens as a folder that builds and runs on a device, with CANN and nothing else."""
