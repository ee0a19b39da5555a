"""Accesses through raw pointers, as the calls of GetValue and SetValue that they amount to."""

from collections import defaultdict
from dataclasses import dataclass, field

from reference_model.native import protocol
from reference_model.record import Call, Scalar, Tensor
from specs import UsageError, get_dtype
from specs.schema import Target

MOST_GM_ACCESSES = 1 << 14  # in one launch; each takes as long as a call


def decoded(code: bytes) -> int:
    """The answer to `protocol.Decode`."""
    from iced_x86 import Decoder, InstructionInfoFactory, MemorySizeExt, OpAccess, Register

    instruction = Decoder(64, code).decode()
    used = [it for it in InstructionInfoFactory().info(instruction).used_memory() if it.base != Register.RSP]
    reads = [it for it in used if it.access not in (OpAccess.WRITE, OpAccess.COND_WRITE)]
    writes = [it for it in used if it.access not in (OpAccess.READ, OpAccess.COND_READ)]
    size, is_string = int(MemorySizeExt.size(instruction.memory_size)), bool(instruction.is_string_instruction)
    if not 0 < size <= 64 or instruction.has_op_mask or (is_string and any(it.base != Register.RSI for it in reads)):
        raise UsageError(f"the kernel reaches GM or UB with the host's `{instruction}`, which is not modelled")
    return is_string << 10 | bool(writes) << 9 | bool(reads) << 8 | size


@dataclass
class Pointers:
    """An access has only a size. Its type is that of the tensor which last named its memory, if that has this size."""

    types: dict[str, str] = field(default_factory=dict)  # by GM buffer
    # By core: the stretches of UB whose address the kernel has taken, the latest last, each with its type.
    _taken: dict[int, dict[tuple[int, int], str]] = field(default_factory=lambda: defaultdict(dict))
    are_followed: bool = True

    def take(self, target: Target, core: int, tensor: Tensor, address: int) -> None:
        """A pointer from the middle of a queue's tensor may go back to its start."""
        start = address if tensor.base in target.positions else address - tensor.offset
        stop = target.memories["UB"].size if tensor.size is None else address + tensor.size
        self._taken[core].pop((start, stop), None)
        self._taken[core][start, stop] = tensor.dtype

    def call_for(self, access: protocol.Pointer, buffer: str | None) -> tuple[Call, bool]:
        """Also whether its type is unknown."""
        offset, size = access.offset, access.size
        if buffer:
            base, start, stop, usual = buffer, 0, None, self.types.get(buffer)
        else:
            base, (start, stop, usual) = "VECCALC", self._stretch(access)
        dtype = usual if usual and get_dtype(usual).bits == 8 * size and usual != "double" else f"uint{8 * size}_t"
        index, lead = divmod(offset - start, size)
        tensor = Tensor(base, dtype, start + lead, None if stop is None else max(stop - start - lead, 0))
        if access.stored is None:
            return Call("GetValue", "plain", {"src": tensor, "index": index, "result": "value"}), dtype != usual
        value = Scalar(dtype, access.stored)
        return Call("SetValue", "plain", {"dst": tensor, "index": index, "value": value}), dtype != usual

    def _stretch(self, access: protocol.Pointer) -> tuple[int, int | None, str | None]:
        """The one that holds the access, or else the nearest, which it has left."""

        def distance(stretch: tuple[int, int]) -> int:
            return max(stretch[0] - access.offset, access.offset + access.size - stretch[1], 0)

        if not (taken := self._taken[access.core]):
            return 0, None, None
        nearest = min(reversed(taken), key=distance)
        return *nearest, taken[nearest]
