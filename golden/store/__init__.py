"""The HDF5 golden file. docs/golden-format.md describes it."""
