"""Arithmetic on values that carry their claims. Whatever is built from it passes bounds and bases on by itself."""

from reference_model.arithmetic import high_level as high_level  # which adds its compositions to the unit
