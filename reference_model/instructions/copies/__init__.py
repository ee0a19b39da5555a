"""Copies between GM and UB: in whole blocks, by slices, and with padding."""

from reference_model.instructions.copies import bursts, padded

INSTRUCTIONS = bursts.INSTRUCTIONS | padded.INSTRUCTIONS
