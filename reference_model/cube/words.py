"""Makes the 64-bit word that drives quantisation on the way out of L0C."""

from reference_model.numerics.literals import to_scalar
from reference_model.numerics.words import NARROW_BIT, OFFSET_BIT, SHIFT_BIT, SIGNED_BIT
from specs import UsageError, get_dtype


def quant_word(scale: float, *, offset: int = 0, signed: bool = False, shift: int = 0) -> int:
    """A word for deqScalar or deqValue. With a shift, the input is first moved right and narrowed to int16."""
    if not -256 <= offset <= 255 or not 0 <= shift <= 16:
        raise UsageError(f"offset is {offset} and shift is {shift}; allowed: -256 to 255, and 0 to 16")
    narrowing = (shift - 1) << SHIFT_BIT | 1 << NARROW_BIT if shift else 0
    return to_scalar(scale, get_dtype("float")).bits | narrowing | offset % 512 << OFFSET_BIT | signed << SIGNED_BIT
