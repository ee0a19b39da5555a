"""The TPipe, its pools, and the queues and buffers that take their memory from them."""

from reference_model.instructions.queues import allocation, blocks

MACHINE_CALLS = allocation.MACHINE_CALLS | blocks.MACHINE_CALLS
