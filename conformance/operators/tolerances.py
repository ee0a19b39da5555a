"""How far an output may lie from the reference. docs/operators.md explains each figure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from reference_model.numerics import formats
from reference_model.numerics.formats import Array
from specs import UsageError, get_dtype

# Eight roundings of half; four of bfloat16, which is only ever a store's; 2,048 of float, for long sums.
_RELATIVE = {"half": 2.0**-8, "bfloat16_t": 2.0**-6, "float": 2.0**-13, "double": 2.0**-42}
SAMPLE = 64  # elements that a typical size is taken from, at the least
_INPUT_ROUNDINGS = 4
_NUDGES = 6


@dataclass(frozen=True)
class Tolerance:
    """None is the default for the output's type."""

    rtol: float | None = None
    atol: float | None = None

    def __post_init__(self) -> None:
        for name, value in (("rtol", self.rtol), ("atol", self.atol)):
            if value is not None and not 0 <= value < np.inf:
                raise UsageError(f"{name} is {value}; allowed: a finite number, 0 or more")

    def of(self, name: str, sample: Callable[[], Array]) -> tuple[float, float]:
        """The relative and the absolute part. An error that comes of cancellation has the size of a typical element."""
        relative = _RELATIVE.get(name, 0.0) if self.rtol is None else self.rtol
        if self.atol is not None or name not in _RELATIVE or not relative:
            return relative, self.atol or 0.0
        sizes = np.abs(sample().astype(np.float64))
        sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
        return relative, min(relative, _RELATIVE[name]) * float(np.quantile(sizes, 0.75)) if sizes.size else 0.0


def sensitivity(
    reference: Callable[[list[Array | None]], Array], inputs: Sequence[Array | None], types: Sequence[str]
) -> Array:
    """How far each element moves when the inputs move by a few roundings, which no kernel can do better than.

    A jump, as of floor or a comparison, earns nothing. It is told from a slope by not shrinking with the move.
    """
    random, usual = np.random.default_rng(0), reference(list(inputs))
    floats = {at: it for at, it in enumerate(inputs) if it is not None and types[at] in _RELATIVE}
    steps = {at: formats.float_limits(get_dtype(types[at])).epsilon / 2 * _INPUT_ROUNDINGS for at in floats}

    def moved(nudges: dict[int, Array], share: float) -> Array:
        nudged = {at: np.asarray(it * (1 + nudges[at] * share)) for at, it in floats.items()}
        return np.asarray(np.abs(reference([nudged.get(at, it) for at, it in enumerate(inputs)]) - usual))

    most: Array = np.zeros(usual.shape)
    for _ in range(_NUDGES):
        nudges = {at: random.uniform(-steps[at], steps[at], it.shape) for at, it in floats.items()}
        with np.errstate(all="ignore"):
            far, near = moved(nudges, 1), moved(nudges, 1 / 16)
            most = np.maximum(most, np.where(np.isfinite(far) & (near < far / 4), far, 0))
    return most
