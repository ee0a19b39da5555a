"""Copies between GM and UB: in whole blocks, by slices, with padding, and as Nz."""

from reference_model.instructions.copies import bursts, fractals, padded

INSTRUCTIONS = bursts.INSTRUCTIONS | fractals.INSTRUCTIONS | padded.INSTRUCTIONS
