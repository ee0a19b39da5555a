"""Whole programs of queues, pools, flags, tiles and cores: what they compute, and how they are written."""

from conformance.strategies.families.queues.drawing import draw_program

PROGRAMS = {"program": draw_program}
