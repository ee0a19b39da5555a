"""Flags and barriers between the pipes of one core, and the IDs of their events."""

from reference_model.instructions.sync import events, flags

MACHINE_CALLS = events.MACHINE_CALLS | flags.MACHINE_CALLS
